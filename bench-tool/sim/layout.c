/* Finds the unit of each entry, and keeps the units up to date. */
#include "sim/layout.h"

#include "sim/stream.h"

/* Where addresses outside every unit go, clear of all places. */
#define UNPLACED (UINT64_C(1) << 47)

/* A destroyed unit is not used again while a shortcut may point to it. */
enum { MAX_RETIRED_UNITS = 1024 };

enum { SMALL_BLOCK_BYTES = 512 };

/* Shortcuts give their span's distance from here, so that a zeroed one has none. */
static const uint64_t no_span;

void layout_init(Layout *layout, Pool *pool, uint32_t line_bytes)
{
    layout->pool = pool;
    layout->placer = (Placer){.pool = pool, .line_bytes = line_bytes};
}

static void forget_sites(Layout *layout)
{
    while (layout->filled_count > 0)
        layout->shortcuts[layout->filled[--layout->filled_count]].span = 0;
    placer_recycle(&layout->placer);
}

void layout_select(Layout *layout, Places *places)
{
    if (places && places->number == 0)
        placer_number(&layout->placer, places);
    if (places != layout->places)
        forget_sites(layout);
    layout->places = places;
}

static bool holds(const Unit *unit, uint64_t address)
{
    return unit && address - unit->start < unit->size;
}

static Unit *surrounding_unit(const Layout *layout, uint64_t address)
{
    Unit *unit = unit_list_find(&layout->images, address);
    return unit ? unit : unit_list_find(&layout->mappings, address);
}

static Unit *constant_unit(Layout *layout, uint64_t address)
{
    size_t index = (size_t)((address - LAYOUT_CONSTANTS) / CONSTANT_BYTES);
    POOL_RESERVE(layout->pool, layout->constants, layout->constant_capacity, index + 1);
    if (!layout->constants[index]) {
        /* Each takes one line, whatever the room between their addresses. */
        Extent extent = {address, layout->placer.line_bytes, UNIT_DATA};
        layout->constants[index] = unit_create(&layout->placer, extent);
    }
    return layout->constants[index];
}

/* Where the allocator's headers and free lists fall depends on every earlier allocation, so all its
 * accesses to the heap share a line. A block's own lines are charged to the program. */
static bool is_bookkeeping(const Layout *layout, const Unit *unit, Entry entry)
{
    return layout->in_allocator && unit->crowded && !entry_is_fetch(entry);
}

static Unit *find_unit(Layout *layout, uint64_t address)
{
    const Places *places = layout->places;
    if (holds(places->below_anchor, address))
        return places->below_anchor;
    if (holds(places->above_anchor, address))
        return places->above_anchor;
    Unit *block = layout->in_allocator ? NULL : block_map_find(&layout->blocks, address);
    if (block)
        return block;
    if (holds(layout->last_crowded, address))
        return layout->last_crowded;
    return address >= LAYOUT_CONSTANTS ? constant_unit(layout, address)
                                       : surrounding_unit(layout, address);
}

static bool holds_other_units(const Layout *layout, const Unit *unit)
{
    const Unit *anchor = layout->places->above_anchor;
    return unit->crowded || (anchor && unit != anchor && holds(unit, anchor->start));
}

/* A site that visits small blocks seldom stays in one, so they get memos and not shortcuts. A memo
 * is 1 plus the number of the grain's place in the data area. */
static bool write_memo(Layout *layout, const Unit *unit, uint64_t address)
{
    uint64_t last = unit->start + unit->size - 1;
    if (unit->kind != UNIT_BLOCK || unit->size > SMALL_BLOCK_BYTES ||
        (last + unit->shift - DATA_AREA) / BLOCK_GRAIN >= UINT32_MAX)
        return false;
    BlockPage *page = block_map_page(&layout->blocks, NULL, address);
    if (page->machine != unit->machine)
        __builtin_memset(page->memos, 0, GRAINS_IN_PAGE * sizeof *page->memos);
    page->machine = unit->machine;
    page->memos[grain_in_page(address)] =
        (uint32_t)((address + unit->shift - DATA_AREA) / BLOCK_GRAIN + 1);
    return true;
}

static inline Shortcut *shortcuts_in_force(Layout *layout)
{
    return layout->shortcuts + layout->in_allocator * ENTRY_KEYS;
}

