/* A chunk goes through L1, and then its misses through LL. The portable and the vector build both
 * include this file, and define the functions that it declares.
 *
 * Many virtual machines let no load pass a store whose address is unknown. So wherever a store's
 * address comes from memory, it is loaded well ahead. */
#ifndef BG_SIM_HIERARCHY_PASSES_H
#define BG_SIM_HIERARCHY_PASSES_H

#include "sim/hierarchy.h"

#define ALWAYS_INLINE __attribute__((always_inline)) inline

enum { WORDS_AT_ONCE = 4 };

/* As cache_touch(), if it can be done quickly: returns whether it was. */
static ALWAYS_INLINE bool try_touch(Cache cache, uint64_t line, bool *miss);

/* Gives word_of() for each entry, at one tick of time after the other. */
static inline void find_words(const Entry *entries, size_t count, uint64_t time, uint64_t *words);

/* Points the way of a set that has slot `old` to slot `new`. */
static ALWAYS_INLINE void replace_slot(uint16_t *slots, uint16_t old, uint16_t new);

/* A note, or an access that may cross a line, gets a word that matches nothing. */
static ALWAYS_INLINE uint64_t word_of(Entry entry, uint64_t time)
{
    uint64_t address = entry_address(entry);
    bool crosses = ((address + entry_size(entry) - 1) ^ address) >> RESIDENT_LINE_BITS;
    uint64_t word = resident_word(address >> RESIDENT_LINE_BITS, entry_is_fetch(entry));
    return word | (uint64_t)(crosses | entry_is_note(entry)) << RESIDENT_UNUSUAL_BIT |
           time << RESIDENT_TIME_SHIFT;
}

static ALWAYS_INLINE unsigned exact_size(const Chunk *chunk, const Entry *entry)
{
    return entry_is_fetch(*entry) ? 1 : chunk->sites[entry_site(entry)].length;
}

/* `copy` is the cache's description, which the compiler can keep in registers. */
static ALWAYS_INLINE bool touch_bytes(Cache *cache, Cache *copy, Pool *pool, uint64_t address,
                                      unsigned size)
{
    uint64_t line = address >> copy->line_bits, last = (address + size - 1) >> copy->line_bits;
    bool miss = false;
    if (__builtin_expect(last == line, 1) &&
        (cache_set(copy, line)[0] == line + 1 || try_touch(*copy, line, &miss)))
        return miss;
    miss = cache_touch(cache, pool, line);
    if (last != line)
        miss |= cache_touch(cache, pool, last);
    *copy = *cache;
    return miss;
}

/* For any shape, and for runs too short to borrow the caches. Lists the positions that miss. */
static inline size_t run_l1(Cache l1[2], Pool *pool, const Chunk *chunk, uint16_t *missed)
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

static __attribute__((noinline)) bool touch_unusual(Resident *resident, const Chunk *chunk,
                                                    size_t at, uint64_t word)
{
    const Entry *entry = &chunk->entries[at];
    if (entry_is_note(*entry))
        return false;
    uint64_t address = entry_address(*entry), line = address >> RESIDENT_LINE_BITS;
    uint64_t time = word & ~RESIDENT_LINE_MASK;
    bool miss = resident_touch(resident, resident_word(line, false) | time);
    if ((address + exact_size(chunk, entry) - 1) >> RESIDENT_LINE_BITS != line)
        miss |= resident_touch(resident, resident_word(line + 1, false) | time);
    return miss;
}

static ALWAYS_INLINE uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* resident_touch() for a word that is not in its slot, quick when the set has no spare in use. */
static ALWAYS_INLINE bool touch_absent(Resident *resident, uint64_t word)
{
    const unsigned set = resident_set(word);
    uint64_t *words = resident->words;
    if (__builtin_expect(resident->spares_in_set[set] != 0, 0))
        return resident_touch(resident, word);
    uint16_t *slots = resident->slots_of_set[set];
    const uint64_t oldest = least(
        least(least(words[slots[0]], words[slots[1]]), least(words[slots[2]], words[slots[3]])),
        least(least(words[slots[4]], words[slots[5]]), least(words[slots[6]], words[slots[7]])));
    const uint16_t victim = (uint16_t)oldest, slot = (uint16_t)word;
    if (__builtin_expect((words[slot] != 0) & (slot != victim), 0))
        return resident_touch(resident, word);
    replace_slot(slots, victim, slot);
    words[victim] = 0;
    words[slot] = word;
    return true;
}

static ALWAYS_INLINE size_t run_word(Resident *resident, const Chunk *chunk, size_t at,
                                     uint64_t word, uint16_t *missed, size_t count)
{
    uint64_t *slot = &resident->words[(uint16_t)word];
    if (__builtin_expect(((*slot ^ word) & RESIDENT_LINE_MASK) == 0, 1)) {
        *slot = word;
        return count;
    }
    missed[count] = (uint16_t)at;
    if (word >> RESIDENT_UNUSUAL_BIT & 1)
        return count + touch_unusual(resident, chunk, at, word);
    return count + touch_absent(resident, word);
}

static inline size_t run_resident(Resident *resident, const Chunk *chunk, uint16_t *missed)
{
    uint64_t words[CHUNK_ENTRIES];
    const size_t end = chunk->count;
    resident_wind(resident);
    find_words(chunk->entries, end, resident->time, words);
    resident->time += end;

    size_t count = 0, at = 0;
    for (; at + WORDS_AT_ONCE <= end; at += WORDS_AT_ONCE) {
        uint64_t a = words[at], b = words[at + 1], c = words[at + 2], d = words[at + 3];
#if UINTPTR_MAX > UINT32_MAX /* a 32-bit processor may not have the registers */
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d)); /* all four before any store */
#endif
        count = run_word(resident, chunk, at, a, missed, count);
        count = run_word(resident, chunk, at + 1, b, missed, count);
        count = run_word(resident, chunk, at + 2, c, missed, count);
        count = run_word(resident, chunk, at + 3, d, missed, count);
    }
    for (; at < end; at++)
        count = run_word(resident, chunk, at, words[at], missed, count);
    return count;
}

/* Works out what each miss asks of LL, and sends for those sets before they are needed. */
static inline size_t describe_misses(Cache ll, const Chunk *chunk, const uint16_t *missed,
                                     size_t missed_count, Miss *misses)
{
    size_t count = 0;
    for (size_t i = 0; i < missed_count; i++) {
        const Entry *entry = &chunk->entries[missed[i]];
        const Site *site = &chunk->sites[entry_site(entry)];
        uint64_t address = entry_address(*entry);
        if (entry_is_fetch(*entry)) {
            if (site->second_half && i > 0 && missed[i - 1] + 1 == missed[i])
                continue;
            address += chunk->window_shift[address >> CODE_WINDOW_BITS] - site->lead;
        }
        misses[count++] = (Miss){address, site->centre, missed[i], site->length, site->kind, false};
        __builtin_prefetch(cache_set(&ll, address >> ll.line_bits));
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

static inline size_t run_passes(Hierarchy *caches, Resident *resident, Pool *pool,
                                const Chunk *chunk, Miss *misses)
{
    uint16_t missed[CHUNK_ENTRIES];
    size_t count = resident->l1 ? run_resident(resident, chunk, missed)
                                : run_l1(caches->l1, pool, chunk, missed);
    count = describe_misses(caches->ll, chunk, missed, count, misses);
    run_ll(&caches->ll, pool, misses, count);
    return count;
}

#endif
