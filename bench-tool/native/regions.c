/* Opens, pauses, charges and closes one thread's regions. */
#include "native/regions.h"

#include "native/clock.h"
#include "native/pages.h"
#include "native/patch.h"
#include "native/tally.h"
#include "native/usage.h"

/* A body with this many passes in a batch is so short that counting its OPS would show. */
enum { TINY_BODY_PASSES = 500 };

static Frame *innermost(Regions *regions)
{
    return &regions->frames[regions->depth];
}

static unsigned innermost_charged(const Regions *regions)
{
    const Frame *top = &regions->frames[regions->depth];
    return top->bench || (top->tally && !top->repeated) ? regions->depth : top->outer;
}

bool regions_are_counting(const Regions *regions)
{
    unsigned first = innermost_charged(regions);
    return first > regions->paused && !regions->frames[first].inherited;
}

void regions_charge(Regions *regions, const Reading *stretch)
{
    for (unsigned i = innermost_charged(regions); i > regions->paused;) {
        Frame *frame = &regions->frames[i];
        if (frame->bench) {
            /* The regions around it get one pass, when it ends. */
            reading_add(&frame->bench->running.cost, stretch, 1);
            return;
        }
        reading_add(&frame->spent.cost, stretch, 1);
        i = frame->outer;
    }
}

void regions_add_ops(Regions *regions, double ops)
{
    Frame *frame = innermost(regions);
    (frame->bench ? &frame->bench->running : &frame->spent)->ops += ops;
}

static void add_pauses(Regions *regions, unsigned count)
{
    Frame *frame = innermost(regions);
    if (frame->pauses == 0)
        frame->outer_pause = regions->paused;
    frame->pauses += count;
    regions->paused = regions->depth;
}

void regions_pause(Regions *regions)
{
    add_pauses(regions, 1);
}

void regions_resume(Regions *regions)
{
    Frame *frame = &regions->frames[regions->paused];
    if (frame->pauses == 0)
        tally_fault(innermost(regions)->tally, FAULT_STRAY_RESUME);
    else if (--frame->pauses == 0)
        regions->paused = frame->outer_pause;
}

static unsigned drop_pauses(Regions *regions)
{
    Frame *frame = innermost(regions);
    unsigned count = frame->pauses;
    if (count > 0)
        regions->paused = frame->outer_pause;
    frame->pauses = 0;
    return count;
}

static bool is_being_charged(const Regions *regions, const Tally *tally)
{
    for (unsigned i = innermost_charged(regions); i > regions->paused; i = regions->frames[i].outer)
        if (regions->frames[i].tally == tally && !regions->frames[i].inherited)
            return true;
    return false;
}

static double weight_inside(const Frame *frame)
{
    if (!frame->bench)
        return frame->weight;
    return frame->bench->recording ? frame->weight / (double)frame->bench->passes : 0;
}

static Frame *open_frame(Regions *regions, const char *name)
{
    patch_mute_ops(false);
    if (regions->depth == MAX_DEPTH) {
        tally_fault(NULL, FAULT_TOO_MANY);
        regions->overflow++;
        return NULL;
    }
    Frame *parent = innermost(regions);
    bool outermost = regions->depth == 0;
    Tally *tally = outermost || parent->tally ? tally_find(name, outermost) : NULL;
    if (tally)
        tally->open++;
    parent->has_inner_regions = true;
    parent[1] = (Frame){.tally = tally,
                        .repeated = is_being_charged(regions, tally),
                        .outer = innermost_charged(regions),
                        .foreign_benches = session->benches - regions->benches,
                        .weight = outermost ? 1 : weight_inside(parent)};
    return &regions->frames[++regions->depth];
}

static void commit(const Regions *regions, const Frame *frame)
{
    Tally *tally = frame->tally;
    if (!frame->is_bench && frame->foreign_benches != session->benches - regions->benches)
        tally_fault(tally, FAULT_SPANS_BENCH);
    session_lock();
    tally->calls += frame->weight;
    tally->ops += frame->weight * frame->spent.ops;
    if (!frame->repeated)
        reading_add(&tally->cost, &frame->spent.cost, frame->weight);
    session_unlock();
    tally->open--;
}

