/* Reads options from their three sources. Each function returns NULL, or a new string that says
 * what is wrong, and where. Read the sources from the weakest to the strongest. */
#ifndef BG_CLI_OPTIONS_PARSE_H
#define BG_CLI_OPTIONS_PARSE_H

#include "cli/options/command.h"

#define OPTIONS_FILE ".benchgrindrc"
#define OPTIONS_VARIABLE "BENCHGRIND_OPTS"

/* These two serve every command, so they may hold options that this one does not take. */
char *parse_options_file(Options *options, const Command *command, const char *text, size_t size);
char *parse_options_variable(Options *options, const Command *command, const char *text);

/* The words after the command's name. `options` borrows the program's. */
char *parse_arguments(Options *options, const Command *command, char *const *words);

#endif
