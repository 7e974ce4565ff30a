/* A sparse bitmap of fresh pages. */
#include "sim/cpu/pages.h"

enum { GROUP = 64 };

static uint64_t key_of(uint64_t page)
{
    return page / GROUP + 1;
}

/* The bits of the pages from `page` to the end of its group, or to `end` if that comes first. */
static uint64_t bits_from(uint64_t page, uint64_t end)
{
    return (end - page < GROUP ? (UINT64_C(1) << (end - page)) - 1 : UINT64_MAX) << page % GROUP;
}

void pages_add(FreshPages *pages, Pool *pool, uint64_t first, uint64_t count)
{
    for (uint64_t page = first; page < first + count; page = key_of(page) * GROUP)
        *map_entry(&pages->groups, pool, key_of(page)) |= bits_from(page, first + count);
    for (uint64_t i = 0; i < count && i < KNOWN_PAGES; i++)
        pages->known[(first + i) % KNOWN_PAGES] = 0;
}

void pages_remove(FreshPages *pages, uint64_t first, uint64_t count)
{
    for (uint64_t page = first; page < first + count; page = key_of(page) * GROUP) {
        uint64_t *bits = map_find(&pages->groups, key_of(page)), none;
        if (bits && (*bits &= ~bits_from(page, first + count)) == 0)
            map_remove(&pages->groups, key_of(page), &none);
    }
}

bool pages_touch_unknown(FreshPages *pages, uint64_t page)
{
    const uint64_t *bits = map_find(&pages->groups, key_of(page));
    bool fresh = bits && *bits >> page % GROUP & 1;
    if (fresh)
        pages_remove(pages, page, 1);
    pages->known[page % KNOWN_PAGES] = page;
    return fresh;
}

/* Each run of fresh pages is probed apart, as what lies between them may not be mapped. */
static uint64_t still_fresh(uint64_t first, uint64_t bits, PageProbe *probe)
{
    uint8_t touched[GROUP];
    for (unsigned start = 0, end = 0; start < GROUP; start = ++end) {
        while (end < GROUP && bits >> end & 1)
            end++;
        if (end > start)
            probe(first + start, end - start, touched + start);
        for (unsigned page = start; page < end; page++)
            bits &= ~((uint64_t)(touched[page] & 1) << page);
    }
    return bits;
}

void pages_review(FreshPages *pages, PageProbe *probe)
{
    for (uint32_t i = 0; i < pages->groups.capacity; i++) {
        MapSlot *group = &pages->groups.slots[i];
        if (group->key != 0 && group->value != 0)
            group->value = still_fresh((group->key - 1) * GROUP, group->value, probe);
    }
}
