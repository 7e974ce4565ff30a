/* The kernel's timers stay real. These keep them and the virtual clock in agreement. */
#ifndef BG_TOOL_PIN_THREADS_TIMERS_H
#define BG_TOOL_PIN_THREADS_TIMERS_H

#include "tool/pin/threads/host.h"

SyscallHandler timers_handle;

/* Before the program reads the clock: moves it on to any timer that has fired. */
void timers_catch_up(void);

/* Whether a timer that sends a signal has yet to fire. */
Bool timers_may_signal(void);

void timers_forked(void);

#endif
