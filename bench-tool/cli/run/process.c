/* The command starts a keeper, and the keeper starts the jobs. As a subreaper it inherits their
 * orphans; in a process group of its own, it lives to kill them whatever becomes of the command. */
#include "cli/run/process.h"

#include "cli/status.h"
#include "cli/util/display.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* From the command, or from the kernel when the command dies: end everything. */
#define SIGNAL_ABANDON SIGRTMIN

/* What the keeper shares with the command. */
typedef struct {
    volatile sig_atomic_t interrupted;
    bool cut_short;
    struct {
        pid_t pid; /* 0 once it has ended */
        int wait_status;
    } jobs[];
} Board;

static bool asks_to_end(int signal)
{
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}

/* A signal that the command ignores, as under nohup, is left to be ignored. */
static sigset_t watched_signals(void)
{
    static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGNAL_ABANDON);
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        struct sigaction action;
        if (sigaction(passed_on[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, passed_on[i]);
    }
    return set;
}

static _Noreturn void become_job(const Batch *batch, const Job *job, const sigset_t *mask)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (batch->prepare)
        batch->prepare();
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (dup2(job->input, STDIN_FILENO) >= 0 && dup2(job->output, STDOUT_FILENO) >= 0)
        execvp(job->argv[0], job->argv);
    complain("cannot run %s: %s", job->argv[0], strerror(errno));
    _exit(127);
}

static pid_t parent_of(const char *pid)
{
    char *path = string_printf("/proc/%s/stat", pid), line[512] = "";
    FILE *in = fopen(path, "re");
    free(path);
    if (!in)
        return 0;
    size_t size = fread(line, 1, sizeof line - 1, in);
    fclose(in);
    /* The line is "PID (NAME) STATE PARENT …", and NAME may hold anything. */
    const char *end = memrchr(line, ')', size);
    return end && strlen(end) > strlen(") S ") ? (pid_t)strtol(end + strlen(") S "), NULL, 10) : 0;
}

/* Each round kills the keeper's children, and so makes their children its own. */
static void kill_descendants(void)
{
    for (bool found = true; found;) {
        found = false;
        DIR *processes = opendir("/proc");
        for (struct dirent *entry; processes && (entry = readdir(processes));) {
            pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            if (pid > 0 && parent_of(entry->d_name) == getpid() && kill(pid, SIGKILL) == 0)
                found |= waitpid(pid, NULL, 0) == pid;
        }
        if (processes)
            closedir(processes);
    }
}

/* Collects the children that have ended. Returns whether any child is left. */
static bool reap(Board *board, size_t count, size_t *running)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        for (size_t i = 0; i < count; i++)
            if (board->jobs[i].pid == pid) {
                board->jobs[i].pid = 0;
                board->jobs[i].wait_status = status;
                --*running;
            }
    return pid == 0;
}

static void watch(const Batch *batch, Board *board, sigset_t watched)
{
    size_t running = batch->count;
    bool lingering = false;
    sigaddset(&watched, SIGALRM);
    while (reap(board, batch->count, &running)) {
        if (running == 0 && (board->interrupted || batch->linger == 0))
            break;
        if (running == 0 && !lingering)
            alarm(batch->linger);
        lingering = running == 0;
        int signal = sigwaitinfo(&watched, NULL);
        if (signal == SIGNAL_ABANDON || (lingering && signal == SIGALRM))
            break;
        for (size_t i = 0; signal > 0 && signal != SIGCHLD && i < batch->count; i++)
            if (board->jobs[i].pid > 0)
                kill(board->jobs[i].pid, signal);
    }
    board->cut_short = reap(board, batch->count, &running);
    if (board->cut_short)
        kill_descendants();
}

static _Noreturn void become_keeper(const Batch *batch, Board *board, pid_t command,
                                    const sigset_t *mask)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGNAL_ABANDON);
    for (size_t i = 0; i < batch->count; i++) {
        pid_t pid = getppid() == command ? fork() : -1;
        if (pid == 0)
            become_job(batch, &batch->jobs[i], mask);
        if (pid < 0) {
            kill_descendants();
            _exit(STATUS_ERROR);
        }
        board->jobs[i].pid = pid;
    }
    /* The jobs stay in the command's group, where they can use the terminal. */
    setpgid(0, 0);
    watch(batch, board, watched_signals());
    _exit(STATUS_PASS);
}

static bool wait_for_keeper(Batch *batch, Board *board, pid_t keeper, const sigset_t *watched)
{
    int status = 0;
    while (waitpid(keeper, &status, WNOHANG) == 0) {
        siginfo_t info;
        int signal = sigwaitinfo(watched, &info);
        if (signal < 0 || signal == SIGCHLD)
            continue;
        if (asks_to_end(signal)) {
            batch->interruption = signal;
            board->interrupted = true;
        }
        /* What the terminal's keys send has reached the jobs already; the keeper is only woken. */
        bool typed = info.si_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT);
        kill(keeper, typed ? SIGCHLD : signal);
    }
    return status == 0;
}

bool batch_run(Batch *batch)
{
    size_t size = sizeof(Board) + batch->count * sizeof((Board *)NULL)->jobs[0];
    Board *board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    board = checked(board == MAP_FAILED ? NULL : board);
    sigset_t watched = watched_signals(), blocked = watched, mask;
    sigaddset(&blocked, SIGALRM);
    sigprocmask(SIG_BLOCK, &blocked, &mask);
    fflush(NULL);
    pid_t command = getpid(), keeper = fork();
    if (keeper == 0)
        become_keeper(batch, board, command, &mask);
    bool ran = keeper > 0 && wait_for_keeper(batch, board, keeper, &watched);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    for (size_t i = 0; i < batch->count; i++) {
        batch->jobs[i].wait_status = board->jobs[i].wait_status;
        ran &= board->jobs[i].pid == 0;
    }
    batch->cut_short = board->cut_short;
    munmap(board, size);
    if (!ran)
        complain("the program could not be run to its end: a process was killed, or could not be "
                 "started");
    return ran;
}

char *describe_failure(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return string_printf("was killed by signal %d (%s)", WTERMSIG(wait_status),
                             strsignal(WTERMSIG(wait_status)));
    return wait_status ? string_printf("exited with status %d", WEXITSTATUS(wait_status)) : NULL;
}
