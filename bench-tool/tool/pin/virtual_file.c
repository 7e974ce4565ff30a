/* An open of a virtual file gives a file in memory, which the program reads as any other. */
#include "tool/pin/virtual_file.h"

#include "tool/guest_memory.h"
#include "tool/memory.h"
#include "tool/pin/syscall.h"
#include "tool/problems.h"

enum { MAX_SERVERS = 4, OPEN_CLOSE_ON_EXEC = 02000000, MEMORY_CLOSE_ON_EXEC = 1, MAY_READ = 4 };

static FileServer *servers[MAX_SERVERS];
static UInt server_count;

/* Empty if it has no name. */
static void name_folder(Int folder, HChar path[VKI_PATH_MAX])
{
    HChar link[32];
    VG_(sprintf)(link, folder == VKI_AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/%d", folder);
    SSizeT length = VG_(readlink)(link, path, VKI_PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
}

static HChar *plain_path(Int folder, const HChar *name)
{
    HChar start[VKI_PATH_MAX], own[16], *rest;
    start[0] = '\0';
    if (name[0] != '/')
        name_folder(folder, start);
    VG_(sprintf)(own, "%d", VG_(getpid)());
    HChar *parts = format_text("%s/%s", start, name);
    HChar *path = VG_(calloc)("bg.path", VG_(strlen)(parts) + sizeof "/self", 1), *end = path;
    for (const HChar *part = VG_(strtok_r)(parts, "/", &rest); part;
         part = VG_(strtok_r)(NULL, "/", &rest)) {
        if (VG_STREQ(path, "/proc") && VG_STREQ(part, own))
            part = "self";
        if (!VG_STREQ(part, "."))
            end += VG_(sprintf)(end, "/%s", part);
    }
    VG_(free)(parts);
    return path;
}

static Word open_text(XArray *text, UWord flags)
{
    void *bytes;
    Word size;
    VG_(getContentsXA_UNSAFE)(text, &bytes, &size);
    Word fd = TOOL_SYSCALL(__NR_memfd_create, (UWord) "benchgrind",
                           flags & OPEN_CLOSE_ON_EXEC ? MEMORY_CLOSE_ON_EXEC : 0);
    if (fd < 0 || (VG_(write)((Int)fd, bytes, (Int)size) == size &&
                   VG_(lseek)((Int)fd, 0, VKI_SEEK_SET) == 0))
        return fd;
    VG_(close)((Int)fd);
    return -VKI_EIO;
}

static FileAnswer ask_servers(const Syscall *call, Int folder, Addr name, XArray *text)
{
    if (!guest_string(name))
        return FILE_REAL;
    HChar *path = plain_path(folder, (const HChar *)name);
    FileAnswer answer = FILE_REAL;
    for (UInt i = 0; i < server_count && answer == FILE_REAL; i++)
        answer = servers[i](call->tid, path, text);
    VG_(free)(path);
    return answer;
}

/* Opens the file with these flags or, if it only `probes`, says whether it could. */
static Word reach_file(const Syscall *call, Int folder, Addr name, UWord flags, Bool probes)
{
    if ((flags & VKI_O_ACCMODE) != VKI_O_RDONLY)
        return syscall_pass_on(call);
    XArray *text = VG_(newXA)(VG_(malloc), "bg.file", VG_(free), sizeof(HChar));
    FileAnswer answer = ask_servers(call, folder, name, text);
    Word result = answer != FILE_VIRTUAL ? -VKI_ENOENT : probes ? 0 : open_text(text, flags);
    VG_(deleteXA)(text);
    if (answer == FILE_VIRTUAL && result < 0) {
        problem_warning("pin", NULL,
                        "%s is not pinned, as a file cannot be made in memory (%s); allow "
                        "memfd_create",
                        (const HChar *)name, VG_(strerror)(-result));
        answer = FILE_REAL;
    }
    return answer == FILE_REAL ? syscall_pass_on(call) : result;
}

static Word probe_file(const Syscall *call, Int folder, Addr name, UWord mode)
{
    return reach_file(call, folder, name, mode & ~MAY_READ ? VKI_O_RDWR : VKI_O_RDONLY, True);
}

static Word handle(const Syscall *call)
{
    const UWord *arguments = call->arguments;
    switch (call->number) {
#ifdef __NR_open
    case __NR_open:
        return reach_file(call, VKI_AT_FDCWD, arguments[0], arguments[1], False);
    case __NR_access:
        return probe_file(call, VKI_AT_FDCWD, arguments[0], arguments[1]);
#endif
    case __NR_openat:
        return reach_file(call, (Int)arguments[0], arguments[1], arguments[2], False);
#ifdef __NR_faccessat2
    case __NR_faccessat2:
#endif
    case __NR_faccessat:
        return probe_file(call, (Int)arguments[0], arguments[1], arguments[2]);
    default:
        return syscall_pass_on(call);
    }
}

void virtual_files_add(FileServer *server)
{
    if (server_count == 0)
        syscall_intercept(handle);
    tl_assert(server_count < MAX_SERVERS);
    servers[server_count++] = server;
}

HChar *real_file_text(const HChar *path)
{
    enum { LIMIT = 1 << 20 };
    HChar *text = VG_(malloc)("bg.file", LIMIT + 1);
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0), size = 0, got;
    while (fd >= 0 && (got = VG_(read)(fd, text + size, LIMIT - size)) > 0)
        size += got;
    if (fd >= 0)
        VG_(close)(fd);
    text[size] = '\0';
    return text;
}
