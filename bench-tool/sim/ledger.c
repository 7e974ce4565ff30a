/* Opens and clears the ledger's rows. */
#include "sim/ledger.h"

uint64_t *ledger_open_row(Ledger *ledger, uint32_t key)
{
    POOL_RESERVE(ledger->pool, ledger->row_of, ledger->key_capacity, (size_t)key + 1);
    POOL_RESERVE(ledger->pool, ledger->rows, ledger->row_capacity, ledger->row_count + 1);
    LedgerRow *row = &ledger->rows[ledger->row_count++];
    *row = (LedgerRow){.key = key};
    ledger->row_of[key] = (uint32_t)ledger->row_count;
    return row->counts;
}

void ledger_clear(Ledger *ledger)
{
    for (size_t i = 0; i < ledger->row_count; i++)
        ledger->row_of[ledger->rows[i].key] = 0;
    ledger->row_count = 0;
}
