/* Writes JSON to a file, and remembers the first write that fails. `key` is NULL in an array. */
#ifndef BG_TOOL_OUTPUT_JSON_H
#define BG_TOOL_OUTPUT_JSON_H

#include "tool/core.h"

typedef enum { JSON_LINES, JSON_INLINE } JsonStyle;

typedef struct Json {
    Int fd;
    Int error; /* an errno, or 0 */
    UInt depth;
    Bool empty; /* the innermost container has no member yet */
    struct {
        HChar closer;
        JsonStyle style;
    } open[16];
    UInt used;
    HChar buffer[1 << 16];
} Json;

void json_begin(Json *json, Int fd);

/* Returns the first error, or 0. */
Int json_finish(Json *json);

void json_object(Json *json, const HChar *key, JsonStyle style);
void json_array(Json *json, const HChar *key, JsonStyle style);
void json_close(Json *json);

/* Any bytes; docs/result-format.md says how they are kept. */
void json_string(Json *json, const HChar *key, const HChar *text);
void json_number(Json *json, const HChar *key, ULong number);
void json_boolean(Json *json, const HChar *key, Bool value);

#endif
