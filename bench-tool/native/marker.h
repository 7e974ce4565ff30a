/* Where every patched marker arrives. */
#ifndef BG_NATIVE_MARKER_H
#define BG_NATIVE_MARKER_H

#include "native/pages.h"

#include <stdint.h>

/* Beside the header's kinds: the loader has changed its list of objects; the library's own probe.
 */
#define MARKER_LOADER 100
#define MARKER_PROBE 101

/* OPS markers add to this in place, and call nothing. */
extern PER_THREAD uint64_t pending_ops;

void marker_set_up(void);

/* Called by the trampoline, with every register saved. `ticks` is the time stamp of its first
 * instructions, and an answer replaces the operand. Returns where to put that of its last ones. */
uint64_t *marker_reached(uint64_t kind, uint64_t *operand, uint64_t ticks);

#endif
