/* Regions that ask the C library and the kernel about the world outside. */
#define _GNU_SOURCE
#include "cases.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

UNUSED_EDIT(fifth)

static void first_call(void)
{
    char text[] = "2.718281828";
    double value = strtod(text, NULL);
    BENCHGRIND_ESCAPE(value);
}

static void print_lines(void)
{
    for (int i = 0; i < WORK(50); i++)
        printf("line %d\n", i);
    (void)fflush(stdout);
}

static void read_setting(void)
{
    const char *value = getenv("NO_SUCH_SETTING");
    BENCHGRIND_ESCAPE(value);
}

static void seeded_hash(void)
{
    unsigned slots[1024] = {0}, seed = 0;
    if (getrandom(&seed, sizeof seed, 0) < 0)
        abort();
    for (unsigned key = 1; key <= WORK(900); key++) {
        unsigned at = (key ^ seed) * 2654435761U;
        at = (at ^ at >> 15) * (seed | 1) >> 22;
        while (slots[at])
            at = (at + 1) % 1024;
        slots[at] = key;
    }
}

UNUSED_EDIT(sixth)

static void until_deadline(void)
{
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < WORK(500000));
}

static void per_core(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int core = 0; core < CPU_COUNT(&allowed); core++)
        for (volatile int i = 0; i < WORK(5000); i++)
            continue;
}

static void allocate(void)
{
    void *blocks[50];
    for (int round = 0; round < WORK(50); round++) {
        for (size_t i = 0; i < 50; i++)
            blocks[i] = malloc(16 + i * 8);
        BENCHGRIND_ESCAPE(blocks);
        for (size_t i = 0; i < 50; i++)
            free(blocks[i]);
    }
}

static atomic_flag lock = ATOMIC_FLAG_INIT;
static long shared_count;

static void *contend(void *unused)
{
    for (int i = 0; i < WORK(20000); i++) {
        while (atomic_flag_test_and_set(&lock))
            continue;
        shared_count++;
        atomic_flag_clear(&lock);
    }
    return unused;
}

static void spin_lock(void)
{
    pthread_t workers[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i], NULL, contend, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(workers[i], NULL);
}

const Case second_cases[] = {
    {"first-call", NULL, first_call},
    {"print-lines", NULL, print_lines},
    {"read-setting", NULL, read_setting},
    {"seeded-hash", NULL, seeded_hash},
    {"until-deadline", NULL, until_deadline},
    {"per-core", NULL, per_core},
    {NULL, NULL, NULL},
};

const Case last_cases[] = {
    {"allocate", NULL, allocate},
    {"spin-lock", NULL, spin_lock},
    {NULL, NULL, NULL},
};
