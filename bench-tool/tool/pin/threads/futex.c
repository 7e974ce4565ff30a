/* Waiters are woken in order of arrival. See futex(2) for the operations. */
#include "tool/pin/threads/futex.h"

#include "tool/arch.h"
#include "tool/pin/threads/schedule.h"

#include "pub_tool_rangemap.h"
#include "tool/guest_memory.h"

#define ANY_BITS 0xffffffffu
#define HAS_WAITERS 0x80000000u
#define OWNER_DIED 0x40000000u
#define OWNER 0x3fffffffu
#define EVERYONE 0x7fffffff

enum { DEADLOCK_ERROR = 35 };

ULong futex_wakes;

static ULong tickets;
static RangeMap *shared_memory;

static Bool is_shared(Addr address)
{
    UWord first, last, shared = False;
    if (shared_memory)
        VG_(lookupRangeMap)(&first, &last, &shared, shared_memory, address);
    return shared != False;
}

static void mark_shared(Addr start, SizeT length, Bool shared)
{
    if (shared && !shared_memory)
        shared_memory = VG_(newRangeMap)(VG_(malloc), "bg.futex", VG_(free), False);
    if (shared_memory && length > 0)
        VG_(bindRangeMap)(shared_memory, start, start + VG_PGROUNDUP(length) - 1, shared);
}

void futex_after_syscall(UInt number, const UWord *arguments, UWord result)
{
    if (number == __NR_mmap)
        mark_shared(result, arguments[1], (arguments[3] & VKI_MAP_SHARED) != 0);
    else if (number == __NR_mremap)
        mark_shared(result, arguments[2], is_shared(arguments[0]));
    else if (number == __NR_shmat)
        mark_shared(result, VG_(am_find_nsegment)(result)->end + 1 - result, True);
}

static Task *first_waiter(Addr futex, UInt bits)
{
    Task *first = NULL;
    for (Task *task = first_task; task; task = task->next)
        if (task->state == TASK_WAITING && task->wait.futex == futex && task->wait.bits & bits &&
            (!first || task->wait.ticket < first->wait.ticket))
            first = task;
    return first;
}

static void release(Task *task)
{
    futex_wakes++;
    task_wake(task, CAUSE_NONE);
    /* A signal must not make it miss this. */
    if (task->wait.restart != RESTART_ALWAYS)
        task->wait.restart = RESTART_FINISHED;
}

/* Like the kernel, it wakes one even when asked for none. */
static Word wake(Addr futex, Int most, UInt bits)
{
    Word woken = 0;
    for (Task *task; (woken == 0 || woken < most) && (task = first_waiter(futex, bits)); woken++)
        release(task);
    return woken;
}

/* False if the time ran out. */
static Bool wait_on(const BlockingCall *call, UInt bits, Restart restart)
{
    if (call->expired)
        return False;
    Wait *wait = call_new_wait(call, restart);
    wait->futex = call->arguments[0];
    wait->expected = *(const UInt *)wait->futex;
    wait->bits = bits;
    wait->kernel_wakes = !(call->arguments[1] & FUTEX_IS_PRIVATE);
    wait->ticket = ++tickets;
    schedule_wait(call->task);
    return !wait->timed_out;
}

static Word wait_if_unchanged(const BlockingCall *call, UInt bits)
{
    if (*(const UInt *)call->arguments[0] != (UInt)call->arguments[2])
        return -VKI_EAGAIN;
    Restart restart = call->arguments[3] != 0 ? RESTART_NEVER : RESTART_IF_ASKED;
    return wait_on(call, bits, restart) ? 0 : -TIMED_OUT;
}

static Word requeue(const UWord *arguments)
{
    Int to_wake = (Int)arguments[2], to_move = (Int)arguments[3];
    if (to_wake < 0 || to_move < 0)
        return -VKI_EINVAL;
    Word woken = to_wake > 0 ? wake(arguments[0], to_wake, ANY_BITS) : 0, moved = 0;
    for (Task *task; moved < to_move && arguments[4] != arguments[0] &&
                     (task = first_waiter(arguments[0], ANY_BITS));
         moved++) {
        task->wait.futex = arguments[4];
        task->wait.ticket = ++tickets;
    }
    return woken + moved;
}

static Word wake_and_operate(const UWord *arguments)
{
    UInt code = (UInt)arguments[5], operation = code >> 28 & 7, comparison = code >> 24 & 15;
    Int operand = (Int)(code << 8) >> 20, bound = (Int)(code << 20) >> 20;
    if (code >> 31)
        operand = (Int)(1u << (operand & 31));
    if (!guest_writable(arguments[4], sizeof(Int)))
        return -VKI_EFAULT;
    Int *word = (Int *)arguments[4], old = *word;
    const Int updated[] = {operand, (Int)((UInt)old + (UInt)operand), old | operand, old & ~operand,
                           old ^ operand};
    const Bool holds[] = {old == bound, old != bound,  old < bound,
                          old <= bound, (old > bound), old >= bound};
    if (operation >= sizeof updated / sizeof *updated || comparison >= sizeof holds / sizeof *holds)
        return -VKI_ENOSYS;
    *word = updated[operation];
    Word woken = wake(arguments[0], (Int)arguments[2], ANY_BITS);
    return woken + (holds[comparison] ? wake(arguments[4], (Int)arguments[3], ANY_BITS) : 0);
}

