/* Opens and reads perf events. Calls go through syscall(), which is no cancellation point. */
#include "native/events.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Above the numbers that programs expect to get, or pick for themselves. */
enum { FIRST_DESCRIPTOR = 512 };

int event_open(const Event *event, pid_t thread, EventScope scope)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = event->user_only,
        .exclude_hv = event->user_only,
        .inherit = scope != EVENT_THREAD,
        .disabled = scope == EVENT_PROGRAMS,
        .enable_on_exec = scope == EVENT_PROGRAMS,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static int moved_up(int file)
{
    int high = fcntl(file, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (high < 0)
        return file;
    syscall(SYS_close, file);
    return high;
}

/* 0 unless the descriptor is a perf event. */
static uint64_t event_id(int file)
{
    uint64_t id = 0;
    return syscall(SYS_ioctl, file, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

/* The program may have closed the descriptor, and opened a file of its own under that number. */
static bool is_still_ours(const Counters *counters, unsigned i)
{
    return counters->ids[i] != 0 && event_id(counters->files[i]) == counters->ids[i];
}

void counters_open(Counters *counters, const EventList *events, pid_t thread, EventScope scope)
{
    for (unsigned i = 0; i < events->count; i++) {
        counters->files[i] = moved_up(event_open(&events->items[i], thread, scope));
        counters->ids[i] = event_id(counters->files[i]);
    }
    counters->count = events->count;
}

void counters_close(Counters *counters)
{
    for (unsigned i = 0; i < counters->count; i++)
        if (is_still_ours(counters, i))
            syscall(SYS_close, counters->files[i]);
    counters->count = 0;
}

bool counters_read(const Counters *counters, Reading *reading)
{
    bool all = true;
    for (unsigned i = 0; i < counters->count; i++) {
        uint64_t fields[COUNTER_FIELDS] = {0};
        all &= is_still_ours(counters, i) &&
               syscall(SYS_read, counters->files[i], fields, sizeof fields) == sizeof fields;
        for (int field = 0; field < COUNTER_FIELDS; field++)
            reading_counter(reading, i)[field] = (double)fields[field];
    }
    return all;
}
