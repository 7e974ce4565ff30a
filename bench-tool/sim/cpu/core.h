/* The processor model: an out-of-order core, timed a block at a time.
 *
 * Blocks are dispatched in order, no faster than the width allows and no further ahead of
 * retirement than the window. Within that, each value is ready as soon as its inputs are. A block
 * retires when all its values are ready, and what retirement waited for is what the cycles are
 * booked to. docs/processor-model.md has the whole picture. */
#ifndef BG_SIM_CPU_CORE_H
#define BG_SIM_CPU_CORE_H

#include "sim/cpu/block.h"
#include "sim/cpu/memory.h"
#include "sim/cpu/tally.h"

/* What an outermost region has for itself. It starts small, and grows with what it learns. */
typedef struct {
    Memory memory;
    Predictor predictor;
    uint64_t stamp; /* changes when the predictor's branches move */
    uint32_t fractions[PART_COUNT];
    uint32_t heap_pages; /* fresh pages of the heap that it touched */
    bool grew_heap;
} Learned;

typedef struct {
    uint64_t address, size;
    Ticks ready;
} StoreInFlight;

/* The window is followed in strides of instructions, not one by one. */
enum { STORES_IN_FLIGHT = 256, WINDOW_STRIDE = 16, WINDOW_MARKS = 64 };

/* The last block that ran. Where its branch went shows only in the next one. */
typedef struct {
    const Block *block; /* NULL if there is nothing to settle */
    Branch *branch;
    Origin origin;
    Ticks waited; /* for its values: the cost of a misprediction, if it turns out to be one */
} Unsettled;

/* All regions share one pipeline, which is emptied between them. Zeroed, it is ready for
 * core_restart(). Its times only ever grow. */
typedef struct {
    Tally tally;
    Learned *learned;
    uint64_t stamps;

    Ticks dispatch, retire;
    Ticks last_taken; /* when the front end last followed a branch */
    Ticks divider;    /* when it is next free */
    uint64_t micro_ops, micro_ops_at_string;
    Unsettled last;
    Traffic traffic;
    Ticks retired_by[WINDOW_MARKS];
    Ticks ready[SLOTS];
    StoreInFlight stores[STORES_IN_FLIGHT];
} Core;

/* Empties the pipeline, and runs what follows with this machine's caches and predictors. */
void core_restart(Core *core, Simulator *simulator, Machine *machine);

/* Times a chunk. `real` holds its entries as they were before the layout pin. */
void core_run(Core *core, const Chunk *chunk, const Entry *real);

/* Settles the last branch now: the program goes on at `address`. */
void core_settle(Core *core, uint64_t address);

/* Time passes with the pipeline empty, as in the kernel. */
void core_pause(Core *core, Origin origin, Metric part, Ticks time);

#endif
