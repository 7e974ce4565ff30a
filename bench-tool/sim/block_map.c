/* Tables of pages, and for a page that blocks share, a table of its grains. */
#include "sim/block_map.h"

BlockPage *block_map_load_page(BlockMap *map, Pool *pool, uint64_t address)
{
    uint64_t page = address / BLOCK_PAGE, key = page / PAGES_IN_TABLE + 1;
    uint64_t *table = pool ? map_entry(&map->tables, pool, key) : map_find(&map->tables, key);
    if (!table)
        return NULL;
    if (!*table)
        *table = (uintptr_t)pool_take(pool, PAGES_IN_TABLE * sizeof(BlockPage));
    BlockPage *pages = (BlockPage *)(uintptr_t)*table;
    map->recent[key % RECENT_TABLES].key = key;
    map->recent[key % RECENT_TABLES].pages = pages;
    return &pages[page % PAGES_IN_TABLE];
}

Unit *block_map_find(BlockMap *map, uint64_t address)
{
    const BlockPage *page = block_map_page(map, NULL, address);
    Unit *block = !page ? NULL : page->grains ? page->grains[grain_in_page(address)] : page->whole;
    const uint64_t *spanning = block ? NULL : map_find(&map->spanned, address / BLOCK_TABLE + 1);
    return spanning ? (Unit *)(uintptr_t)*spanning : block;
}

void block_map_set(BlockMap *map, Pool *pool, uint64_t start, uint64_t end, Unit *owner)
{
    for (uint64_t at = start; at < end;) {
        if (at % BLOCK_TABLE == 0 && end - at >= BLOCK_TABLE) {
            *map_entry(&map->spanned, pool, at / BLOCK_TABLE + 1) = (uintptr_t)owner;
            at += BLOCK_TABLE;
            continue;
        }
        BlockPage *page = block_map_page(map, pool, at);
        uint64_t page_end = (at | (BLOCK_PAGE - 1)) + 1, stop = end < page_end ? end : page_end;
        if (stop - at == BLOCK_PAGE) {
            pool_give(pool, page->grains, GRAINS_IN_PAGE * sizeof(Unit *));
            pool_give(pool, page->memos, GRAINS_IN_PAGE * sizeof *page->memos);
            *page = (BlockPage){.whole = owner};
            at = stop;
            continue;
        }
        if (!page->grains) {
            page->grains = pool_take(pool, GRAINS_IN_PAGE * sizeof(Unit *));
            page->memos = pool_take(pool, GRAINS_IN_PAGE * sizeof *page->memos);
        }
        for (; at < stop; at += BLOCK_GRAIN) {
            page->grains[grain_in_page(at)] = owner;
            page->memos[grain_in_page(at)] = 0;
        }
    }
}
