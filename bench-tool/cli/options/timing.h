/* The options that only `benchgrind time` has. */
#ifndef BG_CLI_OPTIONS_TIMING_H
#define BG_CLI_OPTIONS_TIMING_H

#include "cli/util/memory.h"

#include <stdbool.h>

/* Start it as {0}: 0 stands for each default. */
typedef struct {
    Strings counters;
    unsigned runs;
    double budget;    /* seconds */
    double precision; /* a fraction */
    bool monotonic;
} TimeOptions;

/* Sets "counters", "runs", "budget", "precision" or "clock". Returns NULL, or a new string that
 * says what is wrong with the value. */
char *time_option(TimeOptions *options, const char *name, const char *value);
void time_options_free(TimeOptions *options);

#endif
