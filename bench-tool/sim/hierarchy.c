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

static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss)
{
    *miss = false;
    return cache_set(&cache, line)[0] == line + 1;
}

static inline void sift(Recent *recent, const Filter *filter, const Chunk *chunk, Marks kept[2])
{
    sift_from(0, recent, filter, chunk, kept);
}

size_t hierarchy_run(Hierarchy *caches, Recent *recent, Pool *pool, const Chunk *chunk,
                     Miss misses[CHUNK_ENTRIES])
{
    return run_passes(caches, recent, pool, chunk, misses);
}