static void pop_frame(Regions *regions)
{
    unsigned pauses = drop_pauses(regions);
    regions->depth--;
    if (pauses > 0)
        add_pauses(regions, pauses);
}

static void close_frame(Regions *regions)
{
    const Frame *frame = innermost(regions);
    if (frame->tally && !frame->inherited)
        commit(regions, frame);
    pop_frame(regions);
}

void regions_start(Regions *regions, const char *name)
{
    open_frame(regions, name);
}

void regions_stop(Regions *regions)
{
    if (regions->overflow > 0)
        regions->overflow--;
    else if (regions->depth == 0 || innermost(regions)->is_bench)
        tally_fault(innermost(regions)->tally, FAULT_STRAY_STOP);
    else
        close_frame(regions);
}

void regions_begin_bench(Regions *regions, const char *name, bool looks_empty)
{
    Frame *frame = open_frame(regions, name);
    if (!frame)
        return;
    frame->is_bench = true;
    if (!frame->tally)
        return;
    frame->bench = pages_map(NULL, sizeof(Bench));
    if (!frame->bench) {
        tally_fault(NULL, FAULT_TOO_MANY);
        return;
    }
    session_lock();
    frame->tally->looks_empty |= looks_empty;
    frame->bench->budget_ns = BENCH_BUDGET_NS - frame->tally->spent_ns;
    session_unlock();
    frame->bench->precision = session->precision;
    session->benches++;
    regions->benches++;
}

/* Regions that the body left open are dropped, and so stay open in their tallies: an error. */
static Frame *unwind_to_bench(Regions *regions)
{
    while (regions->depth > 0 && !innermost(regions)->is_bench)
        pop_frame(regions);
    return innermost(regions);
}

uint64_t regions_next_batch(Regions *regions)
{
    if (regions->overflow > 0)
        return 0;
    Frame *frame = unwind_to_bench(regions);
    Bench *bench = frame->bench;
    if (!bench || frame->inherited)
        return 0;
    /* A pause ends with its pass, and only a marker can tell where that is. */
    bench->one_by_one |= drop_pauses(regions) > 0;
    if (frame->ops_muted)
        bench->running.ops = bench->ops_each * (double)bench->passes;
    uint64_t passes = bench_next(bench, clock_ns(CLOCK_MONOTONIC));
    frame->ops_muted = passes >= TINY_BODY_PASSES && bench->ops_each > 0 &&
                       !frame->has_inner_regions && !usage_has_threads();
    patch_mute_ops(frame->ops_muted);
    return passes;
}

static void finish_bench(Frame *frame)
{
    const Bench *bench = frame->bench;
    if (bench->passes > 0) {
        tally_fault(frame->tally, FAULT_LEFT_BENCH);
        return;
    }
    double passes = bench_result(bench, &frame->spent);
    session_lock();
    frame->tally->passes += passes;
    frame->tally->spent_ns += (double)(clock_ns(CLOCK_MONOTONIC) - bench->began_ns);
    session_unlock();
}

void regions_end_bench(Regions *regions)
{
    if (regions->overflow > 0) {
        regions->overflow--;
        return;
    }
    patch_mute_ops(false);
    Frame *frame = unwind_to_bench(regions);
    if (!frame->is_bench)
        return;
    if (frame->bench && !frame->inherited)
        finish_bench(frame);
    if (frame->bench)
        munmap(frame->bench, sizeof(Bench));
    drop_pauses(regions);
    close_frame(regions);
    regions_charge(regions, &frame->spent.cost);
}

void regions_after_fork(Regions *regions)
{
    for (unsigned i = 1; i <= regions->depth; i++)
        regions->frames[i].inherited = true;
}
