/* Finds the heap block around an address in constant time. Zeroed, the map is empty. */
#ifndef BG_SIM_BLOCK_MAP_H
#define BG_SIM_BLOCK_MAP_H

#include "sim/map.h"
#include "sim/unit.h"

/* Blocks start on a grain, and own the rest of their last one. */
enum { BLOCK_GRAIN = 16, BLOCK_PAGE = 4096, PAGES_IN_TABLE = 512, RECENT_TABLES = 256 };

typedef struct {
    Unit *whole;   /* the block that covers the page, or */
    Unit **grains; /* the block of each grain */
} BlockPage;

typedef struct {
    Map tables;
    struct {
        uint64_t key;
        BlockPage *pages;
    } recent[RECENT_TABLES];
} BlockMap;

Unit *block_map_find(BlockMap *map, uint64_t address);

/* Makes `owner`, a block or NULL, the answer from `start` to `end`. */
void block_map_set(BlockMap *map, Pool *pool, uint64_t start, uint64_t end, Unit *owner);

#endif
