/* Stands in for the real header, so that Callgrind measures the same regions. */
#ifndef CALLGRIND_AS_BENCHGRIND_H
#define CALLGRIND_AS_BENCHGRIND_H

#include <valgrind/callgrind.h>

static const char *open_region __attribute__((unused));

#define BENCHGRIND_START(name) \
    do {                       \
        open_region = (name);  \
        CALLGRIND_ZERO_STATS;  \
    } while (0)
#define BENCHGRIND_STOP() CALLGRIND_DUMP_STATS_AT(open_region)
#define BENCHGRIND_ESCAPE(value) __asm__ volatile("" : "+m"(value) : : "memory")
#define BENCHGRIND_CLOBBER() __asm__ volatile("" : : : "memory")

#endif
