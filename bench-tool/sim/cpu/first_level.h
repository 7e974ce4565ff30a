/* A first-level cache, least recently used, that knows when each line arrives. A hit costs one
 * comparison. Like sim/cache.h, it starts with one set and doubles them instead of evicting. */
#ifndef BG_SIM_CPU_FIRST_LEVEL_H
#define BG_SIM_CPU_FIRST_LEVEL_H

#include "sim/cpu/parameters.h"
#include "sim/pool.h"

#include <stdbool.h>

typedef struct {
    uint64_t tag; /* the line's number plus 1, or 0 when empty */
    Ticks arrival;
    uint64_t last_use;
} Line;

typedef struct {
    Line *lines;     /* by set */
    uint16_t *hints; /* by the low bits of a line's number: where in `lines` it last was */
    uint32_t set_mask, hint_mask;
    uint64_t uses;
} FirstLevel;

void first_level_init(FirstLevel *cache, Pool *pool);

/* Touches a line, or returns NULL if it is not where it last was. */
static inline Line *first_level_guess(FirstLevel *cache, uint64_t number)
{
    Line *line = &cache->lines[cache->hints[number & cache->hint_mask]];
    if (__builtin_expect(line->tag != number + 1, 0))
        return NULL;
    line->last_use = ++cache->uses;
    return line;
}

/* Touches a line, bringing it in if need be. */
Line *first_level_touch(FirstLevel *cache, Pool *pool, uint64_t number, bool *missed);

#endif
