/* Reads clocks, and calibrates them against loops of known length. */
#include "native/clock.h"

#include <stddef.h>
#include <sys/param.h>

enum { CHAIN_LENGTH = 64, CHAIN_PASSES = 256, REFERENCE_PASSES = 2048 };

#if defined(__x86_64__)
#include <cpuid.h>

uint64_t clock_ticks(void)
{
    uint32_t low, high;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}

const char *clock_tick_name(void)
{
    const unsigned power_leaf = 0x80000007, invariant_tsc = 1 << 8;
    unsigned a, b, c, d;
    return __get_cpuid(power_leaf, &a, &b, &c, &d) && (d & invariant_tsc) ? "tsc" : NULL;
}

#define ADD(sum) "add %[step], %[" #sum "]\n"
#define NO_OP "nopl 1(%%rax)\n"
#define AGAIN "dec %[passes]; jnz 1b"

#elif defined(__aarch64__)

uint64_t clock_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
    return ticks;
}

const char *clock_tick_name(void)
{
    return "cntvct";
}

#define ADD(sum) "add %[" #sum "], %[" #sum "], %[step]\n"
#define NO_OP "nop\n"
#define AGAIN "subs %[passes], %[passes], 1; b.ne 1b"

#else

uint64_t clock_ticks(void)
{
    return 0;
}

const char *clock_tick_name(void)
{
    return NULL;
}

#endif

int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

double rusage_cpu_ns(const struct rusage *usage)
{
    return 1e9 * (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           1e3 * (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

typedef struct {
    int64_t ns;
    uint64_t ticks;
} Instant;

/* Both clocks at once: of several tries, the one that was least interrupted. */
static Instant read_both_clocks(void)
{
    Instant best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 16; i++) {
        uint64_t before = clock_ticks();
        int64_t ns = clock_ns(CLOCK_MONOTONIC);
        uint64_t width = clock_ticks() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (Instant){ns, before + width / 2};
        }
    }
    return best;
}

double clock_measure_tick_ns(void)
{
    Instant first = read_both_clocks(), last;
    do
        last = read_both_clocks();
    while (last.ns - first.ns < 2000000);
    return (double)(last.ns - first.ns) / (double)(last.ticks - first.ticks);
}

void reading_set_pace(Reading *reading, Pace before, Pace after)
{
    double *values = reading->values;
    values[READING_CYCLES] = values[READING_CPU] * (before.cycles + after.cycles) / 2;
    values[READING_REFERENCE] = values[READING_CPU] * (before.reference + after.reference) / 2;
}

#if CLOCK_HAS_PACE

/* One cycle for each addition. The step is a register, as some cores fold constants away. */
static void run_chain(uint64_t passes)
{
    uint64_t a = 0;
    __asm__ volatile(".p2align 6\n1: .rept %c[length]\n" ADD(a) ".endr\n" AGAIN
                     : [a] "+&r"(a), [passes] "+&r"(passes)
                     : [step] "r"(passes), [length] "i"(CHAIN_LENGTH)
                     : "cc");
}

/* No-ops take every slot that the core has to spare, so nothing suffers more from sharing it. */
static void run_reference(uint64_t passes)
{
    __asm__ volatile(".p2align 6\n1: .rept 46\n" NO_OP ".endr\n" AGAIN
                     : [passes] "+r"(passes)
                     :
                     : "cc");
}

typedef struct {
    int64_t shortest, middle;
} Tries;

static int64_t time_loop(void (*loop)(uint64_t), uint64_t passes)
{
    int64_t began = clock_ns(CLOCK_MONOTONIC);
    loop(passes);
    return clock_ns(CLOCK_MONOTONIC) - began;
}

static Tries time_thrice(void (*loop)(uint64_t), uint64_t passes)
{
    int64_t a = time_loop(loop, passes), b = time_loop(loop, passes), c = time_loop(loop, passes);
    return (Tries){MIN(MIN(a, b), c), MAX(MIN(a, b), MIN(MAX(a, b), c))};
}

static double rate(double count, int64_t ns)
{
    return ns > 0 ? count / (double)ns : 0;
}

/* The frequency is the best that was seen, and the reference what is typical. A loop of one pass
 * gives the cost of reading the clock. */
Pace clock_measure_pace(void)
{
    int64_t reading = time_thrice(run_chain, 1).shortest;
    int64_t chain = time_thrice(run_chain, CHAIN_PASSES + 1).shortest - reading;
    int64_t reference = time_thrice(run_reference, REFERENCE_PASSES).middle - reading;
    return (Pace){rate(CHAIN_LENGTH * CHAIN_PASSES, chain), rate(REFERENCE_PASSES, reference)};
}

#else

Pace clock_measure_pace(void)
{
    return (Pace){0, 0};
}

#endif
