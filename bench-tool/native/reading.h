/* What a stretch of a program cost: times, cycles and counters, as one vector that adds up. */
#ifndef BG_NATIVE_READING_H
#define BG_NATIVE_READING_H

enum { MAX_COUNTERS = 16 };

/* The kernel may run a counter for only part of the time that it is enabled. */
enum { COUNTER_VALUE, COUNTER_ENABLED, COUNTER_RUNNING, COUNTER_FIELDS };

enum {
    READING_WALL,      /* ns */
    READING_CPU,       /* ns */
    READING_CYCLES,    /* CPU time at the calibrated frequency */
    READING_REFERENCE, /* CPU time in passes of the reference loop */
    READING_STRETCHES, /* how many times the cost of the markers was taken off */
    READING_COUNTERS,
    READING_SIZE = READING_COUNTERS + MAX_COUNTERS * COUNTER_FIELDS
};

typedef struct {
    double values[READING_SIZE];
} Reading;

static inline double *reading_counter(Reading *reading, unsigned counter)
{
    return &reading->values[READING_COUNTERS + counter * COUNTER_FIELDS];
}

static inline void reading_add(Reading *sum, const Reading *term, double weight)
{
    for (int i = 0; i < READING_SIZE; i++)
        sum->values[i] += weight * term->values[i];
}

#endif
