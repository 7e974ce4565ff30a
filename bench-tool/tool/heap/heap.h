/* --heap=yes: counts allocations and follows the live bytes. Without it these do nothing. */
#ifndef BG_TOOL_HEAP_HEAP_H
#define BG_TOOL_HEAP_HEAP_H

#include "tool/extension.h"

extern const Extension heap_counting;

/* `caller` is an address in the allocating code. */
void heap_allocate(Addr block, SizeT size, Addr caller);

/* A block that is not known is ignored. */
void heap_free(Addr block);

/* Sets a block aside while realloc runs, and then frees it or puts it back. */
void heap_lend(ThreadId tid, Addr block);
void heap_take_back(ThreadId tid, Addr block, Bool freed);

/* BENCHGRIND_ALLOCATED and BENCHGRIND_FREED. */
void heap_announce_block(ThreadId tid, Addr place, Addr block, SizeT size);
void heap_announce_free(ThreadId tid, Addr block);

#endif
