/* Decides how often a BENCH body runs, and what one pass of it costs. Passes run in batches, with
 * no marker between them; batches grow until they are long enough to time, and then repeat. */
#ifndef BG_NATIVE_BENCH_H
#define BG_NATIVE_BENCH_H

#include "native/reading.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BATCHES = 64 };

/* What a name may spend on repetition in one run of the program. */
#define BENCH_BUDGET_NS 25e6

typedef struct {
    Reading cost;
    double ops;
} Batch;

/* Start it zeroed, with the first two set. */
typedef struct {
    double budget_ns, precision;
    bool one_by_one; /* every pass needs a marker after it */

    uint64_t passes; /* in the running batch; 0 before the warm-up and after the end */
    Batch running;
    bool recording; /* the running batch is the one that regions inside the body count in */
    bool recorded, warmed_up;
    double ops_each; /* the operations of a pass, or -1 if they vary */
    int64_t began_ns, batch_began_ns;
    uint64_t batch_size;
    unsigned batch_count;
    Batch batches[MAX_BATCHES]; /* by wall time */
} Bench;

/* Ends the running batch, and returns the passes of the next: 0 when it is done. */
uint64_t bench_next(Bench *bench, int64_t now_ns);

/* One pass of a bench that is done. Returns the number of passes that were timed for it. */
double bench_result(const Bench *bench, Batch *pass);

#endif
