/* Turns the model's ticks into whole cycles, and books them to cost centres.
 *
 * Each part carries its fraction forward, so the totals do not depend on --detail. */
#ifndef BG_SIM_CPU_TALLY_H
#define BG_SIM_CPU_TALLY_H

#include "sim/cpu/parameters.h"
#include "sim/simulator.h"

enum { PART_COUNT = LAST_CYCLE_PART + 1 - FIRST_CYCLE_PART };

/* Where in the program a cost arose. `node` is of the call tree, if there is one. */
typedef struct {
    Centre centre;
    uint32_t node;
} Origin;

typedef struct {
    Simulator *simulator;
    uint32_t *fractions; /* by part */
    uint32_t turn;       /* the instruction that gets the next odd cycle of a segment */
} Tally;

static inline Origin tally_origin(const Tally *tally, Centre centre, size_t position)
{
    return (Origin){centre, tally->simulator->node_of_entry[position]};
}

static inline void tally_count(Tally *tally, Origin origin, Metric metric, uint64_t amount)
{
    ledger_row(&tally->simulator->by_centre, origin.centre)[metric] += amount;
    if (tally->simulator->call_tree)
        ledger_row(&tally->simulator->by_node, origin.node)[metric] += amount;
}

static inline uint64_t tally_whole_cycles(Tally *tally, Metric part, Ticks time)
{
    time += tally->fractions[part - FIRST_CYCLE_PART];
    tally->fractions[part - FIRST_CYCLE_PART] = time % TICKS_PER_CYCLE;
    return time / TICKS_PER_CYCLE;
}

static inline void tally_time(Tally *tally, Origin origin, Metric part, Ticks time)
{
    tally_count(tally, origin, part, tally_whole_cycles(tally, part, time));
}

static inline void add_common(uint64_t *row, uint64_t work, uint64_t waiting, uint64_t branches)
{
    row[METRIC_WORK_CYCLES] += work;
    row[METRIC_DEPENDENCY_CYCLES] += waiting;
    row[METRIC_BRANCHES] += branches;
}

/* The three metrics that nearly every block has, at once. */
static inline void tally_common(Tally *tally, Origin origin, Ticks work, Ticks waiting,
                                uint64_t branches)
{
    work = tally_whole_cycles(tally, METRIC_WORK_CYCLES, work);
    waiting = tally_whole_cycles(tally, METRIC_DEPENDENCY_CYCLES, waiting);
    add_common(ledger_row(&tally->simulator->by_centre, origin.centre), work, waiting, branches);
    if (tally->simulator->call_tree)
        add_common(ledger_row(&tally->simulator->by_node, origin.node), work, waiting, branches);
}

/* Shares the time evenly among a segment's instructions. */
static inline void tally_spread(Tally *tally, uint32_t index, uint32_t node, Metric part,
                                Ticks time)
{
    const Segment *segment = &tally->simulator->program->segments[index];
    const Step *steps = &tally->simulator->program->steps[segment->first_step];
    uint64_t cycles = tally_whole_cycles(tally, part, time), count = segment->step_count;
    for (uint64_t i = 0; i < count && i < cycles; i++) {
        Origin origin = {steps[((tally->turn >> 16) + i) % count].centre, node};
        tally_count(tally, origin, part, cycles / count + (i < cycles % count));
    }
    tally->turn = tally->turn * 0x2c9277b5u + 1;
}

#endif
