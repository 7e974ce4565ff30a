/* Finds the heap block around an address in constant time. Zeroed, the map is empty. */
#ifndef BG_SIM_BLOCK_MAP_H
#define BG_SIM_BLOCK_MAP_H

#include "sim/map.h"
#include "sim/unit.h"

/* Blocks start on a grain, and own the rest of their last one. */
enum { BLOCK_GRAIN = 16, BLOCK_PAGE = 4096, PAGES_IN_TABLE = 512, RECENT_TABLES = 256 };

enum { GRAINS_IN_PAGE = BLOCK_PAGE / BLOCK_GRAIN, BLOCK_TABLE = PAGES_IN_TABLE * BLOCK_PAGE };

typedef struct {
    Unit *whole;   /* the block that covers the page, or */
    Unit **grains; /* the block of each grain */
    /* What layout.c remembers of each grain for one machine, or 0. It is far denser than the units,
     * so a walk over small blocks stays in the host's cache. */
    uint32_t *memos;
    uint32_t machine;
} BlockPage;

typedef struct {
    Map tables;
    Map spanned; /* blocks, by the number of each table that they would fill */
    struct {
        uint64_t key;
        BlockPage *pages;
    } recent[RECENT_TABLES];
} BlockMap;

BlockPage *block_map_load_page(BlockMap *map, Pool *pool, uint64_t address);

/* Without a pool, it is NULL where no block has been near. */
static inline BlockPage *block_map_page(BlockMap *map, Pool *pool, uint64_t address)
{
    uint64_t page = address / BLOCK_PAGE, key = page / PAGES_IN_TABLE + 1;
    if (__builtin_expect(map->recent[key % RECENT_TABLES].key != key, 0))
        return block_map_load_page(map, pool, address);
    return &map->recent[key % RECENT_TABLES].pages[page % PAGES_IN_TABLE];
}

static inline unsigned grain_in_page(uint64_t address)
{
    return address % BLOCK_PAGE / BLOCK_GRAIN;
}

Unit *block_map_find(BlockMap *map, uint64_t address);

/* Makes `owner`, a block or NULL, the answer from `start` to `end`, and clears the memos. A
 * part of a block may be set again only from a multiple of BLOCK_TABLE on. */
void block_map_set(BlockMap *map, Pool *pool, uint64_t start, uint64_t end, Unit *owner);

#endif
