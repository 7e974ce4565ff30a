/* A hash table from words to words. A zeroed Map is empty, and 0 is not a key. */
#ifndef BG_SIM_MAP_H
#define BG_SIM_MAP_H

#include "sim/pool.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t key, value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    uint32_t capacity, count;
} Map;

/* The key's value, or NULL. Valid until the map next changes. */
uint64_t *map_find(const Map *map, uint64_t key);

/* The same, but adds a missing key with the value 0. */
uint64_t *map_entry(Map *map, Pool *pool, uint64_t key);

/* Returns whether the key was there, and its value if so. */
bool map_remove(Map *map, uint64_t key, uint64_t *value);

void map_clear(Map *map, Pool *pool);

/* FNV-1a. */
#define HASH_SEED 0xcbf29ce484222325u
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count);

#endif
