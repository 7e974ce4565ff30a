/* Users' text on its way to a terminal or a result: it stays text, whatever bytes it holds. */
#ifndef BG_CLI_DISPLAY_H
#define BG_CLI_DISPLAY_H

#include "cli/util/memory.h"

#include <stdio.h>

/* Writes text with control characters (C0, C1, line separators, changes of direction) and bytes
 * that are not UTF-8 shown as \xHH. */
void display_print(FILE *out, const char *text);

/* The same as a new string. */
char *display_string(const char *text);

/* How many columns display_print fills. */
size_t display_width(const char *text);

/* Bytes as a name in a result (docs/result-format.md, "Names"), in a new string, and back. */
char *name_encode(const char *bytes);
char *name_decode(const char *name);

/* One line on standard error, "benchgrind: …", made safe as a whole. */
void complain(const char *format, ...) PRINTF_LIKE(1);

#endif
