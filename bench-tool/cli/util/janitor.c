/* A process that outlives the command just long enough to remove a path. */
#include "cli/util/janitor.h"

#include "cli/util/display.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static _Noreturn void wait_and_remove(const char *path, int lifeline)
{
    char byte;
    while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
        continue;
    /* Processes that were killed together with the command may still be adding files. */
    for (int tries = 0; tries < 50; tries++) {
        if (nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0 || access(path, F_OK) != 0)
            break;
        usleep(20000);
    }
    _exit(0);
}

bool temporary_reserve(Temporary *temporary, const char *folder)
{
    uint64_t random;
    int ends[2];
    if (getrandom(&random, sizeof random, 0) < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    char *path = string_printf("%s/.benchgrind-%016" PRIx64, folder, random);
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    pid_t janitor = fork();
    if (janitor == 0) {
        close(ends[1]);
        wait_and_remove(path, ends[0]);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(ends[0]);
    if (janitor < 0) {
        close(ends[1]);
        free(path);
        return false;
    }
    /* In a group of its own, it survives a kill of the command's group. */
    setpgid(janitor, janitor);
    *temporary = (Temporary){path, janitor, ends[1]};
    return true;
}

bool temporary_folder(Temporary *temporary)
{
    const char *chosen = getenv("TMPDIR");
    if (!chosen || !*chosen)
        chosen = P_tmpdir;
    char *folder = realpath(chosen, NULL);
    bool reserved = folder && temporary_reserve(temporary, folder);
    bool made = reserved && mkdir(temporary->path, S_IRWXU) == 0;
    if (!made)
        complain("cannot make a folder in %s: %s; set TMPDIR to a writable folder", chosen,
                 strerror(errno));
    if (reserved && !made)
        temporary_release(temporary);
    free(folder);
    return made;
}

void temporary_release(Temporary *temporary)
{
    close(temporary->lifeline);
    waitpid(temporary->janitor, NULL, 0);
    free(temporary->path);
}
