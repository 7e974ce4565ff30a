/* `benchgrind time`: runs a program natively, again and again, and makes a result of the runs. */
#ifndef BG_CLI_TIME_COMMAND_H
#define BG_CLI_TIME_COMMAND_H

#include "cli/options/timing.h"
#include "cli/result/result.h"

typedef struct {
    char *const *command; /* ends with NULL */
    const TimeOptions *options;
    const Strings *filters;
    bool output_to_stderr; /* for the program's standard output */
} TimeRequest;

/* On failure it complains and returns NULL. Misused markers are `errors` in the result. */
Result *time_program(const TimeRequest *request);

#endif
