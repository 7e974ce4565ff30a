/* Futexes in private memory, emulated so that the schedule knows who waits for whom. */
#ifndef BG_TOOL_PIN_THREADS_FUTEX_H
#define BG_TOOL_PIN_THREADS_FUTEX_H

#include "tool/pin/threads/call.h"

enum {
    FUTEX_WAIT = 0,
    FUTEX_WAKE = 1,
    FUTEX_REQUEUE = 3,
    FUTEX_CMP_REQUEUE = 4,
    FUTEX_WAKE_OP = 5,
    FUTEX_LOCK_PI = 6,
    FUTEX_UNLOCK_PI = 7,
    FUTEX_TRYLOCK_PI = 8,
    FUTEX_WAIT_BITSET = 9,
    FUTEX_WAKE_BITSET = 10,
    FUTEX_WAIT_REQUEUE_PI = 11,
    FUTEX_LOCK_PI2 = 13,
    FUTEX_IS_PRIVATE = 128,
    FUTEX_IN_REALTIME = 256,
};

static inline UInt futex_command(UWord operation)
{
    return (UInt)operation & ~(UInt)(FUTEX_IS_PRIVATE | FUTEX_IN_REALTIME);
}

/* How many threads have been woken. */
extern ULong futex_wakes;

/* False if the kernel must do it. */
Bool futex_emulate(BlockingCall *call);

/* Follows which memory is shared with other processes. */
void futex_after_syscall(UInt number, const UWord *arguments, UWord result);

/* Waits until the kernel is done with a thread that has ended, and wakes those whom it would. */
void futex_finish_departure(const Task *departed);

/* Puts all waiters in order of creation, so that it does not matter who began to wait first. */
void futex_requeue_all(void);

#endif
