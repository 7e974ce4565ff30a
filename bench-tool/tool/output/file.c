/* Names the output files, and replaces them atomically. */
#include "tool/output/file.h"

#include "tool/memory.h"
#include "tool/output/text.h"
#include "tool/process.h"

typedef struct {
    const HChar *option, *pattern;
    void (*write)(Sink *sink);
    HChar *expanded; /* once for each process, as %n counts its expansions */
    ULong expanded_for;
} File;

typedef struct {
    HChar *final, *temporary; /* the same for a device, pipe or link, which must not be replaced */
} Names;

static File files[2];
static UInt file_count;

void files_add(const HChar *option, const HChar *pattern, void (*write)(Sink *sink))
{
    tl_assert(file_count < sizeof files / sizeof *files);
    files[file_count++] = (File){.option = option, .pattern = pattern, .write = write};
}

/* Where `%LETTER` first stands, or NULL. */
static const HChar *find_field(const HChar *pattern, HChar letter)
{
    for (; (pattern = VG_(strchr)(pattern, '%')) && pattern[1]; pattern += 2)
        if (pattern[1] == letter)
            return pattern;
    return NULL;
}

/* The core knows every field but %i. */
static HChar *expand(const File *file, ULong identity)
{
    HChar *pattern = format_text("%s", file->pattern);
    for (const HChar *field; (field = find_field(pattern, 'i'));) {
        pattern[field - pattern] = '\0';
        HChar *filled = format_text("%s%llu%s", pattern, identity, field + 2);
        VG_(free)(pattern);
        pattern = filled;
    }
    HChar *name = VG_(expand_file_name)(file->option, pattern);
    VG_(free)(pattern);
    return name;
}

static Bool is_link(const HChar *path)
{
    HChar target;
    return VG_(readlink)(path, &target, 1) > 0;
}

/* 0 if there is no such file. */
static UInt mode_of(const HChar *path)
{
    struct vg_stat status;
    return sr_isError(VG_(stat)(path, &status)) ? 0 : status.mode;
}

static Bool is_stream(const HChar *path)
{
    UInt mode = mode_of(path);
    return (mode != 0 && !VKI_S_ISREG(mode)) || VG_(string_match)("/dev/fd/*", path) ||
           VG_(string_match)("/dev/std*", path);
}

static Names names_of(File *file, UInt execs)
{
    Int pid = VG_(getpid)();
    ULong identity = process_identity();
    if (!file->expanded || file->expanded_for != identity) {
        file->expanded = expand(file, identity);
        file->expanded_for = identity;
    }
    if (is_stream(file->expanded))
        return (Names){file->expanded, file->expanded};
    HChar child[16] = "", exec[24] = "";
    if (process_was_forked() && !find_field(file->pattern, 'p') && !find_field(file->pattern, 'i'))
        VG_(sprintf)(child, ".%d", pid);
    if (execs > 0)
        VG_(sprintf)(exec, ".exec%u", execs);
    HChar *final = format_text("%s%s%s", file->expanded, child, exec);
    return (Names){final, is_link(final) ? final : format_text("%s.%d.tmp", final, pid)};
}

static Bool complain(const File *file, const Names *names, UWord error)
{
    const HChar *cause = error == VKI_ENOSPC   ? "No space left on device"
                         : error == VKI_EISDIR ? "Is a directory"
                         : error == VKI_EFBIG  ? "File too large"
                                               : VG_(strerror)(error);
    static const HChar format[] =
        "cannot write the result to %s: %s; choose another place with %s\n";
    VG_(fmsg)(format, for_terminal(names->final), cause, file->option);
    return False;
}

static SysRes open_temporary(const Names *names, Int flags)
{
    return VG_(open)(names->temporary, VKI_O_WRONLY | VKI_O_CREAT | flags, 0666);
}

static Bool reserve(const File *file, const Names *names)
{
    if (VKI_S_ISFIFO(mode_of(names->final)))
        return True; /* its reader would take the trial for the result */
    SysRes opened = open_temporary(names, 0);
    if (sr_isError(opened))
        return complain(file, names, sr_Err(opened));
    VG_(close)((Int)sr_Res(opened));
    return True;
}

static void unreserve(const Names *names)
{
    if (names->temporary != names->final)
        VG_(unlink)(names->temporary);
}

static Bool write_file(const File *file, const Names *names)
{
    static Sink sink;
    SysRes opened = open_temporary(names, is_stream(names->final) ? VKI_O_APPEND : VKI_O_TRUNC);
    if (sr_isError(opened))
        return complain(file, names, sr_Err(opened));
    sink.fd = (Int)sr_Res(opened);
    sink.error = 0;
    file->write(&sink);
    sink_flush(&sink);
    VG_(close)(sink.fd);
    if (sink.error == 0 && names->temporary != names->final &&
        VG_(rename)(names->temporary, names->final) != 0)
        sink.error = VKI_EPERM;
    if (sink.error == 0)
        return True;
    unreserve(names);
    if (process_path.count > 0)
        reserve(file, names); /* nobody may look at a child's exit status */
    return complain(file, names, (UWord)sink.error);
}

Bool files_reserve(UInt execs)
{
    for (File *file = files; file < files + file_count; file++) {
        Names names = names_of(file, execs);
        if (!reserve(file, &names))
            return False;
    }
    return True;
}

void files_unreserve(UInt execs)
{
    for (File *file = files; file < files + file_count; file++) {
        Names names = names_of(file, execs);
        unreserve(&names);
    }
}

Bool files_write(UInt execs)
{
    Bool written = True;
    for (File *file = files; file < files + file_count; file++) {
        Names names = names_of(file, execs);
        written &= write_file(file, &names);
    }
    return written;
}

void files_pass_on(void)
{
    const HChar *here = VG_(get_startup_wd)();
    if (!here)
        return;
    HChar *escaped = VG_(calloc)("bg.path", 2, VG_(strlen)(here) + 1), *end = escaped;
    for (; *here; *end++ = *here++)
        if (*here == '%')
            *end++ = '%';
    for (const File *file = files; file < files + file_count; file++)
        if (file->pattern[0] != '/' && !VG_(string_match)("%q*", file->pattern))
            process_pass_option(format_text("%s=%s/%s", file->option, escaped, file->pattern));
    VG_(free)(escaped);
}
