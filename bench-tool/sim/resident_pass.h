/* Takes a chunk through the resident table. Part of hierarchy_passes.h.
 *
 * Many virtual machines let no load pass a store whose address is unknown. So wherever a store's
 * address comes from memory, it is loaded well ahead. */
#ifndef BG_SIM_RESIDENT_PASS_H
#define BG_SIM_RESIDENT_PASS_H

#include "sim/hierarchy.h"
#include "sim/stream.h"

#define ALWAYS_INLINE __attribute__((always_inline)) inline
/* Each pass has the registers to itself. */
#define PASS __attribute__((noinline))
/* The compiler must have the value in a register here, and cannot see where it came from. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

/* As many as the processor has registers for. */
enum { WORDS_AT_ONCE = sizeof(void *) == 8 ? 8 : 2 };

#define UNUSUAL_WORD ((uint64_t)RESIDENT_UNUSUAL << RESIDENT_SLOT_SHIFT)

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
    return word | (crosses || entry_is_note(entry) ? UNUSUAL_WORD : 0) |
           time << RESIDENT_TIME_SHIFT;
}

static ALWAYS_INLINE unsigned exact_size(const Chunk *chunk, const Entry *entry)
{
    return entry_is_fetch(*entry) ? 1 : chunk->sites[entry_site(entry)].length;
}

/* Opaque, or the compiler would turn a tree of these into a chain. */
static ALWAYS_INLINE uint64_t least(uint64_t a, uint64_t b)
{
    uint64_t result = a < b ? a : b;
    OPAQUE(result);
    return result;
}

/* resident_touch() for a word that is not in its slot, quick when the set has no spare in use. */
static ALWAYS_INLINE bool touch_absent(Resident *resident, uint64_t word)
{
    const uint16_t slot = resident_slot(word);
    const unsigned set = resident_set(slot);
    uint64_t *words = resident->words;
    if (__builtin_expect(resident->spares_in_set[set] != 0, 0))
        return resident_touch(resident, word);
    uint16_t *slots = resident->slots_of_set[set];
    const uint64_t oldest = least(
        least(least(words[slots[0]], words[slots[1]]), least(words[slots[2]], words[slots[3]])),
        least(least(words[slots[4]], words[slots[5]]), least(words[slots[6]], words[slots[7]])));
    const uint16_t victim = resident_slot(oldest);
    if (__builtin_expect((words[slot] != 0) & (slot != victim), 0))
        return resident_touch(resident, word);
    replace_slot(slots, victim, slot);
    words[victim] = 0;
    words[slot] = word;
    return true;
}

static __attribute__((noinline)) bool touch_unusual(Resident *resident, const Chunk *chunk,
                                                    size_t at, uint64_t time)
{
    const Entry *entry = &chunk->entries[at];
    if (entry_is_note(*entry))
        return false;
    uint64_t address = entry_address(*entry), line = address >> RESIDENT_LINE_BITS;
    const uint64_t last = (address + exact_size(chunk, entry) - 1) >> RESIDENT_LINE_BITS;
    bool miss = false;
    do {
        uint64_t word = resident_word(line, false) | time,
                 *held = &resident->words[resident_slot(word)];
        if ((uint32_t)*held == (uint32_t)word)
            *held = word;
        else
            miss |= touch_absent(resident, word);
    } while (line++ != last);
    return miss;
}

/* resident_slot(), in one instruction. */
static ALWAYS_INLINE size_t load_slot(const uint64_t *word)
{
    uint16_t slot;
    __builtin_memcpy(&slot,
                     (const char *)word + (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 4 : 2),
                     sizeof slot);
    return slot;
}

/* Returns the first word that is not a plain hit. There must be one. Meanwhile it sends for the
 * entries that lie `ahead` bytes from the words, as another core may have written them. */
static ALWAYS_INLINE const uint64_t *skip_hits(uint64_t *table, const uint64_t *word,
                                               uintptr_t ahead)
{
    for (;; word += WORDS_AT_ONCE) {
        size_t slots[WORDS_AT_ONCE];
        stream_expect(word, ahead);
#pragma GCC unroll 8
        for (int i = 0; i < WORDS_AT_ONCE; i++) {
            slots[i] = load_slot(word + i);
            OPAQUE(slots[i]);
        }
#pragma GCC unroll 8
        for (int i = 0; i < WORDS_AT_ONCE; i++) {
            if (__builtin_expect((uint32_t)table[slots[i]] != (uint32_t)word[i], 0))
                return word + i;
            OPAQUE(slots[i]); /* or it spends an instruction on sharing the address */
            table[slots[i]] = word[i];
        }
    }
}

/* Lists the positions that miss, and needs room for one more. */
static PASS size_t run_resident(Resident *resident, const Chunk *chunk, uint16_t *missed)
{
    _Alignas(64) uint64_t words[CHUNK_ENTRIES + WORDS_AT_ONCE];
    const size_t end = chunk->count;
    resident_wind(resident);
    find_words(chunk->entries, end, resident->time, words);
    resident->time += end;
    for (size_t at = 0; at < WORDS_AT_ONCE; at++)
        words[end + at] = UNUSUAL_WORD | RESIDENT_IN_USE;

    const uintptr_t next_chunk = (uintptr_t)(chunk->entries + end) - (uintptr_t)words;
    uint16_t *miss = missed;
    for (const uint64_t *word = words;; word++) {
        word = skip_hits(resident->words, word, next_chunk);
        const size_t at = (size_t)(word - words);
        *miss = (uint16_t)at;
        if (!(*word & UNUSUAL_WORD))
            miss += touch_absent(resident, *word);
        else if (at < end)
            miss += touch_unusual(resident, chunk, at, *word & ~RESIDENT_LINE_MASK);
        else
            return (size_t)(miss - missed);
    }
}

#endif
