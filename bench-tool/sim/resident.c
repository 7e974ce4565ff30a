/* Moves lines between the caches and the table, and handles all that is not a plain hit. */
#include "sim/resident.h"

#define TIME_LIMIT (UINT64_C(1) << (64 - RESIDENT_TIME_SHIFT))

/* The times below it are ranks within a set. */
enum { FIRST_TIME = 2 * RESIDENT_WAYS };

/* An empty way points to its own spare, whose word is 0. */
static uint16_t spare_of(unsigned set, unsigned way)
{
    return (uint16_t)(RESIDENT_SPARES + set * RESIDENT_WAYS + way);
}

bool resident_suits(const Cache l1[2])
{
    for (int i = 0; i < 2; i++)
        if (l1[i].line_bits != RESIDENT_LINE_BITS || l1[i].ways != RESIDENT_WAYS ||
            l1[i].full_set_mask != RESIDENT_SETS - 1)
            return false;
    return true;
}

static bool same_line(uint64_t a, uint64_t b)
{
    return ((a ^ b) & RESIDENT_LINE_MASK) == 0;
}

/* Without a branch, as the host could not predict one. */
static unsigned way_in_slot(const uint16_t *slots, uint16_t slot)
{
    unsigned found = 0;
#pragma GCC unroll 8
    for (unsigned way = 0; way < RESIDENT_WAYS; way++)
        found |= slots[way] == slot ? way : 0;
    return found;
}

bool resident_touch(Resident *resident, uint64_t word)
{
    const uint16_t slot = resident_slot(word);
    uint64_t *words = resident->words;
    if (same_line(words[slot], word)) {
        words[slot] = word;
        return false;
    }

    /* The way that has the line in a spare, or else the victim. */
    const unsigned set = resident_set(slot);
    uint16_t *slots = resident->slots_of_set[set];
    uint64_t best = UINT64_MAX;
#pragma GCC unroll 8
    for (unsigned way = 0; way < RESIDENT_WAYS; way++) {
        uint64_t held = words[slots[way]];
        uint64_t rank = (((held >> RESIDENT_TIME_SHIFT) + 1) & -(uint64_t)!same_line(held, word)) *
                            RESIDENT_WAYS +
                        way;
        best = rank < best ? rank : best;
    }
    const unsigned chosen = best % RESIDENT_WAYS;
    const bool miss = best >= RESIDENT_WAYS;
    words[slots[chosen]] = 0;
    resident->spares_in_set[set] -= slots[chosen] >= RESIDENT_SPARES;

    if (words[slot] != 0) {
        unsigned loser = way_in_slot(slots, slot);
        slots[loser] = spare_of(set, loser);
        words[slots[loser]] = words[slot];
        resident->spares_in_set[set]++;
    }
    slots[chosen] = slot;
    words[slot] = word;
    return miss;
}

void resident_borrow(Resident *resident, Cache l1[2])
{
    resident->l1 = l1;
    for (unsigned set = 0; set < 2 * RESIDENT_SETS; set++) {
        resident->spares_in_set[set] = RESIDENT_WAYS;
        for (unsigned way = 0; way < RESIDENT_WAYS; way++)
            resident->slots_of_set[set][way] = spare_of(set, way);
    }
    for (int fetch = 0; fetch < 2; fetch++) {
        for (size_t at = ((size_t)l1[fetch].set_mask + 1) * RESIDENT_WAYS; at-- > 0;) {
            uint64_t tag = l1[fetch].tags[at], time = RESIDENT_WAYS - at % RESIDENT_WAYS;
            if (tag != 0)
                resident_touch(resident,
                               resident_word(tag - 1, fetch) | time << RESIDENT_TIME_SHIFT);
        }
    }
    resident->time = FIRST_TIME;
}

/* The slots of a set's lines, least recently used first. Returns their number. */
static unsigned order_set(const Resident *resident, unsigned set, uint16_t *ordered)
{
    unsigned count = 0;
    for (unsigned way = 0; way < RESIDENT_WAYS; way++) {
        uint16_t slot = resident->slots_of_set[set][way];
        if (resident->words[slot] == 0)
            continue;
        unsigned at = count++;
        for (; at > 0 && resident->words[ordered[at - 1]] > resident->words[slot]; at--)
            ordered[at] = ordered[at - 1];
        ordered[at] = slot;
    }
    return count;
}

static uint64_t line_of(uint64_t word)
{
    const uint64_t in_slot = ((uint64_t)RESIDENT_UNUSUAL << RESIDENT_LINE_BITS) - 1;
    uint64_t upper = (word & 0xffff) << 32 | (word & UINT32_MAX & ~in_slot);
    uint64_t lower = ((uint64_t)resident_slot(word) << RESIDENT_LINE_BITS) ^ resident_fold(upper);
    return (upper | (lower & in_slot)) >> RESIDENT_LINE_BITS;
}

void resident_give_back(Resident *resident, Pool *pool)
{
    if (!resident->l1)
        return;
    cache_empty(&resident->l1[0]);
    cache_empty(&resident->l1[1]);
    for (unsigned set = 0; set < 2 * RESIDENT_SETS; set++) {
        uint16_t ordered[RESIDENT_WAYS];
        for (unsigned i = 0, count = order_set(resident, set, ordered); i < count; i++) {
            cache_touch(&resident->l1[set / RESIDENT_SETS], pool,
                        line_of(resident->words[ordered[i]]));
            resident->words[ordered[i]] = 0;
        }
    }
    resident->l1 = NULL;
}

/* Makes each line's time its rank in the set. Only an empty way has time 0, and keeps it. */
static void rank_set(uint64_t *words, const uint16_t *slots)
{
    uint64_t held[RESIDENT_WAYS], all = 0;
    uint16_t times[RESIDENT_WAYS], ranks[RESIDENT_WAYS] = {0};
#pragma GCC unroll 8
    for (unsigned way = 0; way < RESIDENT_WAYS; way++) {
        all |= held[way] = words[slots[way]];
        times[way] = (uint16_t)(held[way] >> RESIDENT_TIME_SHIFT);
    }
    if (all >> RESIDENT_TIME_SHIFT < FIRST_TIME)
        return;
    for (unsigned other = 0; other < RESIDENT_WAYS; other++)
        for (unsigned way = 0; way < RESIDENT_WAYS; way++)
            ranks[way] += (times[other] <= times[way]) & (times[other] != 0);
#pragma GCC unroll 8
    for (unsigned way = 0; way < RESIDENT_WAYS; way++)
        words[slots[way]] = (held[way] & RESIDENT_LINE_MASK) | (uint64_t)ranks[way]
                                                                   << RESIDENT_TIME_SHIFT;
}

void resident_wind(Resident *resident)
{
    if (resident->time + CHUNK_ENTRIES < TIME_LIMIT)
        return;
    for (unsigned set = 0; set < 2 * RESIDENT_SETS; set++)
        rank_set(resident->words, resident->slots_of_set[set]);
    resident->time = FIRST_TIME;
}
