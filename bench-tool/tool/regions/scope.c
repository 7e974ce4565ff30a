/* The rules, which docs/macros.md gives to users:
 *
 * - A thread counts in its own open regions, back to the last pause or BENCH boundary.
 * - If it meets no such boundary, it also counts in the regions of the threads that started it; or,
 *   while it has no region of its own, in those of every thread.
 * - Another thread's pause does not stop it. */
#include "tool/regions/scope.h"

#include "tool/code/recorder.h"
#include "tool/extension.h"
#include "tool/memory.h"
#include "tool/problems.h"
#include "tool/symbols/centres.h"

typedef struct Thread {
    struct Thread *parent, *next;
    ThreadId tid; /* invalid for one that stayed in the parent process */
    Frame *frames;
    size_t depth, capacity;
    UInt pauses; /* made with no region open */
} Thread;

static Thread *threads, **thread_of;
static Thread *inheritance; /* stands for the image that executed this one */
static ThreadId running;
static size_t measured_frames;
static ULong outermost_entries;

/* What the running thread sees. */
static struct {
    Aim aim;
    ULong stamp;   /* marks the regions in the aim */
    Bool enclosed; /* by its own or its ancestors' regions, not merely by some thread's */
    Bool filtered; /* the same, by one that is left out */
    Bool warming;  /* the same, by a warm-up */
} view;

static void aim_at(const Frame *frame)
{
    if (!view.aim.owner)
        view.aim.owner = frame->owner;
    if (frame->state == FRAME_COUNTING && frame->region->stamp != view.stamp) {
        frame->region->stamp = view.stamp;
        regions_add(&view.aim.regions, frame->region);
    }
}

/* Adds a thread's regions to the view. Returns False if it stopped at a boundary. */
static Bool look_through(const Thread *thread, Bool own)
{
    for (size_t at = thread->depth; at > 0; at = thread->frames[at - 1].below) {
        const Frame *frame = &thread->frames[at - 1];
        if (own && (frame->pauses > 0 || frame->state == FRAME_BETWEEN))
            return False;
        if (frame->state == FRAME_WARMING) {
            view.aim.warm_up = &frame->bench->warm_up;
            aim_at(frame);
            return False;
        }
        if (frame->state == FRAME_COUNTING)
            aim_at(frame);
        view.filtered |= frame->state == FRAME_FILTERED;
    }
    return !own || thread->pauses == 0;
}

static void take_aim(ThreadId tid, Bool always_settle)
{
    const Thread *thread = thread_of[tid];
    running = tid;
    view.stamp++;
    view.aim.regions.count = 0;
    view.aim.owner = NULL;
    view.aim.warm_up = NULL;
    view.filtered = False;

    Bool open = look_through(thread, True);
    for (const Thread *other = thread->parent; open && other; other = other->parent)
        open = look_through(other, False);
    Bool filtered = view.filtered;
    view.enclosed = view.aim.owner != NULL;
    view.warming = view.aim.warm_up != NULL;
    for (const Thread *other = threads; open && thread->depth == 0 && other; other = other->next)
        look_through(other, False);
    view.filtered = filtered;
    meter_turn(tid, &view.aim, always_settle);
}

/* Deep recursion into one region must not lengthen every later look. */
static void link(Thread *thread, size_t index)
{
    const Frame *under = index > 0 ? &thread->frames[index - 1] : NULL;
    Bool idle = under && under->repeats && under->pauses == 0 && !under->bench;
    thread->frames[index].below = idle ? under->below : (UInt)index;
}

static Bool is_measured(const Frame *frame)
{
    return frame->state != FRAME_UNMEASURED && frame->state != FRAME_FILTERED;
}

static Frame *push(Thread *thread, Frame frame)
{
    POOL_RESERVE(&tool_pool, thread->frames, thread->capacity, thread->depth + 1);
    thread->frames[thread->depth] = frame;
    link(thread, thread->depth);
    if (is_measured(&frame)) {
        measured_frames++;
        frame.region->times_open++;
    }
    return &thread->frames[thread->depth++];
}

