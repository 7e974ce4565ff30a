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
    uint64_t *set = cache_set(&cache, line);
    *miss = false;
    if (set[0] == line + 1)
        return true;
    if (cache.ways < 2 || set[1] != line + 1)
        return false;
    set[1] = set[0];
    set[0] = line + 1;
    return true;
}

static inline void find_words(const Entry *entries, size_t count, uint64_t time, uint64_t *words)
{
    for (size_t at = 0; at < count; at++)
        words[at] = word_of(entries[at], time + at);
}

static ALWAYS_INLINE void replace_slot(uint16_t *slots, uint16_t old, uint16_t new)
{
    for (int way = 0; way < RESIDENT_WAYS; way++)
        slots[way] = slots[way] == old ? new : slots[way];
}

size_t hierarchy_run(Hierarchy *caches, Resident *resident, Pool *pool, const Chunk *chunk,
                     Miss misses[CHUNK_ENTRIES])
{
    return run_passes(caches, resident, pool, chunk, misses);
}
