/* Takes the trace through every model, and books what they find. */
#ifndef BG_SIM_SIMULATOR_H
#define BG_SIM_SIMULATOR_H

#include "sim/call_tree.h"
#include "sim/hierarchy.h"
#include "sim/layout.h"

/* The simulated state that an outermost region has for itself. Zeroed, it is cold. */
typedef struct {
    Hierarchy caches;
    Places places;
    void *processor; /* belongs to the Processor */
} Machine;

typedef struct Simulator Simulator;

/* A model of time, run on each chunk after the caches. `real` holds the chunk's entries as they
 * were before the layout pin. It adds its metrics with simulator_book(). */
typedef void Processor(Simulator *simulator, Machine *machine, const Chunk *chunk,
                       const Entry *real);

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the cores off one line
struct Simulator {
    /* Set by the caller before simulator_init(). What is NULL is left out. */
    Pool *pool;
    const Program *program;
    Geometries geometries;
    HierarchyRun *run_caches;
    Layout *layout;
    CallTree *call_tree;
    Processor *processor;
    bool counts_allocations;

    /* From here on it is written as it runs, perhaps on another core than reads the above. */
    _Alignas(64)
        Ledger by_centre; /* what the models found; the segments' own work is counted elsewhere */
    Ledger by_node;       /* everything, with a call tree */

    Machine *machine;
    size_t entries_on_machine; /* since it was selected */
    Resident resident;
    uint64_t operand;
    Entry placed[CHUNK_ENTRIES];
    Miss misses[CHUNK_ENTRIES];
    uint32_t node_of_entry[CHUNK_ENTRIES + NODES_AT_ONCE];
};

void simulator_init(Simulator *simulator);

/* Selects the machine that runs what follows. With NULL, only the notes are followed. */
void simulator_select(Simulator *simulator, Machine *machine);

/* Runs whole segments and the notes between them. */
void simulator_run(Simulator *simulator, const Entry *entries, size_t count);

/* Or in two stages, which may work on different stretches of the trace at once, each in order. The
 * first rewrites the entries where they lie, and takes memory only from the layout's own pool. */
static inline bool simulator_has_stages(const Simulator *simulator)
{
    return simulator->layout && !simulator->processor;
}

void simulator_place(Simulator *simulator, Entry *entries, size_t count);
void simulator_run_placed(Simulator *simulator, const Entry *entries, size_t count);

/* Adds to a counted metric on behalf of the entry at `position` in the chunk being run. */
static inline void simulator_book(Simulator *simulator, size_t position, Centre centre,
                                  Metric metric, uint64_t amount)
{
    ledger_row(&simulator->by_centre, centre)[metric] += amount;
    if (simulator->call_tree)
        ledger_row(&simulator->by_node, simulator->node_of_entry[position])[metric] += amount;
}

#endif
