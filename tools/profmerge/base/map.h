/* A hash map from bytes to a 64-bit value, usually an index. Start from `Map map = {0}`.
 * Keys are copied. A struct used as a key must have no padding. */
#ifndef PROFMERGE_BASE_MAP_H
#define PROFMERGE_BASE_MAP_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
    Buffer keys;
} Map;

/* The key's value, or null. This pointer and map_put's are valid until the next map_put. */
uint64_t *map_find(const Map *map, const void *key, size_t size);
/* The key's value, which starts at 0. `added` may be null. */
uint64_t *map_put(Map *map, const void *key, size_t size, bool *added);

/* For a map that is used as a set. Adds the key, and tells whether it is new. */
bool map_add(Map *map, const void *key, size_t size);
/* For a map from keys to the indexes of an array. It numbers the keys 0, 1, 2 and so on as it first meets them, so a
 * key is new if its number is the array's length:
 *
 *     size_t index = map_number(&by_id, &id, sizeof id);
 *     if (index == count)
 *         ARRAY_PUSH(items, count)->id = id; */
size_t map_number(Map *map, const void *key, size_t size);

uint64_t *map_find_text(const Map *map, const char *key);
uint64_t *map_put_text(Map *map, const char *key, bool *added);

/* Leaves the map empty and usable. */
void map_free(Map *map);

#endif
