/* All that can be known of a chunk without knowing the time: its blocks, which fetches and accesses
 * miss the first level, and which branches are mispredicted.
 *
 * Each is found in a short loop of its own, which the host runs far faster than one loop for all.
 * Nothing that the loops share has an order, so results do not depend on where chunks are cut. */
#ifndef BG_SIM_CPU_PLAN_H
#define BG_SIM_CPU_PLAN_H

#include "sim/cpu/block.h"
#include "sim/cpu/memory.h"
#include "sim/simulator.h"

#define RARELY(condition) __builtin_expect((condition) != 0, 0)

/* Beside a place and LINE_MISSED, in Plan.lines. */
enum { LINE_STRADDLED = 2 * LINE_MISSED, LINE_SKIPPED = 4 * LINE_MISSED };

/* In Turn.gap. */
enum { MISPREDICTED = 1 };

enum { SPAN = 64 };

/* Runs the statement that follows with `at` set to the position of each bit in `masks`. */
#define FOR_EACH_POSITION(at, masks, count)                                       \
    for (size_t first = 0, at; first < (count); first += SPAN)                    \
        for (uint64_t left = (masks)[first / SPAN];                               \
             left != 0 && ((at) = first + (unsigned)__builtin_ctzll(left), true); \
             left &= left - 1)

/* One run of a block. */
typedef struct {
    Block *block;
    uint32_t position; /* of its first entry */
    uint32_t gap;      /* how soon it can follow the last taken branch; 0 if it needs no jump */
} Turn;

typedef struct {
    Turn turns[CHUNK_ENTRIES + 1]; /* the one after the last has only a position, the chunk's end */
    size_t turn_count;
    uint64_t fetches[CHUNK_ENTRIES / SPAN], others[CHUNK_ENTRIES / SPAN]; /* a bit for each entry */
    uint16_t code_misses[CHUNK_ENTRIES + 1]; /* positions, up to the chunk's end */

    /* By position: what first_level_touch() gave for an access, and for its second line. */
    uint16_t lines[CHUNK_ENTRIES], second_lines[CHUNK_ENTRIES];

    Block **block_of_site;
    size_t site_capacity;
} Plan;

/* Fills in all but the gaps. */
void plan_chunk(Plan *plan, const Simulator *simulator, Memory *memory, const Chunk *chunk);

static inline uint64_t code_line(const Chunk *chunk, size_t position)
{
    uint32_t folded = (uint32_t)chunk->entries[position];
    return (folded + chunk->window_shift[folded >> CODE_WINDOW_BITS]) / LINE_BYTES;
}

#endif
