/* What a region, or the whole program, has cost so far. */
#ifndef BG_SIM_ACCOUNT_H
#define BG_SIM_ACCOUNT_H

#include "sim/ledger.h"
#include "sim/map.h"

/* The counted metrics that a run has. Accounts store no others. */
typedef struct {
    Metric metrics[COUNTED_METRIC_COUNT];
    size_t count;
} Columns;

/* Rows of columns, by a ledger's keys. A zeroed Account is empty. */
typedef struct {
    Map row_of;
    uint64_t *cells;
    size_t cell_capacity;
} Account;

/* `groups` is a set of MetricGroup. */
Columns columns_of(unsigned groups);

void account_credit(Account *account, Pool *pool, const Columns *columns, const Ledger *ledger);

void account_add(Account *account, Pool *pool, const Columns *columns, const Account *more);

/* Adds every row to `values`, which is indexed by Metric. */
void account_sum(const Account *account, const Columns *columns, uint64_t *values);

/* The row of a slot of `row_of` that has a key. */
static inline const uint64_t *account_row(const Account *account, const Columns *columns,
                                          const MapSlot *slot)
{
    return account->cells + (slot->value - 1) * columns->count;
}

void account_clear(Account *account, Pool *pool);

#endif