/* Priorities mean nothing here, so this is a plain lock whose word names its owner. */
static Word lock_inheriting(const BlockingCall *call, Bool waits)
{
    Addr futex = call->arguments[0];
    UInt self = (UInt)call->task->lwp;
    for (UInt *word = (UInt *)futex; guest_writable(futex, sizeof *word);) {
        if ((*word & OWNER) == 0) {
            *word = (*word & OWNER_DIED) | self | (first_waiter(futex, ANY_BITS) ? HAS_WAITERS : 0);
            return 0;
        }
        if ((*word & OWNER) == self)
            return -DEADLOCK_ERROR;
        if (!waits)
            return -VKI_EAGAIN;
        *word |= HAS_WAITERS;
        if (!wait_on(call, ANY_BITS, RESTART_ALWAYS))
            return -TIMED_OUT;
    }
    return -VKI_EFAULT;
}

static Word unlock_inheriting(const BlockingCall *call)
{
    UInt *word = (UInt *)call->arguments[0];
    if (!guest_writable((Addr)word, sizeof *word))
        return -VKI_EFAULT;
    if ((*word & OWNER) != (UInt)call->task->lwp)
        return -VKI_EPERM;
    *word = 0;
    wake((Addr)word, EVERYONE, ANY_BITS);
    return 0;
}

/* A thread may be in a kind of wait that only the kernel knows. */
static Word wake_in_kernel(const BlockingCall *call)
{
    for (Task *task = first_task; task; task = task->next)
        if (task->state == TASK_OUTSIDE)
            return later(syscall_of_tool(__NR_futex, call->arguments), 0);
    return 0;
}

Bool futex_emulate(BlockingCall *call)
{
    const UWord *arguments = call->arguments;
    Addr futex = arguments[0];
    UInt command = futex_command(arguments[1]);
    Bool has_bits = command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET;
    UInt bits = has_bits ? (UInt)arguments[5] : ANY_BITS;
    if (futex % sizeof(UInt) != 0 || bits == 0 || !guest_readable(futex, sizeof(UInt)))
        return False;
    if (!(arguments[1] & FUTEX_IS_PRIVATE) && is_shared(futex)) {
        if (call->limit.form != LIMIT_NONE)
            call->cause = CAUSE_SHARED_FUTEX;
        return False;
    }
    switch (command) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
        return call_answer(call, wait_if_unchanged(call, bits));
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
        call->result = wake(futex, (Int)arguments[2], bits);
        return call_answer(call, call->result + wake_in_kernel(call));
    case FUTEX_CMP_REQUEUE:
        if (*(const UInt *)futex != (UInt)arguments[5])
            return call_answer(call, -VKI_EAGAIN);
        return call_answer(call, requeue(arguments));
    case FUTEX_REQUEUE:
        return call_answer(call, requeue(arguments));
    case FUTEX_WAKE_OP:
        return call_answer(call, wake_and_operate(arguments));
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
    case FUTEX_TRYLOCK_PI:
        return call_answer(call, lock_inheriting(call, command != FUTEX_TRYLOCK_PI));
    case FUTEX_UNLOCK_PI:
        return call_answer(call, unlock_inheriting(call));
    default:
        return False;
    }
}

static Bool has_left(const Task *departed)
{
    Addr word = departed->clear_tid;
    if (word != 0 && guest_readable(word, sizeof(UInt)) && *(volatile UInt *)word == 0)
        return True;
    if (departed->lwp != VG_(getpid)())
        return TOOL_SYSCALL(__NR_tgkill, (UWord)VG_(getpid)(), (UWord)departed->lwp, 0) != 0;
    /* The first thread stays as a zombie. */
    const HChar *status = host_read_proc("/proc/%d/stat", departed->lwp);
    return !*status || VG_(strstr)(status, ") Z");
}

void futex_finish_departure(const Task *departed)
{
    enum { EAGER_TRIES = 20 };
    const struct vki_timespec moment = timespec_of(50 * MICROSECOND);
    for (UInt tries = 0; !has_left(departed); tries++)
        TOOL_SYSCALL(tries < EAGER_TRIES ? __NR_sched_yield : __NR_nanosleep, (UWord)&moment);
    for (Task *task = first_task; task; task = task->next) {
        const Wait *wait = &task->wait;
        if (task->state != TASK_WAITING || wait->futex == 0 ||
            !guest_readable(wait->futex, sizeof(UInt)))
            continue;
        UInt value = *(const UInt *)wait->futex;
        if (wait->futex == departed->clear_tid ||
            (wait->kernel_wakes && value != wait->expected && value & OWNER_DIED))
            release(task);
    }
}

void futex_requeue_all(void)
{
    for (Task *task = first_task; task; task = task->next)
        task->wait.ticket = ++tickets;
}
