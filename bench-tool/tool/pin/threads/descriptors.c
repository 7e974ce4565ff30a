/* A wait here must end whenever the kernel's would. Where poll does not say that reliably (devices,
 * named pipes, odd flags), the call is left to the kernel. */
#include "tool/pin/threads/descriptors.h"

#include "tool/arch.h"
#include "tool/guest_memory.h"
#include "tool/memory.h"
#include "tool/pin/threads/clock.h"
#include "tool/pin/threads/readiness.h"
#include "tool/pin/threads/schedule.h"

enum { READABLE = 1, URGENT = 2, WRITABLE = 4 };
enum { PIPE_FS = 0x50495045, SOCKET_FS = 0x534f434b, ANONYMOUS_FS = 0x09041934 };
enum { SOCKET_LEVEL = 1, RECEIVE_TIMEOUT = 20, SEND_TIMEOUT = 21, IS_LISTENING = 30 };
enum { OUT_OF_BAND = 1, DONT_WAIT = 0x40, ERROR_QUEUE = 0x2000, NO_SIGNAL = 0x4000, MORE = 0x8000 };
enum { WRITE_NO_WAIT = 8, ACCESS_MODE = 3, WORD_BITS = 8 * sizeof(UWord), MAX_SELECTED = 1 << 20 };

static Word file_system_of(UWord fd)
{
    struct vki_statfs status;
    return TOOL_SYSCALL(__NR_fstatfs, fd, (UWord)&status) == 0 ? status.f_type : 0;
}

static Bool would_block(UWord fd, Word wrong_mode)
{
    Word flags = TOOL_SYSCALL(__NR_fcntl, fd, VKI_F_GETFL);
    return flags >= 0 && !(flags & VKI_O_NONBLOCK) && (flags & ACCESS_MODE) != wrong_mode;
}

static void read_socket_option(UWord fd, UWord name, void *value, Int size)
{
    TOOL_SYSCALL(__NR_getsockopt, fd, SOCKET_LEVEL, name, (UWord)value, (UWord)&size);
}

static void adopt_socket_timeout(BlockingCall *call, UWord name)
{
    struct vki_timeval limit = {0};
    read_socket_option(call->arguments[0], name, &limit, sizeof limit);
    Time duration = time_of(limit.tv_sec, limit.tv_usec * MICROSECOND);
    if (duration > 0 && call->deadline == NEVER)
        call->deadline = earlier(clock_now() + duration, NEVER);
}

static struct vki_pollfd *room_for(Task *task, size_t count)
{
    POOL_RESERVE(&tool_pool, task->fds, task->fd_capacity, count + 1);
    return task->fds;
}

/* Waits for the call's own descriptor. False if the time ran out. `done` bytes have been moved. */
static Bool wait_for_one(const BlockingCall *call, Short events, Word done)
{
    Restart restart = call->deadline < NEVER ? RESTART_NEVER : RESTART_IF_ASKED;
    Wait *wait = call_new_wait(call, done > 0 ? RESTART_FINISHED : restart);
    wait->result = done;
    wait->fd_count = 1;
    *room_for(call->task, 1) = (struct vki_pollfd){(Int)call->arguments[0], events, 0};
    schedule_wait(call->task);
    readiness_call_begins(call->task, (UInt)call->number);
    return !wait->timed_out;
}

static Bool waits_until_readable(const BlockingCall *call, Word file_system)
{
    Bool accepts = call->number == __NR_accept || call->number == __NR_accept4;
    Bool reads = call->number == __NR_read || call->number == __NR_readv;
    if (file_system == SOCKET_FS) {
        Int listening = 0;
        read_socket_option(call->arguments[0], IS_LISTENING, &listening, sizeof listening);
        return accepts == (listening != 0) && !(reads && call->arguments[2] == 0);
    }
    if (file_system == PIPE_FS)
        return reads && call->arguments[2] > 0;
    /* An eventfd, a timerfd or the like, which refuses a smaller read. */
    return file_system == ANONYMOUS_FS && call->number == __NR_read &&
           call->arguments[2] >= sizeof(ULong);
}

Bool descriptor_receive(BlockingCall *call, UWord flags)
{
    UWord fd = call->arguments[0];
    struct vki_pollfd probe = {(Int)fd, READABLE, 0};
    if (flags & (OUT_OF_BAND | DONT_WAIT | ERROR_QUEUE) || readiness_of(&probe, 1) ||
        !would_block(fd, VKI_O_WRONLY))
        return False;
    Word file_system = file_system_of(fd);
    if (!waits_until_readable(call, file_system)) {
        call->cause = CAUSE_KERNEL;
        return False;
    }
    if (file_system == SOCKET_FS)
        adopt_socket_timeout(call, RECEIVE_TIMEOUT);
    do
        if (!wait_for_one(call, READABLE, 0))
            return call_answer(call, -VKI_EAGAIN);
    while (!readiness_of(&probe, 1));
    return False;
}

static Word send_some(const BlockingCall *call, Word file_system, UWord flags, Word done)
{
    const UWord *given = call->arguments;
    struct vki_iovec rest = {(void *)(given[1] + (UWord)done), given[2] - (UWord)done};
    if (file_system == SOCKET_FS)
        return TOOL_SYSCALL(__NR_sendto, given[0], (UWord)rest.iov_base, rest.iov_len,
                            flags | DONT_WAIT | NO_SIGNAL);
    return TOOL_SYSCALL(__NR_pwritev2, given[0], (UWord)&rest, 1, (UWord)-1, (UWord)-1,
                        WRITE_NO_WAIT);
}

