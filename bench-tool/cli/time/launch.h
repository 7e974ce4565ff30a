/* Runs the program once, and measures it as a whole. */
#ifndef BG_CLI_TIME_LAUNCH_H
#define BG_CLI_TIME_LAUNCH_H

#include "cli/run/input.h"
#include "native/events.h"

typedef struct {
    char *const *command;
    const char *library, *session; /* paths; NULL to load nothing into the program */
    const EventList *events;       /* to count for the whole program, or NULL */
    Input *input;
    unsigned number; /* from 1; only the first run's output is shown */
    bool output_to_stderr;
} Launch;

/* Unless the program exits with 0, it complains and returns false. */
bool launch(const Launch *plan, Reading *whole);

#endif