static void remove_frame(Thread *thread, Frame *frame)
{
    size_t index = (size_t)(frame - thread->frames);
    *(index > 0 ? &frame[-1].pauses : &thread->pauses) += frame->pauses;
    if (is_measured(frame)) {
        measured_frames--;
        frame->region->times_open--;
    }
    for (thread->depth--; index < thread->depth; index++) {
        thread->frames[index] = thread->frames[index + 1];
        thread->frames[index].repeats = False;
        link(thread, index);
    }
}

Bool scope_is_unmeasured(void)
{
    return view.warming || (view.filtered && !view.enclosed);
}

Bool scope_any_measured(void)
{
    return measured_frames > 0;
}

static FrameState first_state(const Region *region, Opener opener)
{
    if (!region || view.warming)
        return FRAME_UNMEASURED;
    if (!view.enclosed && (view.filtered || !region_selected(region)))
        return FRAME_FILTERED;
    return opener == OPENED_BY_BENCH ? FRAME_BETWEEN : FRAME_COUNTING;
}

static Bool adds_nothing(const Thread *thread, const Frame *frame)
{
    if (thread->depth == 0)
        return False;
    const Frame *top = &thread->frames[thread->depth - 1];
    if (frame->state != FRAME_COUNTING)
        return top->state == frame->state && top->pauses == 0;
    for (size_t at = thread->depth; at > 0 && frame->region->stamp == view.stamp;) {
        const Frame *under = &thread->frames[at - 1];
        if (under->pauses > 0 || (under->bench && under->state != FRAME_COUNTING))
            break;
        if (under->region == frame->region && under->state == FRAME_COUNTING)
            return True;
        at = under->below;
    }
    return False;
}

/* Unwinding is slow, so a region opened at the same place as last time keeps that stack. */
static ExeContext *stack_of_opening(ThreadId tid, Region *region, Addr place)
{
    if (!region)
        return NULL;
    if (region->opened_at != place) {
        region->opened_at = place;
        region->opened_stack = VG_(record_ExeContext)(tid, 0);
    }
    return region->opened_stack;
}

static void announce(ThreadId tid, const Frame *frame)
{
    Region *region = frame->region;
    region_list(region);
    if (region->first_entry == 0)
        region->first_entry = outermost_entries;
    region->was_outermost |= frame->outermost;
    if (frame->state == FRAME_COUNTING)
        region->calls++;
    if (region->times_open == 1)
        region->costs.heap_level = 0;
    EXTENSIONS_CALL(region_entered, tid, region, frame->outermost);
}

Frame *scope_open(ThreadId tid, Region *region, Opener opener, Addr place)
{
    Thread *thread = thread_of[tid];
    if (thread->depth >= MAX_DEPTH)
        return NULL;
    Frame opened = {
        .region = region,
        .owner = view.enclosed ? meter_aim()->owner : region,
        .bench = opener == OPENED_BY_BENCH ? pool_take(&tool_pool, sizeof(Bench)) : NULL,
        .opened_stack = opener > OPENED_BY_BENCH ? NULL : stack_of_opening(tid, region, place),
        .opened_at = place,
        .opener = opener,
        .state = first_state(region, opener),
        .outermost = !view.enclosed,
    };
    outermost_entries += opened.outermost;
    if (is_measured(&opened))
        recorder_need_trace();
    opened.repeats = adds_nothing(thread, &opened);
    Frame *frame = push(thread, opened);
    take_aim(tid, False);
    if (frame->state == FRAME_COUNTING)
        announce(tid, frame);
    return frame;
}

void scope_set_state(ThreadId tid, Frame *frame, FrameState state)
{
    frame->state = state;
    take_aim(tid, True);
    if (state != FRAME_BETWEEN)
        announce(tid, frame);
}

void scope_close(ThreadId tid, Frame *frame)
{
    Bench *bench = frame->bench;
    remove_frame(thread_of[tid], frame);
    take_aim(tid, False);
    pool_give(&tool_pool, bench, sizeof *bench);
}

