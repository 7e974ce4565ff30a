/* The portable cache. */
#include "sim/cache.h"

static size_t tag_bytes(const Cache *cache)
{
    return ((size_t)cache->set_mask + 1) * cache->ways * sizeof(uint64_t);
}

void cache_init(Cache *cache, Pool *pool, Geometry geometry)
{
    *cache = (Cache){
        .full_set_mask = geometry.size / (geometry.ways * geometry.line) - 1,
        .ways = geometry.ways,
        .line_bits = (uint32_t)__builtin_ctz(geometry.line),
    };
    cache->tags = pool_take(pool, tag_bytes(cache));
}

void cache_release(Cache *cache, Pool *pool)
{
    pool_give(pool, cache->tags, tag_bytes(cache));
    cache->tags = NULL;
}

void cache_empty(Cache *cache)
{
    __builtin_memset(cache->tags, 0, tag_bytes(cache));
}

/* Deals each set's lines, in their order, into the two sets that replace it. */
static void double_sets(Cache *cache, Pool *pool)
{
    Cache old = *cache;
    uint64_t old_sets = (uint64_t)old.set_mask + 1;
    cache->set_mask = 2 * old.set_mask + 1;
    cache->tags = pool_take(pool, tag_bytes(cache));
    for (uint64_t set = 0; set < old_sets; set++) {
        const uint64_t *from = cache_set(&old, set);
        uint64_t *to[2] = {cache_set(cache, set), cache_set(cache, set + old_sets)};
        for (uint32_t way = 0; way < old.ways && from[way]; way++)
            *to[((from[way] - 1) & old_sets) != 0]++ = from[way];
    }
    cache_release(&old, pool);
}

bool cache_touch(Cache *cache, Pool *pool, uint64_t line)
{
    const uint64_t tag = line + 1;
    for (;;) {
        uint64_t *set = cache_set(cache, line);
        uint32_t way = 0;
        while (way + 1 < cache->ways && set[way] != tag && set[way] != 0)
            way++;
        bool miss = set[way] != tag;
        if (miss && set[way] != 0 && cache->set_mask != cache->full_set_mask) {
            double_sets(cache, pool);
            continue;
        }
        /* A swap, so that the compiler does not make a call to memmove of it. */
        uint64_t carried = tag;
        for (uint32_t at = 0; at <= way; at++) {
            uint64_t displaced = set[at];
            set[at] = carried;
            carried = displaced;
        }
        return miss;
    }
}
