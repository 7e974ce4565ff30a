/* The cache hierarchy in portable C. */
#include "sim/hierarchy_passes.h"

void hierarchy_init(Hierarchy *caches, Pool *pool, const Geometries *geometries)
{
    cache_init(&caches->l1[0], pool, geometries->d1);
    cache_init(&caches->l1[1], pool, geometries->i1);
    cache_init(&caches->ll, pool, geometries->ll);
}

void hierarchy_release(Hierarchy *caches, Pool *pool)
{
    cache_release(&caches->l1[0], pool);
    cache_release(&caches->l1[1], pool);
    cache_release(&caches->ll, pool);
}

static inline bool touch(Cache *cache, Pool *pool, uint64_t line)
{
    return cache_touch(cache, pool, line);
}

static inline size_t sift(Recent *recent, const Filter *filter, const Chunk *chunk, uint16_t *kept)
{
    return sift_range(recent, filter, chunk->entries, 0, chunk->count, kept, 0);
}

size_t hierarchy_run(Hierarchy *caches, Recent *recent, Pool *pool, const Chunk *chunk,
                     Miss misses[CHUNK_ENTRIES])
{
    return run_passes(caches, recent, pool, chunk, misses);
}
