/* Page faults: first touches of the anonymous memory that the program maps, and of its heap. */
#ifndef BG_TOOL_CPU_FAULTS_H
#define BG_TOOL_CPU_FAULTS_H

#include "sim/cpu/core.h"
#include "tool/core.h"

void faults_start(Pool *simulation_pool);

/* Charges the first touches in the chunk that the core has just run. */
void faults_find(Core *core);

/* Catches up with what was touched while nothing was simulated, or by the kernel. */
void faults_review(void);

/* Follows a system call that succeeded, with the trace drained. `learned` may be NULL. Returns how
 * many pages the kernel filled in at once. */
UWord faults_follow_call(ThreadId tid, Learned *learned, UInt number, const UWord *arguments,
                         UWord result);

#endif