static __attribute__((noinline)) Entry place_slowly(Layout *layout, const Program *program,
                                                    Entry entry, size_t at)
{
    const uint64_t mask = entry_address_mask(entry), given = entry & mask, tag = entry & ~mask;
    uint64_t address = entry_is_fetch(entry) ? program_unfold(program, (uint32_t)given) : given;
    Unit *unit = find_unit(layout, address);
    if (!unit)
        return tag | ((address | UNPLACED) & mask);
    if (is_bookkeeping(layout, unit, entry))
        return tag | PLACE_OF_BOOKKEEPING;
    if (unit->machine != layout->places->number)
        unit_place(&layout->placer, unit, layout->places, address);

    /* A shortcut adds to the whole entry, so no address of the unit may carry into the tag. */
    const uint64_t offset = address - unit->start, placed = (address + unit->shift) & mask;
    if (layout->serials && unit->kind == UNIT_BLOCK && unit->size <= SMALL_BLOCK_BYTES) {
        layout->serials[at] = unit->serial;
        return tag | placed;
    }
    if (write_memo(layout, unit, address))
        return tag | placed;
    if (offset <= placed && offset <= given &&
        unit->size - offset <= mask - (placed > given ? placed : given) &&
        !holds_other_units(layout, unit)) {
        Shortcut *shortcut = &shortcuts_in_force(layout)[entry >> ENTRY_KEY_SHIFT];
        if (shortcut->span == 0)
            layout->filled[layout->filled_count++] = (uint16_t)(shortcut - layout->shortcuts);
        unit->span = unit->size;
        *shortcut = (Shortcut){entry - offset, (tag | placed) - offset,
                               (uintptr_t)&unit->span - (uintptr_t)&no_span};
    }
    return tag | placed;
}

typedef struct {
    const uint32_t *memo;
    size_t at;
} Waiting;

static inline bool take_shortcut(const Shortcut *shortcuts, Entry entry, Entry *placed)
{
    const Shortcut *shortcut = &shortcuts[entry >> ENTRY_KEY_SHIFT];
    const uint64_t offset = entry - shortcut->base;
    if (__builtin_expect(offset >= *(const uint64_t *)((uintptr_t)&no_span + shortcut->span), 0))
        return false;
    *placed = shortcut->place + offset;
    return true;
}

/* Returns the first position from `at` on that its shortcut does not place, or `count`. */
static inline size_t take_shortcuts(const Shortcut *shortcuts, const Entry *entries, size_t at,
                                    size_t count, Entry *placed)
{
    enum { AT_ONCE = STREAM_LINE / sizeof(Entry) };
    for (; at + AT_ONCE <= count; at += AT_ONCE) {
        stream_expect(entries + at, CHUNK_ENTRIES * sizeof(Entry));
#pragma GCC unroll 8
        for (size_t i = 0; i < AT_ONCE; i++)
            if (!take_shortcut(shortcuts, entries[at + i], &placed[at + i]))
                return at + i;
    }
    while (at < count && take_shortcut(shortcuts, entries[at], &placed[at]))
        at++;
    return at;
}

/* Memos often miss the host's cache, so an access waits for its own while others go by. */
static inline bool place_in_heap(Layout *layout, const Entry *entries, size_t at, Entry *placed,
                                 Waiting **waiting)
{
    const uint64_t address = entries[at] & ENTRY_ADDRESS_MASK;
    if (entry_is_fetch(entries[at]) || entry_is_note(entries[at]))
        return false;
    if (layout->in_allocator) {
        if (!holds(layout->last_crowded, address))
            return false;
        placed[at] = (entries[at] - address) | PLACE_OF_BOOKKEEPING;
        return true;
    }
    const BlockPage *page = block_map_page(&layout->blocks, NULL, address);
    if (!page || page->machine != layout->places->number)
        return false;
    const uint32_t *memo = &page->memos[grain_in_page(address)];
    __builtin_prefetch(memo);
    *(*waiting)++ = (Waiting){memo, at};
    return true;
}

static inline Entry place_by_memo(Entry entry, uint64_t memo)
{
    return (entry & ~ENTRY_ADDRESS_MASK) |
           (DATA_AREA + (memo - 1) * BLOCK_GRAIN + entry % BLOCK_GRAIN);
}

void layout_place(Layout *layout, const Program *program, const Entry *entries, size_t count,
                  Entry *placed)
{
    Waiting waiting[CHUNK_ENTRIES], *waiting_end = waiting;
    if (layout->serials)
        __builtin_memset(layout->serials, 0, count * sizeof *layout->serials);
    for (size_t at = 0;; at++) {
        at = take_shortcuts(shortcuts_in_force(layout), entries, at, count, placed);
        if (at < count && place_in_heap(layout, entries, at, placed, &waiting_end))
            continue;

        /* What follows may change the units, and those that wait came first. */
        for (const Waiting *each = waiting; each < waiting_end; each++)
            placed[each->at] = *each->memo != 0
                                   ? place_by_memo(entries[each->at], *each->memo)
                                   : place_slowly(layout, program, entries[each->at], each->at);
        waiting_end = waiting;
        if (at == count)
            return;
        if (entry_is_note(entries[at]))
            layout_follow(layout, placed[at] = entries[at]);
        else
            placed[at] = place_slowly(layout, program, entries[at], at);
    }
}

