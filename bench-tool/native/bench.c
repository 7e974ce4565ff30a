/* The plan of a BENCH statement's batches. It reads no clock itself. */
#include "native/bench.h"

enum { MIN_BATCHES = 8, MAX_GROWTH = 16 };

/* Long enough to dwarf a marker, and short enough that most batches meet no interrupt. */
#define LONGEST_BATCH_NS 250e3
#define SHORTEST_BATCH_NS 20e3

static double batch_target_ns(const Bench *bench)
{
    double share = bench->budget_ns / MIN_BATCHES;
    return share > LONGEST_BATCH_NS    ? LONGEST_BATCH_NS
           : share < SHORTEST_BATCH_NS ? SHORTEST_BATCH_NS
                                       : share;
}

static double wall_of(const Batch *batch)
{
    return batch->cost.values[READING_WALL];
}

static void keep_batch(Bench *bench)
{
    unsigned at = bench->batch_count++;
    for (; at > 0 && wall_of(&bench->batches[at - 1]) > wall_of(&bench->running); at--)
        bench->batches[at] = bench->batches[at - 1];
    bench->batches[at] = bench->running;
}

/* A median's 95% interval reaches about 1.8 interquartile ranges over the root of the count. */
static bool is_precise(const Bench *bench)
{
    unsigned count = bench->batch_count;
    if (count + 1 < MIN_BATCHES)
        return false;
    const Batch *batches = bench->batches;
    double reach = 1.8 * (wall_of(&batches[count - 1 - count / 4]) - wall_of(&batches[count / 4]));
    double allowed = bench->precision * wall_of(&batches[count / 2]);
    return reach * reach <= allowed * allowed * count;
}

static void note_ops(Bench *bench)
{
    double each = bench->running.ops / (double)bench->passes;
    bench->ops_each = !bench->warmed_up || each == bench->ops_each ? each : -1;
}

/* Batches of another size are dropped: they were too short, and they serve as warm-up. */
static void grow(Bench *bench, double took_ns)
{
    double target = batch_target_ns(bench);
    double growth = took_ns * MAX_GROWTH < target ? MAX_GROWTH : target / took_ns;
    bench->batch_size = (uint64_t)((double)bench->batch_size * growth);
    bench->batch_count = 0;
}

/* Returns whether that was the last batch. */
static bool end_batch(Bench *bench, int64_t now_ns)
{
    double took_ns = (double)(now_ns - bench->batch_began_ns);
    note_ops(bench);
    bench->recorded |= bench->recording;
    if (!bench->warmed_up) {
        bench->warmed_up = true;
        bench->began_ns = now_ns;
        bench->recording = took_ns >= BENCH_BUDGET_NS;
        return false;
    }
    if (!bench->one_by_one && 2 * took_ns < batch_target_ns(bench)) {
        grow(bench, took_ns);
        bench->recording = false;
        return false;
    }
    keep_batch(bench);
    bool enough = is_precise(bench) || bench->batch_count + 1 >= MAX_BATCHES ||
                  (double)(now_ns - bench->began_ns) + took_ns >= bench->budget_ns;
    bool last = bench->recording || (bench->recorded && enough);
    bench->recording = enough && !bench->recorded;
    return last;
}

uint64_t bench_next(Bench *bench, int64_t now_ns)
{
    if (bench->passes == 0)
        bench->batch_size = 1;
    else if (end_batch(bench, now_ns))
        return bench->passes = 0;
    bench->running = (Batch){0};
    bench->batch_began_ns = now_ns;
    return bench->passes = bench->batch_size;
}

/* The mean of the middle half, by wall time: as robust as a median, and every figure comes from the
 * same batches. */
double bench_result(const Bench *bench, Batch *pass)
{
    unsigned left_out = (bench->batch_count + 1) / 4;
    double weight = 1 / ((double)bench->batch_size * (bench->batch_count - 2 * left_out));
    *pass = (Batch){0};
    for (unsigned i = left_out; i < bench->batch_count - left_out; i++) {
        reading_add(&pass->cost, &bench->batches[i].cost, weight);
        pass->ops += bench->batches[i].ops * weight;
    }
    return (double)bench->batch_size * bench->batch_count;
}
