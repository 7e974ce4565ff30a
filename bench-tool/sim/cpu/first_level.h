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
    uint64_t *tags, *last_uses; /* by set and way; a tag is a line's number plus 1, or 0 */
    uint64_t *shortcuts; /* by the low bits of a tag: that tag times L1_LINES, plus its place */
    uint64_t line_mask, shortcut_mask;
    uint64_t uses;
} FirstLevel;

void first_level_init(FirstLevel *cache, Pool *pool);

unsigned first_level_search(FirstLevel *cache, Pool *pool, uint64_t number);

/* Touches a line, given by its number. `copy` is the caller's copy of the cache, for the compiler
 * to keep in registers; its `uses` must be put back afterwards. */
static inline unsigned first_level_touch(FirstLevel *cache, FirstLevel *copy, Pool *pool,
                                         uint64_t number)
{
    uint64_t place = copy->shortcuts[(number + 1) & copy->shortcut_mask] - (number + 1) * L1_LINES;
    if (__builtin_expect(place < L1_LINES, 1)) {
        copy->last_uses[place & copy->line_mask] = ++copy->uses;
        return (unsigned)place;
    }
    cache->uses = copy->uses;
    place = first_level_search(cache, pool, number);
    *copy = *cache;
    return (unsigned)place;
}

#endif
