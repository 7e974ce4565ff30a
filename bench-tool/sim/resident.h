/* A faster form of the two L1 caches, which one machine at a time may borrow for a long run.
 *
 * Each resident line has a slot in a direct-mapped table, holding a word of
 *
 *     time of last use (16 bits) | the slot's own number (16) | the line's tag (32)
 *
 * so a hit is one compare and one store, and nothing is reordered. Only a miss looks at a set: its
 * victim has the smallest word. A line that loses its slot to another of its set waits in a spare
 * slot until it is used or evicted. */
#ifndef BG_SIM_RESIDENT_H
#define BG_SIM_RESIDENT_H

#include "sim/cache.h"
#include "sim/trace.h"

enum {
    /* The shape that it serves, which is the default. */
    RESIDENT_LINE_BITS = 6,
    RESIDENT_SETS = 64,
    RESIDENT_WAYS = 8,

    /* A slot's number: these bits from the address, and two flags. */
    RESIDENT_SLOT_BITS = 14,
    RESIDENT_UNUSUAL = 1 << RESIDENT_SLOT_BITS, /* these slots stay empty, so none is a plain hit */
    RESIDENT_FETCH = 2 << RESIDENT_SLOT_BITS,
    RESIDENT_SPARES = RESIDENT_UNUSUAL | RESIDENT_FETCH, /* the first spare's number */

    RESIDENT_IN_USE = 1 << 16, /* in every tag, as a word of 0 is empty */
    RESIDENT_SLOT_SHIFT = 32,
    RESIDENT_TIME_SHIFT = 48,
};

#define RESIDENT_LINE_MASK ((UINT64_C(1) << RESIDENT_TIME_SHIFT) - 1)

typedef struct {
    uint64_t words[RESIDENT_SPARES + 2 * RESIDENT_SETS * RESIDENT_WAYS];
    Cache *l1; /* the pair that it stands for, or NULL */
    uint64_t time;
    uint16_t slots_of_set[2 * RESIDENT_SETS][RESIDENT_WAYS] __attribute__((aligned(16)));
    uint8_t spares_in_set[2 * RESIDENT_SETS];
} Resident;

bool resident_suits(const Cache l1[2]);

/* Takes the caches over. They are out of date until they are given back. */
void resident_borrow(Resident *resident, Cache l1[2]);
void resident_give_back(Resident *resident, Pool *pool);

/* Makes sure that the time will not run out within a chunk. */
void resident_wind(Resident *resident);

/* Folding higher bits into the slot spreads out arrays that lie a power of two apart. */
static inline uint32_t resident_fold(uint64_t address)
{
    return (uint32_t)address >> 8 & 0xff000;
}

/* A line's word without the time. The tag has bits 16 to 31 of the address where they are, and bits
 * 32 to 47 below them. */
static inline uint64_t resident_word(uint64_t line, bool fetch)
{
    uint64_t address = line << RESIDENT_LINE_BITS;
    uint64_t slot = (address ^ resident_fold(address)) >> RESIDENT_LINE_BITS;
    slot = (slot & (RESIDENT_UNUSUAL - 1)) | (fetch ? RESIDENT_FETCH : 0);
    return slot << RESIDENT_SLOT_SHIFT | (address & 0xffff0000) | RESIDENT_IN_USE |
           (uint16_t)(address >> 32);
}

static inline uint16_t resident_slot(uint64_t word)
{
    return (uint16_t)(word >> RESIDENT_SLOT_SHIFT);
}

static inline unsigned resident_set(uint16_t slot)
{
    return slot % RESIDENT_SETS + slot / RESIDENT_FETCH * RESIDENT_SETS;
}

/* Uses the line of a word that has its time. Returns true on a miss. */
bool resident_touch(Resident *resident, uint64_t word);

#endif
