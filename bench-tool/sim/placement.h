/* Gives units their places in each machine's made-up address space. */
#ifndef BG_SIM_PLACEMENT_H
#define BG_SIM_PLACEMENT_H

#include "sim/map.h"
#include "sim/unit.h"

/* One machine's address space. Zeroed, it is empty. */
typedef struct {
    uint32_t number;                     /* from 1, once selected */
    uint64_t code, data, pages, windows; /* how much of each area is taken */
    Map vacated;                         /* by size: the places of freed blocks, the latest first */
    Map displaced; /* by unit: shifts of units that another machine touched since */
    Unit *below_anchor, *above_anchor; /* the stack on either side of the region's start */
} Places;

typedef struct {
    Pool *pool;
    uint64_t line_bytes;
    Places **machines; /* by number */
    size_t machine_count, machine_capacity;
    uint32_t blocks_made;
    Unit **retired;
    size_t retired_count, retired_capacity;
} Placer;

/* Globals and heap blocks are placed from here on. */
#define DATA_AREA (UINT64_C(1) << 43)

/* The places of the stack pointer at a region's start, and of the allocator's bookkeeping. */
#define PLACE_OF_ANCHOR (UINT64_C(1) << 35)
#define PLACE_OF_BOOKKEEPING (PLACE_OF_ANCHOR + 0x800)

void placer_number(Placer *placer, Places *places);

Unit *unit_create(Placer *placer, Extent extent);

/* Makes `unit->shift` that of this machine, which is touching `address`. */
void unit_place(Placer *placer, Unit *unit, Places *places, uint64_t address);

/* Whether a block of the new size still fits the places that it has. */
bool unit_fits(const Placer *placer, const Unit *block, uint64_t size);

/* Gives up its places and empties its span. Its memory stays until placer_recycle(). */
void unit_destroy(Placer *placer, Unit *unit);
void placer_recycle(Placer *placer);

#endif
