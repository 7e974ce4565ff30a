/* Open addressing with linear probing. */
#include "sim/map.h"

static uint32_t home_of(const Map *map, uint64_t key)
{
    return (uint32_t)((key * 0x9e3779b97f4a7c15u >> 32) * map->capacity >> 32);
}

/* The key's slot, or the empty one where it would go. */
static MapSlot *probe(const Map *map, uint64_t key)
{
    uint32_t at = home_of(map, key);
    while (map->slots[at].key != key && map->slots[at].key != 0)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static void grow(Map *map, Pool *pool)
{
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 4;
    map->slots = pool_take(pool, map->capacity * sizeof(MapSlot));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key) = old.slots[i];
    map_clear(&old, pool);
}

uint64_t *map_find(const Map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    MapSlot *slot = probe(map, key);
    return slot->key ? &slot->value : NULL;
}

uint64_t *map_entry(Map *map, Pool *pool, uint64_t key)
{
    if (map->count >= map->capacity - map->capacity / 4)
        grow(map, pool);
    MapSlot *slot = probe(map, key);
    if (!slot->key) {
        *slot = (MapSlot){key, 0};
        map->count++;
    }
    return &slot->value;
}

bool map_remove(Map *map, uint64_t key, uint64_t *value)
{
    MapSlot *slot = map->count ? probe(map, key) : NULL;
    if (!slot || !slot->key)
        return false;
    *value = slot->value;
    map->count--;

    /* Close the gap, so that probes need no tombstones. */
    uint32_t mask = map->capacity - 1, gap = (uint32_t)(slot - map->slots);
    for (uint32_t at = (gap + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].key = 0;
    return true;
}

void map_clear(Map *map, Pool *pool)
{
    pool_give(pool, map->slots, map->capacity * sizeof(MapSlot));
    *map = (Map){0};
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}
