/* A chunk goes through L1, and then its misses through LL. The portable and the vector build both
 * include this file, and define the functions that it and resident_pass.h declare. */
#ifndef BG_SIM_HIERARCHY_PASSES_H
#define BG_SIM_HIERARCHY_PASSES_H

#include "sim/resident_pass.h"

/* As cache_touch(), if it can be done quickly: returns whether it was. */
static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss);

/* `copy` is the cache's description, which the compiler can keep in registers. */
static ALWAYS_INLINE bool touch_bytes(Cache *cache, Cache *copy, Pool *pool, uint64_t address,
                                      unsigned size)
{
    uint64_t line = address >> copy->line_bits, last = (address + size - 1) >> copy->line_bits;
    bool any_miss = false;
    do {
        bool miss = false;
        if (__builtin_expect(!try_touch(*copy, line, &miss), 0)) {
            miss = cache_touch(cache, pool, line);
            *copy = *cache;
        }
        any_miss |= miss;
    } while (__builtin_expect(line++ != last, 0));
    return any_miss;
}

/* For any shape, and for runs too short to borrow the caches. Lists the positions that miss. */
static PASS size_t run_l1(Cache l1[2], Pool *pool, const Chunk *chunk, uint16_t *missed)
{
    size_t count = 0;
    for (size_t at = 0; at < chunk->count; at++) {
        const Entry *entry = &chunk->entries[at];
        Cache *cache = &l1[entry_is_fetch(*entry)];
        uint64_t address = entry_address(*entry), line = address >> cache->line_bits;
        bool crosses = (address + entry_size(*entry) - 1) >> cache->line_bits != line;
        if ((cache_set(cache, line)[0] == line + 1 && !crosses) || entry_is_note(*entry))
            continue;
        Cache copy = *cache;
        if (touch_bytes(cache, &copy, pool, address, crosses ? exact_size(chunk, entry) : 1))
            missed[count++] = (uint16_t)at;
    }
    return count;
}

/* Works out what each miss asks of LL, and sends for those sets before they are needed. */
static PASS size_t describe_misses(const Cache *ll, const Chunk *chunk, const uint16_t *missed,
                                   size_t missed_count, Miss *misses)
{
    const Cache cache = *ll;
    const Chunk own = *chunk;
    Miss *miss = misses;
    for (size_t i = 0; i < missed_count; i++) {
        const Entry *entry = &own.entries[missed[i]];
        const Site *site;
        uint64_t address;
        if (entry_is_fetch(*entry)) {
            site = &own.sites[fetch_site(*entry)];
            if (site->second_half && i > 0 && missed[i - 1] + 1 == missed[i])
                continue;
            address = entry_address(*entry);
            address += own.window_shift[address >> CODE_WINDOW_BITS] - site->lead;
        } else {
            site = &own.sites[entry_site(entry)];
            address = entry_address(*entry);
        }
        *miss++ = (Miss){address, site->centre, missed[i], site->length, site->kind, false};
        const uint64_t *set = cache_set(&cache, address >> cache.line_bits);
        __builtin_prefetch(set);
        __builtin_prefetch(set + cache.ways - 1);
    }
    return (size_t)(miss - misses);
}

/* Each address is loaded a turn ahead, for the reason that resident_pass.h gives. */
static PASS void run_ll(Cache *cache, Pool *pool, Miss *misses, size_t count)
{
    Cache copy = *cache;
    uint64_t next = count > 0 ? misses[0].address : 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t address = next;
        next = misses[i + (i + 1 < count)].address;
        misses[i].missed_ll = touch_bytes(cache, &copy, pool, address, misses[i].size);
    }
}

static inline size_t run_passes(Hierarchy *caches, Resident *resident, Pool *pool,
                                const Chunk *chunk, Miss *misses)
{
    uint16_t missed[CHUNK_ENTRIES + 1];
    size_t count = resident->l1 ? run_resident(resident, chunk, missed)
                                : run_l1(caches->l1, pool, chunk, missed);
    count = describe_misses(&caches->ll, chunk, missed, count, misses);
    run_ll(&caches->ll, pool, misses, count);
    return count;
}

#endif