static void remove_block(Layout *layout, uint64_t address)
{
    Unit *block = block_map_find(&layout->blocks, address);
    if (!block || block->start != address)
        return;
    block_map_set(&layout->blocks, layout->pool, address, address + block->size, NULL);
    unit_destroy(&layout->placer, block);
    if (layout->placer.retired_count >= MAX_RETIRED_UNITS)
        forget_sites(layout);
}

static uint64_t whole_grains(uint64_t size)
{
    return ((size | (size == 0)) + BLOCK_GRAIN - 1) & -(uint64_t)BLOCK_GRAIN;
}

static void add_block(Layout *layout, uint64_t address, uint64_t size)
{
    if (address % BLOCK_GRAIN != 0)
        return;
    remove_block(layout, address);
    Unit *block = unit_create(&layout->placer, (Extent){address, whole_grains(size), UNIT_BLOCK});
    block_map_set(&layout->blocks, layout->pool, address, address + block->size, block);
    if (holds(layout->last_crowded, address))
        return;
    Unit *surrounding = surrounding_unit(layout, address);
    if (surrounding) {
        surrounding->crowded = true;
        surrounding->span = 0;
        layout->last_crowded = surrounding;
    }
}

static void resize_block(Layout *layout, uint64_t address, uint64_t size)
{
    Unit *block = block_map_find(&layout->blocks, address);
    if (!block || block->start != address ||
        !unit_fits(&layout->placer, block, whole_grains(size))) {
        add_block(layout, address, size);
        return;
    }
    /* Only the end is touched, so that growing by steps does not take quadratic time. */
    uint64_t old = block->size, new = whole_grains(size);
    uint64_t kept = (address + (old < new ? old : new)) & -(uint64_t)BLOCK_TABLE;
    kept = kept > address ? kept : address;
    block_map_set(&layout->blocks, layout->pool, kept, address + old, NULL);
    block_map_set(&layout->blocks, layout->pool, kept, address + new, block);
    block->size = new;
    block->span = 0;
}

void layout_follow(Layout *layout, Entry note)
{
    uint64_t payload = entry_address(note);
    switch (note_kind(note)) {
    case NOTE_ALLOCATOR_ENTER:
    case NOTE_ALLOCATOR_LEAVE:
        layout->in_allocator = note_kind(note) == NOTE_ALLOCATOR_ENTER;
        break;
    case NOTE_OPERAND:
        layout->operand = payload;
        break;
    case NOTE_BLOCK:
        add_block(layout, payload, layout->operand);
        break;
    case NOTE_BLOCK_RESIZED:
        resize_block(layout, payload, layout->operand);
        break;
    case NOTE_BLOCK_FREED:
        remove_block(layout, payload);
        break;
    default:
        break;
    }
}

static void carve(Layout *layout, UnitList *list, uint64_t start, uint64_t size)
{
    layout->last_crowded = NULL;
    forget_sites(layout);
    unit_list_carve(list, &layout->placer, start, start + size);
}

void layout_unmap(Layout *layout, uint64_t start, uint64_t size)
{
    carve(layout, &layout->mappings, start, size);
}

void layout_map(Layout *layout, uint64_t start, uint64_t size, UnitKind kind, bool crowded)
{
    layout_unmap(layout, start, size);
    unit_list_insert(&layout->mappings, &layout->placer, &(Extent){start, size, kind}, 1);
    unit_list_find(&layout->mappings, start)->crowded = crowded;
}

void layout_remove_image(Layout *layout, uint64_t start, uint64_t size)
{
    carve(layout, &layout->images, start, size);
}

void layout_add_image(Layout *layout, const Extent *pieces, size_t count)
{
    const Extent *last = &pieces[count - 1];
    layout_remove_image(layout, pieces->start, last->start + last->size - pieces->start);
    unit_list_insert(&layout->images, &layout->placer, pieces, count);
}

void layout_anchor_stack(Layout *layout, Places *places, uint64_t low, uint64_t pointer,
                         uint64_t high)
{
    Placer *placer = &layout->placer;
    if (places->above_anchor && places->above_anchor->start == pointer)
        return;
    if (places->above_anchor) {
        unit_destroy(placer, places->below_anchor);
        unit_destroy(placer, places->above_anchor);
    }
    if (places->number == 0)
        placer_number(placer, places);
    forget_sites(layout);
    places->above_anchor = unit_create(placer, (Extent){pointer, high - pointer, UNIT_LOOSE});
    places->below_anchor = unit_create(placer, (Extent){low, pointer - low, UNIT_LOOSE});
    places->below_anchor->machine = places->number;
    places->below_anchor->shift = PLACE_OF_ANCHOR - pointer;
}
