/* Takes over the system calls that may block, at the point where the core would make them. */
#ifndef BG_TOOL_PIN_THREADS_BLOCKING_H
#define BG_TOOL_PIN_THREADS_BLOCKING_H

#include "tool/core.h"

void blocking_start(void);

/* The core may change a call's registers before it makes the call. */
void blocking_note_arguments(ThreadId tid, const UWord *arguments);

#endif
