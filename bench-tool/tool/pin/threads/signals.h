/* Signals that the program sends itself keep the schedule; all others come from outside. */
#ifndef BG_TOOL_PIN_THREADS_SIGNALS_H
#define BG_TOOL_PIN_THREADS_SIGNALS_H

#include "tool/pin/threads/task.h"

/* Around the system calls that send one. */
void signals_before_syscall(Task *task, UInt number, const UWord *arguments);
void signals_after_syscall(Task *task, UInt number, Bool succeeded);

void signals_before_handler(Task *task, Int signal);

#endif
