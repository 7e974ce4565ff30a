/* The layout pin: rewrites the trace's addresses so that they do not depend on where the linker,
 * the allocator or the kernel happened to put things.
 *
 * Memory is divided into units: functions, globals, heap blocks, mappings, stacks. Each machine
 * gives a unit a place of its own when it first touches it, on a fresh line after the last one that
 * it placed. Offsets within a unit are kept, and with them its real conflicts. */
#ifndef BG_SIM_LAYOUT_H
#define BG_SIM_LAYOUT_H

#include "sim/block_map.h"
#include "sim/placement.h"
#include "sim/program.h"
#include "sim/unit_list.h"

/* What an entry with this key touched last: if `entry - base` is below the span, the next one is in
 * the same unit, and adding `place` to that difference places it. */
typedef struct {
    uint64_t base, place;
    uintptr_t span; /* leads to the unit's */
} __attribute__((aligned(32))) Shortcut;

/* Constants without a symbol get addresses from here on, out of the program's reach. */
#define LAYOUT_CONSTANTS (UINT64_C(0xffff) << 32)
enum { CONSTANT_BYTES = 128 };

typedef struct {
    /* The program's, then the allocator's. */
    Shortcut shortcuts[2 * ENTRY_KEYS];
    uint16_t filled[2 * ENTRY_KEYS];
    size_t filled_count;

    Pool *pool;
    Placer placer;

    UnitList images;    /* the functions and globals of objects with symbols */
    UnitList mappings;  /* everything else that is mapped */
    BlockMap blocks;    /* lie within either */
    Unit *last_crowded; /* saves a search for each block */
    Unit **constants;
    size_t constant_capacity;

    Places *places; /* of the running machine */
    bool in_allocator;
    uint64_t operand;
    /* Optional, for CHUNK_ENTRIES: gets the serial of the small heap block that each entry of the
     * chunk touched, or 0. */
    uint32_t *serials;
} Layout;

void layout_init(Layout *layout, Pool *pool, uint32_t line_bytes);

/* Selects the running machine's places; NULL when nothing is simulated. */
void layout_select(Layout *layout, Places *places);

/* Copies a chunk to `placed` with its addresses rewritten, and follows its notes. */
void layout_place(Layout *layout, const Program *program, const Entry *entries, size_t count,
                  Entry *placed);

/* Follows a note of a chunk that is not simulated. */
void layout_follow(Layout *layout, Entry note);

/* The calls below change what lies where, so the trace must have been drained. */

/* Replaces whatever was mapped there. `crowded` says that it is for heap blocks. */
void layout_map(Layout *layout, uint64_t start, uint64_t size, UnitKind kind, bool crowded);
void layout_unmap(Layout *layout, uint64_t start, uint64_t size);

/* Adds the pieces of an object, which are in order and do not overlap. */
void layout_add_image(Layout *layout, const Extent *pieces, size_t count);
void layout_remove_image(Layout *layout, uint64_t start, uint64_t size);

/* Measures the stack in [low, high) from `pointer` on this machine. */
void layout_anchor_stack(Layout *layout, Places *places, uint64_t low, uint64_t pointer,
                         uint64_t high);

#endif
