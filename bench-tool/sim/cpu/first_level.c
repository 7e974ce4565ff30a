/* Searching, filling and growing the first-level cache. */
#include "sim/cpu/first_level.h"

enum { FULL_SETS = L1_BYTES / L1_WAYS / LINE_BYTES, HINTS_PER_SET = 4 * L1_WAYS };

static void allocate(FirstLevel *cache, Pool *pool, uint32_t sets)
{
    cache->lines = pool_take(pool, sizeof(Line) * L1_WAYS * sets);
    cache->hints = pool_take(pool, sizeof(uint16_t) * HINTS_PER_SET * sets);
    cache->set_mask = sets - 1;
    cache->hint_mask = HINTS_PER_SET * sets - 1;
}

void first_level_init(FirstLevel *cache, Pool *pool)
{
    allocate(cache, pool, 1);
}

/* The line itself, or else the one in its set that was used least recently. */
static Line *search(const FirstLevel *cache, uint64_t number)
{
    Line *set = &cache->lines[(number & cache->set_mask) * L1_WAYS];
    uint64_t least = UINT64_MAX;
#pragma GCC unroll 8
    for (unsigned way = 0; way < L1_WAYS; way++) {
        uint64_t age = (set[way].last_use + 1) & -(uint64_t)(set[way].tag != number + 1);
        least = earlier(least, age * L1_WAYS + way);
    }
    return &set[least % L1_WAYS];
}

static void double_sets(FirstLevel *cache, Pool *pool)
{
    FirstLevel old = *cache;
    uint32_t old_sets = old.set_mask + 1;
    allocate(cache, pool, 2 * old_sets);
    for (const Line *line = old.lines; line < old.lines + L1_WAYS * old_sets; line++)
        if (line->tag != 0)
            *search(cache, line->tag - 1) = *line;
    pool_give(pool, old.lines, sizeof(Line) * L1_WAYS * old_sets);
    pool_give(pool, old.hints, sizeof(uint16_t) * HINTS_PER_SET * old_sets);
}

Line *first_level_touch(FirstLevel *cache, Pool *pool, uint64_t number, bool *missed)
{
    Line *line = search(cache, number);
    *missed = line->tag != number + 1;
    while (cache->set_mask + 1 < FULL_SETS && *missed && line->tag != 0) {
        double_sets(cache, pool);
        line = search(cache, number);
    }
    line->tag = number + 1;
    line->last_use = ++cache->uses;
    cache->hints[number & cache->hint_mask] = (uint16_t)(line - cache->lines);
    return line;
}
