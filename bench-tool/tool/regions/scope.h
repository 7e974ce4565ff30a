/* Each thread's stack of open regions, and from these, which regions a thread's work counts in. */
#ifndef BG_TOOL_REGIONS_SCOPE_H
#define BG_TOOL_REGIONS_SCOPE_H

#include "tool/regions/meter.h"

enum { MAX_DEPTH = 1000000 };

/* Those after the markers may stay open at exit. */
typedef enum { OPENED_BY_START, OPENED_BY_BENCH, OPENED_BY_FUNCTION, OPENED_BY_REQUEST } Opener;

typedef enum {
    FRAME_COUNTING,
    FRAME_UNMEASURED, /* within a warm-up, or without a usable name */
    FRAME_FILTERED,   /* left out by --filter or --shard, or within one that is */
    FRAME_WARMING,    /* a BENCH body's first pass: it counts in no region */
    FRAME_BETWEEN,    /* a BENCH statement's own code: it counts in no region either */
} FrameState;

typedef struct {
    ULong warm_up, before; /* instructions of the first pass; of the region before the second */
    UInt passes_done;
    Bool in_pass;
} Bench;

typedef struct {
    Region *region; /* NULL without a usable name */
    Region *owner;  /* the outermost region around it, or its own */
    Bench *bench;
    ExeContext *opened_stack;
    Addr opened_at;
    UInt pauses; /* made while it was innermost; they cover the frames below too */
    UInt below;  /* 1 + the index of the next frame that matters to the aim, or 0 */
    Opener opener : 8;
    FrameState state : 8;
    Bool repeats; /* its region is counting further down */
    Bool outermost;
    Bool inherited; /* from the parent process, so it may stay open */
} Frame;

/* Opens a region in the running thread. A BENCH frame that will be measured starts as BETWEEN.
 * The frame is valid until the next change. NULL when they nest too deeply. */
Frame *scope_open(ThreadId tid, Region *region, Opener opener, Addr place);
void scope_close(ThreadId tid, Frame *frame);
void scope_set_state(ThreadId tid, Frame *frame, FrameState state);

/* The thread's innermost frame that one of these opened, or NULL. `openers` has a bit for each. */
Frame *scope_innermost(ThreadId tid, UInt openers);

void scope_pause(ThreadId tid);

/* False if the thread is not paused. */
Bool scope_resume(ThreadId tid);

void scope_thread_created(ThreadId parent, ThreadId child);
void scope_thread_runs(ThreadId tid);

/* Reports the regions that it leaves open. */
void scope_thread_ends(ThreadId tid);
void scope_process_ends(void);

/* In a forked child: what is open now is inherited. */
void scope_forked(ThreadId tid);

/* Before the program starts: it runs within a region of the image that executed it. With NULL, it
 * runs where nothing is measured. */
void scope_inherit(Region *region);

/* Whether a region that the running thread opened now would not be measured. */
Bool scope_is_unmeasured(void);

/* Whether any thread has a region open that needs simulating. */
Bool scope_any_measured(void);

#endif
