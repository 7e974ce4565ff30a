/* The core drops its lock, opens the signal mask and makes the call; a signal leaves by longjmp,
 * after a fix-up that depends on how far the call had got. All three steps are wrapped here, so
 * the core's checks and its delivery of signals stay as they are. */
#include "tool/pin/threads/blocking.h"

#include "tool/arch.h"
#include "tool/pin/arch/arch.h"
#include "tool/pin/threads/clock.h"
#include "tool/pin/threads/descriptors.h"
#include "tool/pin/threads/futex.h"
#include "tool/pin/threads/park.h"
#include "tool/pin/threads/schedule.h"
#include "tool/pin/threads/slice.h"

typedef void FixUp(ThreadId tid, Addr ip, SysRes result, Bool restart,
                   struct vki_ucontext *context);
FixUp __real_vgPlain_fixup_guest_state_after_syscall_interrupted,
    __wrap_vgPlain_fixup_guest_state_after_syscall_interrupted;
ClientCall __wrap_vgModuleLocal_do_syscall_for_client_WRK;
void __wrap_vgPlain_release_BigLock(ThreadId tid, Int status, const HChar *who);
extern const Addr vgModuleLocal_blksys_restart, vgModuleLocal_blksys_complete;
extern SysRes VG_(mk_SysRes_Success)(UWord value);

enum { NO_HANG = 1 };

typedef struct {
    BlockingCall call;
    Bool in_kernel;
    Time began, really_began; /* where nothing is scheduled */
} Progress;

static Progress *progress; /* by thread, once either pin is on */

void blocking_start(void)
{
    progress = VG_(calloc)("bg.calls", VG_N_THREADS, sizeof *progress);
}

void blocking_note_arguments(ThreadId tid, const UWord *arguments)
{
    VG_(memcpy)(progress[tid].call.arguments, arguments, sizeof progress->call.arguments);
}

static void restore_arguments(const BlockingCall *call)
{
    for (UInt i = 0; i < SYSCALL_ARGUMENTS; i++)
        if (syscall_argument_offsets[i] != OFFSET_OF_RESULT)
            set_guest_register(call->task->tid, syscall_argument_offsets[i], call->arguments[i]);
}

/* A signal that came while the thread ran is handled before the call, as it would be natively. */
static void take_pending_signals(const BlockingCall *call)
{
    Signals pending = 0;
    TOOL_SYSCALL(__NR_rt_sigpending, (UWord)&pending, sizeof pending);
    if ((pending & ~call->mask) == 0)
        return;
    call_new_wait(call, RESTART_ALWAYS);
    park_unlock(call->task, CORE_IN_SYSCALL);
    host_interruptible_call(__NR_getpid, call->arguments, call->mask);
    park_lock(call->task);
}

static Bool read_mask(const BlockingCall *call, Addr address, UWord size, Signals *mask)
{
    *mask = call->mask;
    if (address == 0)
        return True;
    if (size != sizeof *mask || !guest_readable(address, size))
        return False;
    *mask = *(const Signals *)address;
    VG_(sanitize_client_sigmask)(mask);
    return True;
}

/* Waits for nothing but the deadline or a signal. */
static Bool sleep_under(BlockingCall *call, Signals mask)
{
    Wait *wait = call_new_wait(call, RESTART_NEVER);
    wait->mask = mask;
    do
        schedule_wait(call->task);
    while (!wait->timed_out);
    return call_answer(call, 0);
}

static Bool emulate_multiplexer(BlockingCall *call)
{
    const UWord *given = call->arguments, *pair = (const UWord *)given[5];
    Signals mask = call->mask;
    switch (call->number) {
#ifdef __NR_poll
    case __NR_poll:
        return descriptors_poll(call, mask);
    case __NR_select:
        return descriptors_select(call, mask);
    case __NR_epoll_wait:
        return descriptors_epoll(call, mask);
#endif
    case __NR_ppoll:
        return read_mask(call, given[3], given[4], &mask) && descriptors_poll(call, mask);
    case __NR_pselect6:
        return (!pair || (guest_readable(given[5], 2 * sizeof *pair) &&
                          read_mask(call, pair[0], pair[1], &mask))) &&
               descriptors_select(call, mask);
#ifdef __NR_epoll_pwait2
    case __NR_epoll_pwait2:
#endif
    case __NR_epoll_pwait:
        return read_mask(call, given[4], given[5], &mask) && descriptors_epoll(call, mask);
    default:
        return False;
    }
}

/* False if the kernel must make the call. */
static Bool emulate(BlockingCall *call)
{
    const UWord *given = call->arguments;
    Signals mask;
    switch (call->number) {
    case __NR_futex:
        return futex_emulate(call);
    case __NR_sched_yield:
        slice_give_up(call->task);
        return False;
    case __NR_nanosleep:
    case __NR_clock_nanosleep:
        return call->limit.form != LIMIT_NONE && given[call->limit.argument] != 0 &&
               sleep_under(call, call->mask);
#ifdef __NR_pause
    case __NR_pause:
        return sleep_under(call, call->mask);
#endif
    case __NR_rt_sigsuspend:
        return given[0] && read_mask(call, given[0], given[1], &mask) && sleep_under(call, mask);
    case __NR_read:
    case __NR_readv:
    case __NR_accept:
    case __NR_accept4:
        return descriptor_receive(call, 0);
    case __NR_recvfrom:
        return descriptor_receive(call, given[3]);
    case __NR_recvmsg:
        return descriptor_receive(call, given[2]);
    case __NR_write:
        return descriptor_send(call, 0);
    case __NR_sendto:
        return given[4] == 0 && descriptor_send(call, given[3]);
    case __NR_wait4:
    case __NR_waitid:
        if (!(given[call->number == __NR_wait4 ? 2 : 3] & NO_HANG))
            call->cause = CAUSE_KERNEL;
        return False;
    case __NR_rt_sigtimedwait:
        call->cause = call->expired ? CAUSE_NONE : CAUSE_KERNEL;
        return False;
    default:
        return !call->expired && emulate_multiplexer(call);
    }
}

