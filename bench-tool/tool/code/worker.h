/* Simulates batches of the trace on a second core, in order, so the results are the same without
 * it.
 *
 * The worker is a thread that Valgrind's core knows nothing of, and must call nothing of the core.
 * Neither side ever spins: rather than wait, the program's thread does what is left to do. */
#ifndef BG_TOOL_CODE_WORKER_H
#define BG_TOOL_CODE_WORKER_H

#include "sim/pool.h"
#include "sim/trace.h"
#include "tool/core.h"

enum { WORKER_BATCHES = 4 };

/* For the simulator's two stages, whichever thread runs them. */
extern Pool worker_pool, worker_layout_pool;

/* Starts the thread if need be. False if there is no second core for it. */
Bool worker_available(void);

/* There must be fewer than WORKER_BATCHES unfinished. */
void worker_submit(Entry *entries, SizeT count);

/* Returns when no more than so many batches are unfinished. */
void worker_wait(UInt unfinished);

/* For good: some system calls work only in a process with one thread. */
void worker_dismiss(void);

#endif
