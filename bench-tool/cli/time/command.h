/* `benchgrind time`: runs a program natively, again and again, and makes a result of the runs. */
#ifndef BG_CLI_TIME_COMMAND_H
#define BG_CLI_TIME_COMMAND_H

#include "cli/result/result.h"
#include "cli/util/memory.h"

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

typedef struct {
    char *const *command; /* ends with NULL */
    const TimeOptions *options;
    const Strings *filters;
    bool output_to_stderr; /* for the program's standard output */
} TimeRequest;

/* On failure it complains and returns NULL. Misused markers are `errors` in the result. */
Result *time_program(const TimeRequest *request);

#endif
