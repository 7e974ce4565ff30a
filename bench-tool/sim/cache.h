/* One set-associative cache: least recently used, write-allocate.
 *
 * It starts with one set, and doubles its sets whenever it would have to evict before it has them
 * all. So it gives the hits and misses of the full cache, in memory that follows what it holds. */
#ifndef BG_SIM_CACHE_H
#define BG_SIM_CACHE_H

#include "sim/pool.h"
#include "sim/settings.h"

typedef struct {
    uint64_t *tags; /* by set, most recent first: a line's number plus 1, or 0 when empty */
    uint32_t set_mask, full_set_mask;
    uint32_t ways, line_bits;
} Cache;

void cache_init(Cache *cache, Pool *pool, Geometry geometry);
void cache_release(Cache *cache, Pool *pool);
void cache_empty(Cache *cache);

/* Touches a line, given by its number. Returns true on a miss. */
bool cache_touch(Cache *cache, Pool *pool, uint64_t line);

static inline uint64_t *cache_set(const Cache *cache, uint64_t line)
{
    return cache->tags + (line & cache->set_mask) * cache->ways;
}

#endif
