/* A hash map with open addressing. The keys lie end to end in one buffer. */
#include "base/map.h"

#include <string.h>
#include <xxhash.h>

struct MapSlot {
    uint64_t value;
    size_t key_at;
    uint32_t key_size;
    uint32_t hash; /* 0 in an empty slot */
};

static uint32_t hash_of(const void *key, size_t size) {
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    return hash ? hash : 1;
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct MapSlot *slot_for(const Map *map, const void *key, size_t size, uint32_t hash) {
    for (size_t i = hash;; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->hash == 0)
            return slot;
        if (slot->hash == hash && slot->key_size == size &&
            (size == 0 || memcmp(map->keys.data + slot->key_at, key, size) == 0))
            return slot;
    }
}

static void grow(Map *map) {
    size_t capacity = map->capacity ? 2 * map->capacity : 16;
    struct MapSlot *slots = xcalloc(capacity, sizeof *slots);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].hash == 0)
            continue;
        size_t at = map->slots[i].hash & (capacity - 1);
        while (slots[at].hash != 0)
            at = (at + 1) & (capacity - 1);
        slots[at] = map->slots[i];
    }
    free(map->slots);
    map->slots = slots;
    map->capacity = capacity;
}

uint64_t *map_find(const Map *map, const void *key, size_t size) {
    if (map->count == 0)
        return NULL;
    struct MapSlot *slot = slot_for(map, key, size, hash_of(key, size));
    return slot->hash ? &slot->value : NULL;
}

uint64_t *map_put(Map *map, const void *key, size_t size, bool *added) {
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    uint32_t hash = hash_of(key, size);
    struct MapSlot *slot = slot_for(map, key, size, hash);
    if (added)
        *added = slot->hash == 0;
    if (slot->hash == 0) {
        *slot = (struct MapSlot){.key_at = map->keys.size, .key_size = (uint32_t)size, .hash = hash};
        buffer_add(&map->keys, key, size);
        map->count++;
    }
    return &slot->value;
}

bool map_add(Map *map, const void *key, size_t size) {
    bool added = false;
    map_put(map, key, size, &added);
    return added;
}

size_t map_number(Map *map, const void *key, size_t size) {
    bool added = false;
    uint64_t *number = map_put(map, key, size, &added);
    if (added)
        *number = map->count - 1;
    return *number;
}

uint64_t *map_find_text(const Map *map, const char *key) {
    return map_find(map, key, strlen(key));
}

uint64_t *map_put_text(Map *map, const char *key, bool *added) {
    return map_put(map, key, strlen(key), added);
}

void map_free(Map *map) {
    free(map->slots);
    buffer_free(&map->keys);
    *map = (Map){0};
}
