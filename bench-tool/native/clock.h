/* The system's clocks, the processor's time stamp, and how fast the core is running right now. */
#ifndef BG_NATIVE_CLOCK_H
#define BG_NATIVE_CLOCK_H

#include "native/reading.h"

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

/* 0 if there is no such clock. */
int64_t clock_ns(clockid_t clock);

/* User and system time together. */
double rusage_cpu_ns(const struct rusage *usage);

/* The processor's time stamp, and its name; NULL where it has none that keeps a steady rate. */
uint64_t clock_ticks(void);
const char *clock_tick_name(void);

/* Takes two milliseconds to find the length of a tick. */
double clock_measure_tick_ns(void);

#if defined(__x86_64__) || defined(__aarch64__)
#define CLOCK_HAS_PACE 1
#else
#define CLOCK_HAS_PACE 0
#endif

/* Both are 0 on a processor for which there are no such loops. */
typedef struct {
    double cycles;    /* in a nanosecond, from a chain of dependent additions */
    double reference; /* passes in a nanosecond of a loop that slows when the core is shared */
} Pace;

/* Takes about 40 microseconds. */
Pace clock_measure_pace(void);

/* Works out cycles and reference passes from CPU time, and the pace on either side of it. */
void reading_set_pace(Reading *reading, Pace before, Pace after);

#endif
