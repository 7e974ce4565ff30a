/* Adds results up: the processes of a run, or its shards. */
#ifndef BG_CLI_SUM_H
#define BG_CLI_SUM_H

#include "cli/result/result.h"

typedef struct Sum Sum;

Sum *sum_start(void);

/* The first result gives the command and the setup. A result may be freed once it is added. */
void sum_add(Sum *sum, const Result *result);

/* Frees the sum, and returns its document, or NULL if nothing was added. */
json_t *sum_finish(Sum *sum);

/* Orders two `process` paths by time: a process, its children, then what it executed. */
int process_order(const json_t *a, const json_t *b);

/* Orders a shard's regions by their `process`, their `entry`, and their `rank` in the shard. */
int entry_order(const json_t *a, const json_t *b);

#endif
