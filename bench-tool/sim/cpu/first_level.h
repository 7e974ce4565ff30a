/* A first-level cache, least recently used, in which a hit costs one comparison. Like sim/cache.h,
 * it starts with one set and doubles them instead of evicting. */
#ifndef BG_SIM_CPU_FIRST_LEVEL_H
#define BG_SIM_CPU_FIRST_LEVEL_H

#include "sim/cpu/parameters.h"
#include "sim/pool.h"

#include <stdbool.h>

enum { L1_LINES = L1_BYTES / LINE_BYTES, L1_SETS = L1_LINES / L1_WAYS };

/* What a touch returns: the line's place in the full cache, and this bit if it was not there. */
enum { LINE_MISSED = L1_LINES };

typedef struct {
    uint64_t tag; /* the line's number plus 1, or 0 when empty */
    uint64_t last_use;
} Line;

typedef struct {
    Line *lines;     /* by set */
    uint16_t *hints; /* by the low bits of a line's number: its place when last touched */
    uint32_t line_mask, hint_mask;
    uint64_t uses;
} FirstLevel;

void first_level_init(FirstLevel *cache, Pool *pool);

unsigned first_level_search(FirstLevel *cache, Pool *pool, uint64_t number);

/* Touches a line, given by its number. */
static inline unsigned first_level_touch(FirstLevel *cache, Pool *pool, uint64_t number)
{
    unsigned place = cache->hints[number & cache->hint_mask];
    Line *line = &cache->lines[place & cache->line_mask];
    if (__builtin_expect(line->tag != number + 1, 0))
        return first_level_search(cache, pool, number);
    line->last_use = ++cache->uses;
    return place;
}

#endif
