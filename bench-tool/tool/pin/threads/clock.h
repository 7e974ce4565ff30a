/* The time that the program lives in: virtual under the clock pin, and otherwise the host's. */
#ifndef BG_TOOL_PIN_THREADS_CLOCK_H
#define BG_TOOL_PIN_THREADS_CLOCK_H

#include "tool/pin/threads/host.h"

/* A shorter wait for the outside leaves the clock alone, so that quick I/O repeats. */
#define NOTICEABLE (10 * MILLISECOND)

extern Bool clock_is_virtual;

/* Instructions count from the first call of this. */
void clock_begin(void);

/* The monotonic clock, in which all deadlines are given. */
Time clock_now(void);

/* Whether a clock id measures passing time, as opposed to processor time or a device's. */
Bool clock_is_wall(Int clock);

/* The deadline at which a wall clock will show `reading`. */
Time clock_deadline(Int clock, Time reading);

/* What the program sees of a wall clock. */
Time clock_reading(Int clock);

/* Instructions of one thread, or with VG_INVALID_THREADID of the process. */
Time clock_processor_time(ThreadId tid);

/* Moves a virtual clock on to a moment that is the same in every run. */
void clock_reach(Time moment);

/* Moves it on to a moment that the host chose. */
void clock_drift_to(Time moment);

/* The process has waited this long in real time, until something came from outside. Returns whether
 * that moved the clock. `timed` says that a deadline depends on it. */
Bool clock_waited(Time duration, Bool timed);

void clock_thread_runs(ThreadId tid);
void clock_thread_created(ThreadId child);
void clock_region_entered(Bool first_time);
void clock_forked(void);
void clock_pass_on(void);

#endif
