/* One thread's stack of open regions, and the rules by which they are charged. */
#ifndef BG_NATIVE_REGIONS_H
#define BG_NATIVE_REGIONS_H

#include "native/bench.h"
#include "native/session.h"

typedef struct {
    Tally *tally; /* NULL if it is not measured */
    Bench *bench; /* of a BENCH statement that is measured */
    bool is_bench;
    bool repeated;  /* the name is open further out, and is charged there */
    bool inherited; /* from the parent process, which does the counting */
    bool has_inner_regions;
    bool ops_muted;       /* OPS markers were switched off during the running batch */
    unsigned outer;       /* the nearest frame further out that is charged itself, or 0 */
    unsigned pauses;      /* made while this frame was innermost, or passed on from inner ones */
    unsigned outer_pause; /* `paused` as it was before them */
    uint32_t foreign_benches; /* how many other threads had begun when it was opened */
    double weight; /* 1, or inside a BENCH body the share that makes it count for one pass */
    Batch spent;
} Frame;

/* Start it zeroed. */
typedef struct {
    unsigned depth;
    unsigned paused;             /* the frames up to this one are paused */
    unsigned overflow;           /* regions beyond the greatest depth */
    uint32_t benches;            /* begun by this thread */
    Frame frames[MAX_DEPTH + 1]; /* from 1; frame 0 holds the pauses made outside any region */
} Regions;

/* Whether anything would get the next stretch. */
bool regions_are_counting(const Regions *regions);
void regions_charge(Regions *regions, const Reading *stretch);
void regions_add_ops(Regions *regions, double ops);

/* The markers. */
void regions_start(Regions *regions, const char *name);
void regions_stop(Regions *regions);
void regions_pause(Regions *regions);
void regions_resume(Regions *regions);
void regions_begin_bench(Regions *regions, const char *name, bool looks_empty);
uint64_t regions_next_batch(Regions *regions);
void regions_end_bench(Regions *regions);

void regions_after_fork(Regions *regions);

#endif
