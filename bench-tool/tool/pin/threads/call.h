/* A system call of the program's that may block, and its time limit. */
#ifndef BG_TOOL_PIN_THREADS_CALL_H
#define BG_TOOL_PIN_THREADS_CALL_H

#include "tool/pin/threads/task.h"

typedef enum { LIMIT_NONE, LIMIT_MILLISECONDS, LIMIT_TIMEVAL, LIMIT_TIMESPEC } LimitForm;

enum { RELATIVE = -1 };

typedef struct {
    LimitForm form;
    UInt argument;
    Int clock;      /* that an absolute limit is given in, or RELATIVE */
    Word expiry;    /* the call's result when the limit is reached */
    Addr remainder; /* where the kernel writes how much of it is left, or 0 */
} Limit;

typedef struct {
    Task *task;
    UWord number, arguments[SYSCALL_ARGUMENTS];
    Signals mask; /* the thread's */
    Limit limit;
    Time deadline;
    Bool expired; /* from the start */
    Word result;
    Cause cause; /* unless CAUSE_NONE, it is known to block in the kernel */
} BlockingCall;

/* Fills in the limit and the deadline. False if the kernel would refuse them. */
Bool call_read_limit(BlockingCall *call);

void call_write_remainder(const BlockingCall *call);

/* Sets the result and returns True: the kernel need not see the call. */
static inline Bool call_answer(BlockingCall *call, Word result)
{
    call->result = result;
    return True;
}

/* Prepares the task's wait, for nothing yet but the call's deadline. */
static inline Wait *call_new_wait(const BlockingCall *call, Restart restart)
{
    call->task->wait = (Wait){.deadline = call->deadline, .mask = call->mask, .restart = restart};
    return &call->task->wait;
}

#endif
