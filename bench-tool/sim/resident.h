/* A faster form of the two L1 caches, which one machine at a time may borrow for a long run.
 *
 * Each resident line has a slot in a direct-mapped table, holding a word of
 *
 *     time of last use (19 bits) | upper bits of the line (29) | the slot's own number (16)
 *
 * so a hit is one compare and one store, and nothing is reordered. Only a miss looks at a set: its
 * victim has the smallest word. A line that loses its slot to another of its set waits in a spare.
 */
#ifndef BG_SIM_RESIDENT_H
#define BG_SIM_RESIDENT_H

#include "sim/cache.h"
#include "sim/trace.h"

enum {
    /* The shape that it serves, which is the default. */
    RESIDENT_LINE_BITS = 6,
    RESIDENT_SETS = 64,
    RESIDENT_WAYS = 8,

    RESIDENT_SLOT_BITS = 13, /* for each cache */
    RESIDENT_TIME_SHIFT = 45,
    RESIDENT_SPARES = 2 << RESIDENT_SLOT_BITS, /* the first spare's number */
    /* A word with this bit leads to slots that stay empty, so it is never a plain hit. */
    RESIDENT_UNUSUAL_BIT = 15,
};

#define RESIDENT_LINE_MASK ((UINT64_C(1) << RESIDENT_TIME_SHIFT) - 1)

typedef struct {
    Cache *l1; /* the pair that it stands for, or NULL */
    uint64_t time;
    uint16_t slots_of_set[2 * RESIDENT_SETS][RESIDENT_WAYS] __attribute__((aligned(16)));
    uint8_t spares_in_set[2 * RESIDENT_SETS];
    uint64_t words[(1 << RESIDENT_UNUSUAL_BIT) + RESIDENT_SPARES];
} Resident;

bool resident_suits(const Cache l1[2]);

/* Takes the caches over. They are out of date until they are given back. */
void resident_borrow(Resident *resident, Cache l1[2]);
void resident_give_back(Resident *resident, Pool *pool);

/* Makes sure that the time will not run out within a chunk. */
void resident_wind(Resident *resident);

/* A line's word without the time. Folding the upper bits into the slot spreads out arrays that lie
 * a power of two apart. A word of 0 is empty, so the upper bits are stored inverted. */
static inline uint64_t resident_word(uint64_t line, bool fetch)
{
    uint64_t upper = line >> RESIDENT_SLOT_BITS;
    uint64_t fold = ((upper ^ upper >> 7) & 127) << 6;
    uint64_t slot = ((line ^ fold) & ((1 << RESIDENT_SLOT_BITS) - 1)) | (uint64_t)fetch
                                                                            << RESIDENT_SLOT_BITS;
    return (~upper << 16 & RESIDENT_LINE_MASK) | slot;
}

static inline unsigned resident_set(uint64_t word)
{
    return (word & (RESIDENT_SETS - 1)) | (word >> (RESIDENT_SLOT_BITS - 6) & RESIDENT_SETS);
}

/* Uses the line of a word that has its time. Returns true on a miss. */
bool resident_touch(Resident *resident, uint64_t word);

#endif
