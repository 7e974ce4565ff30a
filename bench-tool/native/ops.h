/* Operations that OPS markers have counted, until a region takes them. */
#ifndef BG_NATIVE_OPS_H
#define BG_NATIVE_OPS_H

#include "native/pages.h"

#include <stdbool.h>
#include <stdint.h>

/* OPS markers add to this in place, and call nothing. Taking them does not reset it. */
extern PER_THREAD uint64_t ops_counted;

void ops_set_up(void);

/* Lets other threads take this one's operations while it has no region of its own. */
void ops_enlist(void);

/* What the calling thread's innermost region has gained since the last call. */
uint64_t ops_take(void);
void ops_set_in_region(bool in_region);

void ops_after_fork(void);

#endif
