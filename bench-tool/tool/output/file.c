/* Names the result's file, and replaces it atomically. */
#include "tool/output/file.h"

#include "tool/memory.h"
#include "tool/options.h"
#include "tool/output/result.h"
#include "tool/output/text.h"
#include "tool/process.h"

typedef struct {
    HChar *final, *temporary; /* the same for a device, pipe or link, which must not be replaced */
} Names;

static Bool has_pid(const HChar *pattern)
{
    for (; (pattern = VG_(strchr)(pattern, '%')) && pattern[1]; pattern += 2)
        if (pattern[1] == 'p')
            return True;
    return False;
}

static Bool is_link(const HChar *path)
{
    HChar target;
    return VG_(readlink)(path, &target, 1) > 0;
}

static Bool is_special(const HChar *path)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode);
}

static Names names_of(UInt execs)
{
    static HChar *expanded;
    static Int expanded_for;
    if (expanded_for != VG_(getpid)()) { /* %n counts its expansions */
        expanded_for = VG_(getpid)();
        expanded = VG_(expand_file_name)("--benchgrind-out-file", options.out_file);
    }
    HChar pid[16] = "", exec[24] = "";
    if (process_was_forked() && !has_pid(options.out_file))
        VG_(sprintf)(pid, ".%d", expanded_for);
    if (execs > 0)
        VG_(sprintf)(exec, ".exec%u", execs);
    Bool stream = is_special(expanded) || VG_(strncmp)(expanded, "/dev/fd/", 8) == 0 ||
                  VG_(strncmp)(expanded, "/dev/std", 8) == 0;
    HChar *final = stream ? expanded : format_text("%s%s%s", expanded, pid, exec);
    return (Names){final, stream || is_link(final) ? final
                                                   : format_text("%s.%d.tmp", final, expanded_for)};
}

static Bool complain(const Names *names, UWord error)
{
    const HChar *cause = error == VKI_ENOSPC   ? "No space left on device"
                         : error == VKI_EISDIR ? "Is a directory"
                         : error == VKI_EFBIG  ? "File too large"
                                               : VG_(strerror)(error);
    VG_(fmsg)
    ("cannot write the result to %s: %s; choose another place with --benchgrind-out-file\n",
     for_terminal(names->final), cause);
    return False;
}

static SysRes open_temporary(const Names *names, Int flags)
{
    return VG_(open)(names->temporary, VKI_O_WRONLY | VKI_O_CREAT | flags, 0666);
}

Bool result_file_reserve(UInt execs)
{
    Names names = names_of(execs);
    struct vg_stat status;
    if (!sr_isError(VG_(stat)(names.final, &status)) && VKI_S_ISFIFO(status.mode))
        return True; /* its reader would take the trial for the result */
    SysRes opened = open_temporary(&names, 0);
    if (sr_isError(opened))
        return complain(&names, sr_Err(opened));
    VG_(close)((Int)sr_Res(opened));
    return True;
}

void result_file_unreserve(UInt execs)
{
    Names names = names_of(execs);
    if (names.temporary != names.final)
        VG_(unlink)(names.temporary);
}

Bool result_file_write(UInt execs)
{
    static Json json;
    Names names = names_of(execs);
    Bool appends = names.temporary == names.final && VG_(strncmp)(names.final, "/dev/", 5) == 0;
    SysRes opened = open_temporary(&names, appends ? VKI_O_APPEND : VKI_O_TRUNC);
    if (sr_isError(opened))
        return complain(&names, sr_Err(opened));
    json_begin(&json, (Int)sr_Res(opened));
    result_write(&json);
    Int error = json_finish(&json);
    VG_(close)(json.fd);
    if (error == 0 && names.temporary != names.final &&
        VG_(rename)(names.temporary, names.final) != 0)
        error = VKI_EPERM;
    if (error == 0)
        return True;
    result_file_unreserve(execs);
    if (process_path.count > 0)
        result_file_reserve(execs); /* nobody may look at a child's exit status */
    return complain(&names, (UWord)error);
}
