/* The virtual clock is the instructions run, plus all the time that it has skipped. */
#include "tool/pin/threads/clock.h"

#include "tool/code/counters.h"
#include "tool/memory.h"
#include "tool/options.h"
#include "tool/pin/threads/outside.h"
#include "tool/pin/threads/task.h"
#include "tool/pin/threads/threads.h"
#include "tool/process.h"
#include "tool/regions/scope.h"

/* 2037-01-01 00:00:00 UTC. It is later than any file, or make would warn, and fits in 31 bits. */
#define EPOCH (2114380800 * SECOND)
#define UPTIME (1000 * SECOND)
#define ATOMIC_LEAD (37 * SECOND)

enum { REALTIME_COARSE = 5, REALTIME_ALARM = 8, BOOTTIME_ALARM = 9, ATOMIC = 11 };

Bool clock_is_virtual;

static Bool begun;
static ULong origin; /* instructions run before that */
static Time skipped = UPTIME;
static Time owed;        /* real time that deadlines have waited, and that the clock lacks */
static Time alignment;   /* of the next reading, if it is made in a region */
static Bool drifted;     /* since the last alignment */
static Bool read_freely; /* outside every region */

static Time process_offset;
static Time *thread_times, switched_at;
static ThreadId running;

static Time instructions(void)
{
    return begun ? (Time)(counters_harvest() - origin) : 0;
}

void clock_begin(void)
{
    if (!begun)
        origin = counters_harvest();
    begun = True;
}

Time clock_now(void)
{
    return clock_is_virtual ? skipped + instructions() : host_time(MONOTONIC);
}

Bool clock_is_wall(Int clock)
{
    return clock >= 0 && clock != PROCESS_TIME && clock != THREAD_TIME &&
           (clock <= BOOTTIME_ALARM || clock == ATOMIC);
}

static Time lead_of(Int clock)
{
    if (!clock_is_virtual)
        return clock == MONOTONIC ? 0 : host_time(clock) - host_time(MONOTONIC);
    if (clock == ATOMIC)
        return EPOCH - UPTIME + ATOMIC_LEAD;
    Bool calendar = clock == REALTIME || clock == REALTIME_COARSE || clock == REALTIME_ALARM;
    return calendar ? EPOCH - UPTIME : 0;
}

Time clock_deadline(Int clock, Time reading)
{
    return reading >= NEVER ? NEVER : reading - lead_of(clock);
}

/* What ran before a region must not show in the low digits of its readings. */
static void align(void)
{
    if (!scope_any_measured()) {
        read_freely |= begun;
    } else if (alignment != 0) {
        skipped += alignment - clock_now() % alignment;
        drifted = False;
    }
    alignment = 0;
}

Time clock_reading(Int clock)
{
    /* A library's constructor may wait for the clock to move. */
    if (!begun)
        skipped += MICROSECOND;
    align();
    if (drifted)
        outside_decided(CAUSE_DRIFT);
    return clock_now() + lead_of(clock);
}

void clock_region_entered(Bool first_time)
{
    /* Only a program that compares no earlier reading can bear a leap of a second. */
    Bool may_leap = !read_freely && task_count == 1;
    alignment = !first_time ? MICROSECOND : may_leap ? SECOND : MILLISECOND;
}

void clock_reach(Time moment)
{
    if (!clock_is_virtual)
        return;
    skipped += later(moment - clock_now(), 0);
    owed = 0;
}

void clock_drift_to(Time moment)
{
    drifted |= clock_is_virtual && moment > clock_now();
    clock_reach(moment);
}

Bool clock_waited(Time duration, Bool timed)
{
    if (timed)
        duration = owed += duration;
    if (!clock_is_virtual || duration < NOTICEABLE)
        return False;
    clock_drift_to(clock_now() + duration);
    return True;
}

static void credit_running_thread(void)
{
    Time now = instructions();
    thread_times[running] += now - switched_at;
    switched_at = now;
}

Time clock_processor_time(ThreadId tid)
{
    if (!begun)
        process_offset += MICROSECOND;
    credit_running_thread();
    return tid == VG_INVALID_THREADID ? switched_at + process_offset : thread_times[tid];
}

void clock_thread_runs(ThreadId tid)
{
    if (tid != running)
        credit_running_thread();
    running = tid;
}

void clock_thread_created(ThreadId child)
{
    if (!thread_times)
        thread_times = VG_(calloc)("bg.clock", VG_N_THREADS, sizeof *thread_times);
    else
        clock_begin();
    credit_running_thread();
    thread_times[child] = 0;
}

void clock_forked(void)
{
    credit_running_thread();
    process_offset = -switched_at;
    thread_times[running] = 0;
}

void clock_pass_on(void)
{
    process_pass_option(format_text("--passed-clock=%lld,%lld,%d", clock_now(),
                                    clock_processor_time(VG_INVALID_THREADID), drifted));
}

Bool clock_read_option(const HChar *argument)
{
    const HChar *value = option_value(argument, "--passed-clock");
    if (!value)
        return False;
    HChar *rest;
    skipped = VG_(strtoll10)(value, &rest);
    process_offset = *rest ? VG_(strtoll10)(rest + 1, &rest) : 0;
    drifted = VG_STREQ(rest, ",1");
    return True;
}
