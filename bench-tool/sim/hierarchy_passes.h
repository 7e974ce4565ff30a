/* A chunk goes through the caches in passes, each of which marks only what the next needs:
 *
 *   every entry -> not the last line used in its set -> missed L1 -> missed LL
 *
 * Two things about the host shape this code. It cannot predict a hit or a miss, so outcomes become
 * bits and not branches. And many virtual machines let no load pass a store whose address is
 * unknown, so what a store's address depends on is loaded a turn ahead.
 *
 * The portable and the vector build both include this file, and define try_touch() and sift(). */
#ifndef BG_SIM_HIERARCHY_PASSES_H
#define BG_SIM_HIERARCHY_PASSES_H

#include "sim/hierarchy.h"

#define ALWAYS_INLINE __attribute__((always_inline)) inline

enum { MARK_WORDS = CHUNK_ENTRIES / 64 };

/* A bit for each entry of a chunk. */
typedef union {
    uint64_t words[MARK_WORDS];
    uint8_t bytes[MARK_WORDS * 8];
} Marks;

typedef struct {
    uint32_t line_bits[2];
    uint32_t slot_mask; /* no finer than the sets of either L1 */
} Filter;

/* As cache_touch(), if it can be done quickly: returns whether it was. */
static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss);

/* Marks the accesses, and the fetches, that may change their L1. */
static inline void sift(Recent *recent, const Filter *filter, const Chunk *chunk, Marks kept[2]);

/* A note passes for a line that no access has, which at worst lets one more entry through. */
static ALWAYS_INLINE bool sift_one(Recent *recent, const Filter *filter, Entry entry)
{
    bool fetch = entry_is_fetch(entry);
    uint64_t *slots = recent->lines + fetch * RECENT_SLOTS;
    uint64_t address = entry & (entry_address_mask(entry) | ENTRY_NOTE_BIT);
    uint64_t line = address >> filter->line_bits[fetch];
    uint64_t last = (address + entry_size(entry) - 1) >> filter->line_bits[fetch];
    bool changes = (slots[line & filter->slot_mask] != line) | (last != line);
    slots[line & filter->slot_mask] = line;
    slots[last & filter->slot_mask] = last;
    return changes;
}

static inline void sift_from(size_t first, Recent *recent, const Filter *filter, const Chunk *chunk,
                             Marks kept[2])
{
    for (size_t at = first; at < chunk->count; at++) {
        Entry entry = chunk->entries[at];
        uint64_t keep = sift_one(recent, filter, entry) & !entry_is_note(entry);
        kept[entry_is_fetch(entry)].words[at / 64] |= keep << at % 64;
    }
}

/* `copy` is the cache's description, which the compiler can keep in registers. */
static ALWAYS_INLINE bool touch_bytes(Cache *cache, Cache *copy, Pool *pool, uint64_t address,
                                      unsigned size)
{
    uint64_t line = address >> copy->line_bits, last = (address + size - 1) >> copy->line_bits;
    bool miss;
    if (__builtin_expect(last == line && try_touch(*copy, line, &miss), 1))
        return miss;
    miss = cache_touch(cache, pool, line);
    if (last != line)
        miss |= cache_touch(cache, pool, last);
    *copy = *cache;
    return miss;
}

static ALWAYS_INLINE unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

static ALWAYS_INLINE void run_l1(Cache *cache, Pool *pool, const Chunk *chunk, uint64_t address_mask,
                                 const Marks *kept, Marks *missed)
{
    Cache copy = *cache;
    for (size_t word = 0; word * 64 < chunk->count; word++) {
        const Entry *entries = chunk->entries + word * 64;
        uint64_t left = kept->words[word], misses = 0;
        if (left == 0)
            continue;
        const uint64_t highest = UINT64_C(1) << (63 - __builtin_clzll(left));
        for (Entry next = entries[lowest_bit(left)]; left != 0;) {
            const Entry entry = next;
            const uint64_t bit = left & -left;
            left ^= bit;
            next = entries[lowest_bit(left | highest)];
            misses |= bit & -(uint64_t)touch_bytes(cache, &copy, pool, entry & address_mask, entry_size(entry));
        }
        missed->words[word] |= misses;
    }
}

/* Works out what each miss asks of LL, and sends for those sets before they are needed. */
static inline size_t describe_misses(Cache ll, const Chunk *chunk, const Marks *missed, Miss *misses)
{
    size_t count = 0, previous = CHUNK_ENTRIES;
    for (size_t word = 0; word * 64 < chunk->count; word++) {
        for (uint64_t left = missed->words[word]; left != 0; left &= left - 1) {
            const size_t at = word * 64 + lowest_bit(left);
            const Entry *entry = &chunk->entries[at];
            const uint32_t site_index = entry_site(entry);
            const Site site = chunk->sites[site_index];
            const bool already_missed = site.second_half & (previous + 1 == at);
            previous = at;
            if (__builtin_expect(already_missed, 0))
                continue;
            uint64_t shift = chunk->window_shift[(uint32_t)*entry >> CODE_WINDOW_BITS];
            uint64_t address = entry_address(*entry) + (shift & -(*entry >> 63)) - site.lead;
            misses[count++] = (Miss){address, site.centre, (uint16_t)at, site.length, site.kind, false};
            const uint64_t *set = cache_set(&ll, address >> ll.line_bits);
            __builtin_prefetch(set);
            __builtin_prefetch(set + 8);
        }
    }
    return count;
}

static inline void run_ll(Cache *cache, Pool *pool, Miss *misses, size_t count)
{
    Cache copy = *cache;
    uint64_t next = count > 0 ? misses[0].address : 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t address = next;
        next = misses[i + (i + 1 < count)].address;
        misses[i].missed_ll = touch_bytes(cache, &copy, pool, address, misses[i].size);
    }
}

static inline size_t run_passes(Hierarchy *caches, Recent *recent, Pool *pool, const Chunk *chunk,
                                Miss *misses)
{
    Cache *l1 = caches->l1;
    const Filter filter = {{l1[0].line_bits, l1[1].line_bits},
                           l1[0].full_set_mask & l1[1].full_set_mask & (RECENT_SLOTS - 1)};
    Marks kept[2] = {{{0}}, {{0}}}, missed = {{0}};
    sift(recent, &filter, chunk, kept);
    run_l1(&l1[0], pool, chunk, ENTRY_ADDRESS_MASK, &kept[0], &missed);
    run_l1(&l1[1], pool, chunk, UINT32_MAX, &kept[1], &missed);
    size_t count = describe_misses(caches->ll, chunk, &missed, misses);
    run_ll(&caches->ll, pool, misses, count);
    return count;
}

#endif