Frame *scope_innermost(ThreadId tid, UInt openers)
{
    const Thread *thread = thread_of[tid];
    for (size_t at = thread->depth; at > 0; at--)
        if (openers & 1u << thread->frames[at - 1].opener)
            return &thread->frames[at - 1];
    return NULL;
}

void scope_pause(ThreadId tid)
{
    Thread *thread = thread_of[tid];
    ++*(thread->depth > 0 ? &thread->frames[thread->depth - 1].pauses : &thread->pauses);
    take_aim(tid, False);
}

Bool scope_resume(ThreadId tid)
{
    Thread *thread = thread_of[tid];
    size_t at = thread->depth;
    while (at > 0 && thread->frames[at - 1].pauses == 0)
        at = thread->frames[at - 1].below;
    UInt *pauses = at > 0 ? &thread->frames[at - 1].pauses : &thread->pauses;
    if (*pauses == 0)
        return False;
    --*pauses;
    take_aim(tid, False);
    return True;
}

static Thread *new_thread(ThreadId tid, Thread *parent)
{
    Thread *thread = pool_take(&tool_pool, sizeof *thread);
    *thread = (Thread){.parent = parent, .next = threads, .tid = tid};
    return threads = thread;
}

void scope_thread_created(ThreadId parent, ThreadId child)
{
    if (!thread_of)
        thread_of = pool_take(&tool_pool, VG_N_THREADS * sizeof(Thread *));
    thread_of[child] =
        new_thread(child, parent == VG_INVALID_THREADID ? inheritance : thread_of[parent]);
}

void scope_thread_runs(ThreadId tid)
{
    if (tid != running)
        take_aim(tid, False);
}

static void report_open(ThreadId tid, const Frame *frame)
{
    if (frame->inherited || frame->opener > OPENED_BY_BENCH || !frame->region)
        return;
    HChar *place = describe_place(frame->opened_at);
    problem_error(tid, frame->opened_stack, "open-region", frame->region->name,
                  "region \"%s\" is still open at exit (opened at %s); %s", frame->region->name,
                  place,
                  frame->bench ? "let the BENCH body run to its end" : "add BENCHGRIND_STOP()");
    VG_(free)(place);
}

void scope_thread_ends(ThreadId tid)
{
    Thread *thread = thread_of[tid];
    if (!thread)
        return;
    if (thread->depth > 0)
        meter_settle();
    for (size_t at = 0; at < thread->depth; at++)
        report_open(tid, &thread->frames[at]);
    while (thread->depth > 0)
        remove_frame(thread, &thread->frames[thread->depth - 1]);
    for (Thread **link_to = &threads; *link_to;) {
        if ((*link_to)->parent == thread)
            (*link_to)->parent = thread->parent;
        if (*link_to == thread)
            *link_to = thread->next;
        else
            link_to = &(*link_to)->next;
    }
    pool_give(&tool_pool, thread->frames, thread->capacity * sizeof(Frame));
    pool_give(&tool_pool, thread, sizeof *thread);
    thread_of[tid] = NULL;
    running = VG_INVALID_THREADID;
}

void scope_process_ends(void)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)
        scope_thread_ends(tid);
}

void scope_forked(ThreadId tid)
{
    for (Thread *thread = threads; thread; thread = thread->next) {
        for (size_t at = 0; at < thread->depth; at++)
            thread->frames[at].inherited = True;
        if (thread->tid != tid) {
            thread_of[thread->tid] = NULL;
            thread->tid = VG_INVALID_THREADID;
        }
    }
    take_aim(tid, False);
}

void scope_inherit(Region *region)
{
    if (!inheritance)
        inheritance = new_thread(VG_INVALID_THREADID, NULL);
    push(inheritance, (Frame){
                          .region = region,
                          .owner = inheritance->depth > 0 ? inheritance->frames->owner : region,
                          .state = region ? FRAME_COUNTING : FRAME_FILTERED,
                          .inherited = True,
                      });
    if (region) {
        region->was_outermost |= inheritance->depth == 1;
        region_list(region);
    }
}
