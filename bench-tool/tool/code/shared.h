/* The memory that translated code writes. The code reaches it through one register, which it loads
 * from the first shadow of the guest's state, so that each access is a single instruction. */
#ifndef BG_TOOL_CODE_SHARED_H
#define BG_TOOL_CODE_SHARED_H

#include "sim/program.h"
#include "tool/core.h"

enum { SEGMENTS_PER_CARD = 32 };

typedef struct {
    Entry *trace_next;
    Entry *trace_limit; /* past this, the trace is due to be drained */
    UWord position;     /* the latest instruction that might fault; see fault.h */
    Addr watched_sp;    /* the running thread's innermost watched call; see watch.h */
    UWord must_retranslate;
    ULong discarded; /* takes values that have to be computed on the spot */
    UChar cards[MAX_SEGMENTS / SEGMENTS_PER_CARD]; /* not 0 where a segment has run */
    ULong runs[MAX_SEGMENTS];
} __attribute__((aligned(256))) Shared;

extern Shared shared;

/* The register holds the address of `shared` plus this, so its low byte can mark a card. */
enum { SHARED_BIAS = 8 };

#define SHARED_OFFSET(field) ((Word)offsetof(Shared, field) - SHARED_BIAS)

#endif
