/* Searching, filling and growing the first-level cache. A line keeps its way as the sets double. */
#include "sim/cpu/first_level.h"

enum { HINTS_PER_LINE = 4 };

static void allocate(FirstLevel *cache, Pool *pool, uint32_t lines)
{
    cache->lines = pool_take(pool, sizeof(Line) * lines);
    cache->hints = pool_take(pool, sizeof(uint16_t) * HINTS_PER_LINE * lines);
    cache->line_mask = lines - 1;
    cache->hint_mask = HINTS_PER_LINE * lines - 1;
}

void first_level_init(FirstLevel *cache, Pool *pool)
{
    allocate(cache, pool, L1_WAYS);
}

static Line *set_of(const FirstLevel *cache, uint64_t number)
{
    return &cache->lines[number * L1_WAYS & cache->line_mask];
}

/* The line's own way, or else the one that was used least recently. */
static unsigned way_for(const Line *set, uint64_t number)
{
    uint64_t least = UINT64_MAX;
#pragma GCC unroll 8
    for (unsigned way = 0; way < L1_WAYS; way++) {
        uint64_t age = (set[way].last_use + 1) & -(uint64_t)(set[way].tag != number + 1);
        least = earlier(least, age * L1_WAYS + way);
    }
    return least % L1_WAYS;
}

static unsigned remember(FirstLevel *cache, uint64_t number, unsigned way)
{
    return cache->hints[number & cache->hint_mask] = (uint16_t)(number % L1_SETS * L1_WAYS + way);
}

static void double_sets(FirstLevel *cache, Pool *pool)
{
    FirstLevel old = *cache;
    uint32_t count = old.line_mask + 1;
    allocate(cache, pool, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        if (old.lines[i].tag != 0) {
            set_of(cache, old.lines[i].tag - 1)[i % L1_WAYS] = old.lines[i];
            remember(cache, old.lines[i].tag - 1, i % L1_WAYS);
        }
    }
    pool_give(pool, old.lines, sizeof(Line) * count);
    pool_give(pool, old.hints, sizeof(uint16_t) * HINTS_PER_LINE * count);
}

unsigned first_level_search(FirstLevel *cache, Pool *pool, uint64_t number)
{
    for (;; double_sets(cache, pool)) {
        unsigned way = way_for(set_of(cache, number), number);
        Line *line = &set_of(cache, number)[way];
        bool missed = line->tag != number + 1;
        if (cache->line_mask + 1 == L1_LINES || !missed || line->tag == 0) {
            *line = (Line){number + 1, ++cache->uses};
            return remember(cache, number, way) + missed * LINE_MISSED;
        }
    }
}
