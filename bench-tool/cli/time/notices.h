/* The errors and warnings of a native result. */
#ifndef BG_CLI_TIME_NOTICES_H
#define BG_CLI_TIME_NOTICES_H

#include "cli/util/memory.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Two JSON arrays. */
typedef struct {
    json_t *errors, *warnings;
} Notices;

/* Appends to either. `region` is a name as results spell it, or NULL. */
void notice_add(json_t *list, const char *kind, const char *region, const char *format, ...)
    PRINTF_LIKE(4);

/* Words a set of the library's faults. */
void notices_add_faults(const Notices *notices, const char *region, uint32_t faults);
bool faults_hold_error(uint32_t faults);

/* Bytes as a JSON string. */
json_t *json_name(const char *bytes);

#endif
