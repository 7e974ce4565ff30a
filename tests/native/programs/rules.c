/* The rules of regions, one case for each word. test_rules.py has the sums. */
#include "touch.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <valgrind/benchgrind.h>

static void region(const char *name, size_t pages)
{
    BENCHGRIND_START(name);
    touch(pages);
    BENCHGRIND_STOP();
}

static void nesting(void)
{
    touch(800);
    BENCHGRIND_START("outer");
    touch(100);
    for (int i = 0; i < 3; i++)
        region("inner", 200);
    BENCHGRIND_OPS(3);
    BENCHGRIND_OPS(4);
    BENCHGRIND_STOP();
}

static void recurse(int depth)
{
    BENCHGRIND_START("recursive");
    touch(100);
    if (depth > 1)
        recurse(depth - 1);
    BENCHGRIND_STOP();
}

static void recursion(void)
{
    recurse(4);
}

static void pausing(void)
{
    BENCHGRIND_START("outer");
    touch(100);
    BENCHGRIND_START("inner");
    BENCHGRIND_PAUSE();
    BENCHGRIND_PAUSE();
    region("during", 400);
    BENCHGRIND_RESUME();
    touch(800);
    BENCHGRIND_RESUME();
    touch(200);
    BENCHGRIND_PAUSE();
    BENCHGRIND_STOP();
    touch(1600);
    BENCHGRIND_RESUME();
    BENCHGRIND_STOP();
}

static void bench(void)
{
    BENCHGRIND_START("outer");
    touch(100);
    BENCHGRIND_BENCH ("body") {
        BENCHGRIND_PAUSE();
        touch(50);
        BENCHGRIND_RESUME();
        touch(200);
        region("inside", 100);
        BENCHGRIND_OPS(10);
    }
    BENCHGRIND_STOP();
}

static void bench_shapes(void)
{
    BENCHGRIND_BENCH ("break") {
        touch(100);
        if (getpid() > 0)
            break;
        touch(400);
    }
    BENCHGRIND_BENCH ("ends paused") {
        touch(100);
        BENCHGRIND_PAUSE();
        touch(400);
    }
    BENCHGRIND_BENCH ("around") {
        touch(100);
        BENCHGRIND_BENCH ("within")
            touch(200);
    }
    for (int i = 0; i < 30; i++)
        BENCHGRIND_BENCH ("again")
            touch(10);
}

static pthread_barrier_t barrier;

/* With a name it has a region of its own, open at the same time as its sibling's. */
static void *work(void *name)
{
    if (name)
        BENCHGRIND_START(name);
    pthread_barrier_wait(&barrier);
    touch(name ? 1000 : 2000);
    BENCHGRIND_OPS(5);
    pthread_barrier_wait(&barrier);
    if (name)
        BENCHGRIND_STOP();
    return NULL;
}

static void siblings(void)
{
    pthread_t left, right;
    pthread_barrier_init(&barrier, NULL, 2);
    BENCHGRIND_START("parent");
    pthread_create(&left, NULL, work, "left");
    pthread_create(&right, NULL, work, "right");
    pthread_join(left, NULL);
    pthread_join(right, NULL);
    BENCHGRIND_STOP();
}

static void pool(void)
{
    pthread_t worker;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&worker, NULL, work, NULL);
    BENCHGRIND_START("job");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    BENCHGRIND_STOP();
    pthread_join(worker, NULL);
}

static void forking(void)
{
    BENCHGRIND_START("parent");
    if (fork() == 0) {
        region("child", 4000);
        _exit(0);
    }
    wait(NULL);
    BENCHGRIND_STOP();
}

static void *spin(void *unused)
{
    struct timespec used;
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec == 0 && used.tv_nsec < 20000000);
    return unused;
}

static void clocks(void)
{
    pthread_t worker;
    BENCHGRIND_START("sleep");
    usleep(20000);
    BENCHGRIND_STOP();
    BENCHGRIND_START("child");
    if (fork() == 0)
        _exit(spin(NULL) != NULL);
    wait(NULL);
    BENCHGRIND_STOP();
    BENCHGRIND_START("thread");
    pthread_create(&worker, NULL, spin, NULL);
    pthread_join(worker, NULL);
    BENCHGRIND_STOP();
}

static void filtered(void)
{
    long passes = 0;
    region("kept [1]", 100);
    BENCHGRIND_START("dropped");
    region("kept [2]", 100);
    BENCHGRIND_STOP();
    BENCHGRIND_BENCH ("dropped bench")
        passes++;
    printf("%ld passes, running %d\n", passes, BENCHGRIND_RUNNING());
}

static void names(void)
{
    char name[16];
    for (int i = 0; i < 2; i++) {
        snprintf(name, sizeof name, "made %d", i);
        region(name, 1);
    }
    region("latin1 \xe9", 1);
    region("two\nlines\x1b[31m", 1);
    region("", 1);
}

static void closing(void)
{
    BENCHGRIND_START("closes");
    for (int file = 3; file < 1024; file++)
        close(file);
    touch(100);
    BENCHGRIND_STOP();
}

static void removed(void)
{
    unsigned long x = (unsigned long)getpid();
    BENCHGRIND_BENCH ("removed") {
        unsigned long unused = x * x * x;
        (void)unused;
        BENCHGRIND_OPS(1000);
    }
    BENCHGRIND_BENCH ("kept")
        for (int i = 0; i < 20; i++) {
            x *= x;
            BENCHGRIND_ESCAPE(x);
            BENCHGRIND_OPS(1);
        }
    BENCHGRIND_START("empty");
    BENCHGRIND_STOP();
}

static void stray_stop(void)
{
    BENCHGRIND_STOP();
}

static void stray_resume(void)
{
    BENCHGRIND_RESUME();
}

static void never_stopped(void)
{
    BENCHGRIND_START("open");
    _exit(0);
}

static void bad_name(void)
{
    region((const char *)8, 1);
}

static void left_bench(void)
{
    BENCHGRIND_BENCH ("open")
        return;
}

static void open_in_bench(void)
{
    BENCHGRIND_BENCH ("body")
        BENCHGRIND_START("open");
}

#define CASE(name)  \
    {               \
#name, name \
    }

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(nesting),      CASE(recursion),  CASE(pausing),      CASE(bench),
                 CASE(bench_shapes), CASE(siblings),   CASE(pool),         CASE(forking),
                 CASE(clocks),       CASE(filtered),   CASE(names),        CASE(closing),
                 CASE(removed),      CASE(stray_stop), CASE(stray_resume), CASE(never_stopped),
                 CASE(bad_name),     CASE(left_bench), CASE(open_in_bench)};
    touch(1);
    for (int word = 1; word < count; word++)
        for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
            if (strcmp(words[word], cases[i].name) == 0)
                cases[i].run();
    return 0;
}
