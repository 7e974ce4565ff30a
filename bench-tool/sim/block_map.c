/* Tables of pages, and for a page that blocks share, a table of its grains. */
#include "sim/block_map.h"

enum { GRAINS_IN_PAGE = BLOCK_PAGE / BLOCK_GRAIN };

/* Without a pool, returns NULL where there is no table yet. */
static BlockPage *page_of(BlockMap *map, Pool *pool, uint64_t address)
{
    uint64_t page = address / BLOCK_PAGE, key = page / PAGES_IN_TABLE + 1;
    __typeof__(map->recent[0]) *recent = &map->recent[key % RECENT_TABLES];
    if (__builtin_expect(recent->key != key, 0)) {
        uint64_t *table = pool ? map_entry(&map->tables, pool, key) : map_find(&map->tables, key);
        if (!table)
            return NULL;
        if (!*table)
            *table = (uintptr_t)pool_take(pool, PAGES_IN_TABLE * sizeof(BlockPage));
        recent->key = key;
        recent->pages = (BlockPage *)(uintptr_t)*table;
    }
    return &recent->pages[page % PAGES_IN_TABLE];
}

Unit *block_map_find(BlockMap *map, uint64_t address)
{
    const BlockPage *page = page_of(map, NULL, address);
    if (!page)
        return NULL;
    return page->grains ? page->grains[address % BLOCK_PAGE / BLOCK_GRAIN] : page->whole;
}

void block_map_set(BlockMap *map, Pool *pool, uint64_t start, uint64_t end, Unit *owner)
{
    for (uint64_t at = start; at < end;) {
        BlockPage *page = page_of(map, pool, at);
        uint64_t page_end = (at | (BLOCK_PAGE - 1)) + 1, stop = end < page_end ? end : page_end;
        if (stop - at == BLOCK_PAGE) {
            pool_give(pool, page->grains, GRAINS_IN_PAGE * sizeof(Unit *));
            *page = (BlockPage){owner, NULL};
        } else {
            if (!page->grains)
                page->grains = pool_take(pool, GRAINS_IN_PAGE * sizeof(Unit *));
            Unit **grain = page->grains + at % BLOCK_PAGE / BLOCK_GRAIN;
            for (uint64_t filled = at; filled < stop; filled += BLOCK_GRAIN)
                *grain++ = owner;
        }
        at = stop;
    }
}
