/* Limits: [REGION-GLOB:]METRIC=BOUND. */
#ifndef BG_CLI_LIMIT_H
#define BG_CLI_LIMIT_H

#include "cli/result/result.h"

typedef enum { LIMIT_PERCENT, LIMIT_UNITS, LIMIT_CEILING, LIMIT_OFF } LimitKind;

/* Percentages are kept exactly, in millionths. */
enum { PERCENT_SCALE = 1000000 };

typedef struct {
    char *glob;         /* NULL for every region */
    Metric metric;      /* METRIC_COUNT for a figure */
    const char *figure; /* of native results: "wall_ns" or "cpu_ns"; else NULL */
    LimitKind kind;
    uint64_t amount;
    char *text;  /* as typed */
    char *bound; /* such as "1%", "+100" or "0" */
} Limit;

typedef struct {
    Limit *items;
    size_t count;
} Limits;

/* Parses a limit and appends it. Returns NULL, or a new string that says what is wrong. */
char *limits_add(Limits *limits, const char *text);
void limits_free(Limits *limits);

/* Whether a limit's glob takes in a region, or the total, of this name. */
bool limit_names(const Limit *limit, const char *name);

/* Whether its glob, or that of any of them, is "total" or TOTAL_NAME. */
bool limit_names_total(const Limit *limit);
bool limits_name_total(const Limits *limits);

bool limit_is_broken(const Limit *limit, uint64_t before, uint64_t after);

#endif