static Signals signals_that_end(const BlockingCall *call)
{
    Addr set = call->arguments[0];
    Bool takes_set = call->number == __NR_rt_sigtimedwait && guest_readable(set, sizeof(Signals));
    return ~call->mask | (takes_set ? *(const Signals *)set : 0);
}

static void enter_kernel(Progress *self)
{
    BlockingCall *call = &self->call;
    self->in_kernel = True;
    if (scheduling) {
        call_new_wait(call, RESTART_IF_ASKED);
        call->task->wakes_on = signals_that_end(call);
        schedule_enter_kernel(call->task, call->cause);
    } else {
        self->began = clock_now();
        self->really_began = host_time(MONOTONIC);
    }
}

/* Without a schedule, other threads move the clock too, so the wait is measured from its start. */
static void follow_real_wait(const Progress *self)
{
    Time waited = host_time(MONOTONIC) - self->really_began;
    clock_waited(self->began + waited - clock_now(), False);
    if (self->call.deadline < NEVER && waited < NOTICEABLE)
        clock_waited(waited, True);
}

static void make_in_kernel(Progress *self, VexGuestArchState *state, Signals *saved)
{
    BlockingCall *call = &self->call;
    const Limit *limit = &call->limit;
    struct vki_timespec real_limit;
    if (clock_is_virtual && call->deadline < NEVER && limit->form != LIMIT_NONE &&
        limit->clock != RELATIVE) {
        real_limit = timespec_of(host_time(limit->clock) + later(call->deadline - clock_now(), 0));
        set_guest_register(call->task->tid, syscall_argument_offsets[limit->argument],
                           (UWord)&real_limit);
    }
    enter_kernel(self);
    park_unlock(call->task, CORE_IN_SYSCALL);
    __real_vgModuleLocal_do_syscall_for_client_WRK((Word)call->number, state, &call->mask, saved,
                                                   sizeof call->mask);
    call->task->left_kernel = True;
    park_lock(call->task);
    self->in_kernel = False;
    call->result = (Word)STATE_WORD(state, OFFSET_OF_RESULT);
    Bool timed_out = limit->form != LIMIT_NONE && call->deadline < NEVER && !call->expired &&
                     call->result == limit->expiry;
    if (timed_out)
        clock_reach(call->deadline);
    else if (!scheduling)
        follow_real_wait(self);
    if (scheduling)
        schedule_leave_kernel(call->task, timed_out);
}

/* The lock is kept, until the call really has to wait. */
void __wrap_vgPlain_release_BigLock(ThreadId tid, Int status, const HChar *who)
{
    if (!progress || status != CORE_IN_SYSCALL)
        __real_vgPlain_release_BigLock(tid, status, who);
}

UWord __wrap_vgModuleLocal_do_syscall_for_client_WRK(Word number, VexGuestArchState *state,
                                                     const Signals *mask, Signals *saved,
                                                     Word mask_size)
{
    if (!progress)
        return __real_vgModuleLocal_do_syscall_for_client_WRK(number, state, mask, saved,
                                                              mask_size);
    ThreadId tid = VG_(get_running_tid)();
    Progress *self = &progress[tid];
    BlockingCall *call = &self->call;
    self->in_kernel = False;
    call->task = task_of(tid);
    call->number = (UWord)number;
    call->mask = *mask;
    call->cause = CAUSE_NONE;
    Bool valid = call_read_limit(call);
    if (scheduling)
        take_pending_signals(call);
    if (!(valid && scheduling && emulate(call)) && !VG_(is_exiting)(tid))
        make_in_kernel(self, state, saved);
    restore_arguments(call);
    set_guest_register(tid, OFFSET_OF_RESULT, (UWord)call->result);
    park_unlock(call->task, CORE_IN_SYSCALL);
    return 0;
}

void __wrap_vgPlain_fixup_guest_state_after_syscall_interrupted(ThreadId tid, Addr ip,
                                                                SysRes result, Bool restart,
                                                                struct vki_ucontext *context)
{
    if (progress) {
        Progress *self = &progress[tid];
        const Wait *wait = &self->call.task->wait;
        if (scheduling)
            schedule_interrupted(self->call.task);
        else
            follow_real_wait(self);
        restore_arguments(&self->call);
        if (!self->in_kernel) {
            if (wait->restart == RESTART_NEVER)
                call_write_remainder(&self->call);
            Bool finished = wait->restart == RESTART_FINISHED;
            ip = finished ? vgModuleLocal_blksys_complete : vgModuleLocal_blksys_restart;
            result = VG_(mk_SysRes_Success)((UWord)wait->result);
            restart = wait->restart == RESTART_IF_ASKED ? restart : wait->restart == RESTART_ALWAYS;
        }
    }
    __real_vgPlain_fixup_guest_state_after_syscall_interrupted(tid, ip, result, restart, context);
}
