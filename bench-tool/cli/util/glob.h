/* Patterns for regions' names, as the tool reads them. */
#ifndef BG_CLI_UTIL_GLOB_H
#define BG_CLI_UTIL_GLOB_H

#include <stdbool.h>

/* Only `*` and `?` are special. */
bool glob_matches(const char *glob, const char *name);

#endif