/* Poll calls a descriptor writable too late to ask it first, so this tries. An error is left for
 * the program's own call to meet. */
Bool descriptor_send(BlockingCall *call, UWord flags)
{
    UWord fd = call->arguments[0];
    if (task_count == 1 || flags & ~(UWord)(NO_SIGNAL | MORE))
        return False;
    Word file_system = file_system_of(fd), done = 0;
    if (file_system != SOCKET_FS && (file_system != PIPE_FS || call->number != __NR_write))
        return False;
    if (!would_block(fd, VKI_O_RDONLY))
        return False;
    for (;;) {
        Word sent = send_some(call, file_system, flags, done);
        if (sent < 0 && sent != -VKI_EAGAIN)
            return done > 0 && call_answer(call, done);
        done += later(sent, 0);
        if (sent >= 0 && (UWord)done == call->arguments[2])
            return call_answer(call, done);
        if (file_system == SOCKET_FS)
            adopt_socket_timeout(call, SEND_TIMEOUT);
        if (sent <= 0 && !wait_for_one(call, WRITABLE, done))
            return call_answer(call, done > 0 ? done : -VKI_EAGAIN);
    }
}

typedef Word Attempt(const BlockingCall *call);

/* Tries until there is a result. An attempt that finds none leaves the descriptors to wait for. */
static Bool keep_trying(BlockingCall *call, Signals mask, UInt count, Attempt *attempt)
{
    for (Bool timed_out = False; (call->result = attempt(call)) == 0 && !timed_out;) {
        Wait *wait = call_new_wait(call, RESTART_NEVER);
        wait->mask = mask;
        wait->fd_count = count;
        schedule_wait(call->task);
        timed_out = wait->timed_out;
    }
    call_write_remainder(call);
    return True;
}

static Word try_poll(const BlockingCall *call)
{
    struct vki_timespec no_time = {0};
    return TOOL_SYSCALL(__NR_ppoll, call->arguments[0], call->arguments[1], (UWord)&no_time);
}

Bool descriptors_poll(BlockingCall *call, Signals mask)
{
    UInt count = (UInt)call->arguments[1];
    SizeT size = count * sizeof(struct vki_pollfd);
    if (count > 0 && !guest_readable(call->arguments[0], size))
        return False;
    VG_(memcpy)(room_for(call->task, count), (const void *)call->arguments[0], size);
    return keep_trying(call, mask, count, try_poll);
}

static Word try_epoll(const BlockingCall *call)
{
    return TOOL_SYSCALL(__NR_epoll_pwait, call->arguments[0], call->arguments[1],
                        call->arguments[2]);
}

Bool descriptors_epoll(BlockingCall *call, Signals mask)
{
    *room_for(call->task, 1) = (struct vki_pollfd){(Int)call->arguments[0], READABLE, 0};
    return keep_trying(call, mask, 1, try_epoll);
}

static const Short selected_events[] = {READABLE, WRITABLE, URGENT};

static UWord *selected_word(const BlockingCall *call, UInt set, UInt fd)
{
    return call->arguments[1 + set] ? (UWord *)call->arguments[1 + set] + fd / WORD_BITS : NULL;
}

static UInt list_selected(const BlockingCall *call)
{
    UInt count = 0;
    for (UInt fd = 0; fd < (UInt)call->arguments[0]; fd++) {
        Short events = 0;
        for (UInt set = 0; set < 3; set++) {
            const UWord *word = selected_word(call, set, fd);
            if (word && *word >> fd % WORD_BITS & 1)
                events = (Short)(events | selected_events[set]);
        }
        if (events != 0) {
            room_for(call->task, count + 1)[count] = (struct vki_pollfd){(Int)fd, events, 0};
            count++;
        }
    }
    return count;
}

/* Select empties its sets, so each attempt fills them again. A descriptor that has hung up wakes
 * poll for ever, but select only if it is to be read; the others are hidden by their complement. */
static Word try_select(const BlockingCall *call)
{
    struct vki_pollfd *fds = call->task->fds;
    for (struct vki_pollfd *each = fds; each->events != 0; each++) {
        UInt fd = (UInt)(each->fd < 0 ? ~each->fd : each->fd);
        for (UInt set = 0; set < 3; set++)
            if (each->events & selected_events[set])
                *selected_word(call, set, fd) |= (UWord)1 << fd % WORD_BITS;
    }
    struct vki_timespec no_time = {0};
    const UWord *given = call->arguments;
    Word ready =
        TOOL_SYSCALL(__NR_pselect6, given[0], given[1], given[2], given[3], (UWord)&no_time);
    for (struct vki_pollfd *each = fds; ready == 0 && each->events != 0; each++)
        if (each->fd >= 0 && each->revents != 0 && !(each->revents & each->events))
            each->fd = ~each->fd;
    return ready;
}

Bool descriptors_select(BlockingCall *call, Signals mask)
{
    UInt limit = (UInt)call->arguments[0];
    SizeT size = (limit + WORD_BITS - 1) / WORD_BITS * sizeof(UWord);
    for (UInt set = 1; set <= 3; set++)
        if (limit > MAX_SELECTED ||
            (call->arguments[set] && size > 0 && !guest_writable(call->arguments[set], size)))
            return False;
    UInt count = list_selected(call);
    room_for(call->task, count)[count].events = 0;
    return keep_trying(call, mask, count, try_select);
}
