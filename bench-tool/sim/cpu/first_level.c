/* Searching, filling and growing the first-level cache. A line keeps its way as the sets double. */
#include "sim/cpu/first_level.h"

enum { SHORTCUTS_PER_LINE = 2, BYTES_PER_LINE = (2 + SHORTCUTS_PER_LINE) * sizeof(uint64_t) };

static void allocate(FirstLevel *cache, Pool *pool, uint64_t lines)
{
    cache->tags = pool_take(pool, BYTES_PER_LINE * lines);
    cache->last_uses = cache->tags + lines;
    cache->shortcuts = cache->last_uses + lines;
    cache->line_mask = lines - 1;
    cache->shortcut_mask = SHORTCUTS_PER_LINE * lines - 1;
}

void first_level_init(FirstLevel *cache, Pool *pool)
{
    allocate(cache, pool, L1_WAYS);
}

/* Where the line is, or else the one in its set that was used least recently. */
static uint64_t index_for(const FirstLevel *cache, uint64_t number)
{
    uint64_t set = number * L1_WAYS & cache->line_mask, least = UINT64_MAX;
#pragma GCC unroll 8
    for (uint64_t way = 0; way < L1_WAYS; way++) {
        uint64_t other = -(uint64_t)(cache->tags[set + way] != number + 1);
        least = earlier(least, ((cache->last_uses[set + way] + 1) & other) * L1_WAYS + way);
    }
    return set + least % L1_WAYS;
}

static void double_sets(FirstLevel *cache, Pool *pool)
{
    FirstLevel old = *cache;
    uint64_t count = old.line_mask + 1;
    allocate(cache, pool, 2 * count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index = i + (old.tags[i] != 0 ? (old.tags[i] - 1) * L1_WAYS & count : 0);
        cache->tags[index] = old.tags[i];
        cache->last_uses[index] = old.last_uses[i];
    }
    pool_give(pool, old.tags, BYTES_PER_LINE * count);
}

unsigned first_level_search(FirstLevel *cache, Pool *pool, uint64_t number, uint64_t time)
{
    uint64_t tag = number + 1, index = index_for(cache, number);
    while (cache->line_mask + 1 < L1_LINES && cache->tags[index] != tag &&
           cache->tags[index] != 0) {
        double_sets(cache, pool);
        index = index_for(cache, number);
    }
    uint64_t evicted = cache->tags[index], place = number % L1_SETS * L1_WAYS + index % L1_WAYS;
    uint64_t *stale = first_level_shortcut(cache, evicted);
    *stale &= -(uint64_t)(*stale / L1_LINES != evicted);
    *first_level_shortcut(cache, tag) = tag * L1_LINES + place;
    cache->tags[index] = tag;
    cache->last_uses[index] = time;
    return (unsigned)place + (evicted != tag) * LINE_MISSED;
}
