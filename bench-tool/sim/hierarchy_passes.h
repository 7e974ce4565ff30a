/* A chunk goes through the caches in passes, each of which keeps only what the next needs:
 *
 *   every entry -> not the last line used in its set -> missed L1 -> missed LL
 *
 * The passes select with arithmetic, because a branch on hit or miss is what the host cannot
 * predict. The portable and the vector build both include this file, each after defining
 *
 *   bool touch(Cache *, Pool *, uint64_t line)       as cache_touch()
 *   size_t sift(Recent *, const Filter *, const Chunk *, uint16_t *kept)   as sift_range() */
#ifndef BG_SIM_HIERARCHY_PASSES_H
#define BG_SIM_HIERARCHY_PASSES_H

#include "sim/hierarchy.h"

typedef struct {
    uint32_t line_bits[2];
    uint32_t slot_mask; /* no finer than the sets of either L1 */
} Filter;

static inline bool touch(Cache *cache, Pool *pool, uint64_t line);
static inline size_t sift(Recent *recent, const Filter *filter, const Chunk *chunk, uint16_t *kept);

/* Appends to `kept` the positions of the entries that may change an L1, and returns its length.
 * A note passes for a line that no access has, which at worst lets one more entry through. */
static inline size_t sift_range(Recent *recent, const Filter *filter, const Entry *entries,
                                size_t from, size_t to, uint16_t *kept, size_t count)
{
    for (size_t at = from; at < to; at++) {
        Entry entry = entries[at];
        bool fetch = entry_is_fetch(entry);
        uint64_t *slots = recent->lines + fetch * RECENT_SLOTS;
        uint64_t address = entry & (entry_address_mask(entry) | ENTRY_NOTE_BIT);
        uint64_t line = address >> filter->line_bits[fetch];
        uint64_t last = (address + entry_size(entry) - 1) >> filter->line_bits[fetch];
        kept[count] = (uint16_t)at;
        count += (slots[line & filter->slot_mask] != line) | (last != line);
        slots[line & filter->slot_mask] = line;
        slots[last & filter->slot_mask] = last;
    }
    return count;
}

static inline bool touch_bytes(Cache *cache, Pool *pool, uint64_t address, unsigned size)
{
    uint64_t line = address >> cache->line_bits, last = (address + size - 1) >> cache->line_bits;
    bool miss = touch(cache, pool, line);
    if (__builtin_expect(last != line, 0))
        miss |= touch(cache, pool, last);
    return miss;
}

/* Leaves in `kept` the entries that miss. */
static inline size_t run_l1(Hierarchy *caches, Pool *pool, const Entry *entries, uint16_t *kept,
                            size_t count)
{
    size_t missed = 0;
    for (size_t i = 0; i < count; i++) {
        Entry entry = entries[kept[i]];
        if (__builtin_expect(entry_is_note(entry), 0))
            continue;
        kept[missed] = kept[i];
        missed += touch_bytes(&caches->l1[entry_is_fetch(entry)], pool, entry_address(entry),
                              entry_size(entry));
    }
    return missed;
}

/* Works out what each miss asks of LL, and sends for those sets before they are needed. */
static inline size_t describe_misses(const Cache *ll, const Chunk *chunk, const uint16_t *kept,
                                     size_t count, Miss *misses)
{
    size_t described = 0;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &chunk->entries[kept[i]];
        uint32_t site_index = entry_site(entry);
        const Site *site = &chunk->sites[site_index];
        if (site->second_half && i > 0 && kept[i - 1] + 1 == kept[i])
            continue;
        uint64_t shift = chunk->window_shift[(uint32_t)*entry >> CODE_WINDOW_BITS];
        uint64_t address = entry_address(*entry) + (shift & -(*entry >> 63)) - site->lead;
        misses[described++] = (Miss){address, site_index, kept[i], site->length, false};
        const uint64_t *set = cache_set(ll, address >> ll->line_bits);
        __builtin_prefetch(set);
        __builtin_prefetch(set + 8);
    }
    return described;
}

static inline size_t run_passes(Hierarchy *caches, Recent *recent, Pool *pool, const Chunk *chunk,
                                Miss *misses)
{
    const Cache *l1 = caches->l1;
    const Filter filter = {{l1[0].line_bits, l1[1].line_bits},
                           l1[0].full_set_mask & l1[1].full_set_mask & (RECENT_SLOTS - 1)};
    uint16_t kept[CHUNK_ENTRIES];
    size_t count = sift(recent, &filter, chunk, kept);
    count = run_l1(caches, pool, chunk->entries, kept, count);
    count = describe_misses(&caches->ll, chunk, kept, count, misses);
    for (Miss *miss = misses; miss < misses + count; miss++)
        miss->missed_ll = touch_bytes(&caches->ll, pool, miss->address, miss->size);
    return count;
}

#endif
