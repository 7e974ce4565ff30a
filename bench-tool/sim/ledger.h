/* Costs not yet credited to any region: a row of counted metrics for each key, and a list of the
 * rows in use, so that emptying it takes time only for what has run since. */
#ifndef BG_SIM_LEDGER_H
#define BG_SIM_LEDGER_H

#include "sim/metrics.h"
#include "sim/program.h"

typedef struct {
    uint64_t counts[COUNTED_METRIC_COUNT];
    uint32_t key;
} LedgerRow;

typedef struct {
    Pool *pool;
    uint32_t *row_of; /* by key: 1 + the index of its row, or 0 */
    LedgerRow *rows;
    size_t key_capacity, row_count, row_capacity;
} Ledger;

uint64_t *ledger_open_row(Ledger *ledger, uint32_t key);

/* Indexed by Metric, and valid until the next call. */
static inline uint64_t *ledger_row(Ledger *ledger, uint32_t key)
{
    if (__builtin_expect(key < ledger->key_capacity && ledger->row_of[key] != 0, 1))
        return ledger->rows[ledger->row_of[key] - 1].counts;
    return ledger_open_row(ledger, key);
}

static inline void ledger_add_work(Ledger *ledger, uint32_t key, Work work, uint64_t times)
{
    uint64_t *counts = ledger_row(ledger, key);
    counts[METRIC_INSTRUCTIONS] += times * work.instructions;
    counts[METRIC_DATA_READS] += times * work.reads;
    counts[METRIC_DATA_WRITES] += times * work.writes;
    counts[METRIC_BUS_EVENTS] += times * work.bus_events;
    counts[METRIC_SYSCALLS] += times * work.syscalls;
}

void ledger_clear(Ledger *ledger);

#endif
