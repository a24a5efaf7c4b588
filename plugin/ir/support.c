#include "ir/support.h"

#include <stdio.h>
#include <string.h>

#include "lineprof/source_text.h"

struct MapEntry {
    uint64_t key;
    uint32_t value;
    bool used;
};

static void *checked(void *memory) {
    if (!memory) {
        fputs("error: lineprof: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

char *copy_text(const char *text, size_t size) {
    char *copy = allocate(size + 1, 1);
    return size ? memcpy(copy, text, size) : copy;
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void *make_room(void *items, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = *capacity ? 2 * *capacity : 4;
    return checked(realloc(items, *capacity * size));
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}

uint64_t text_key(const char *text) {
    return lineprof_hash(LINEPROF_HASH_START, text, strlen(text));
}

uint64_t combine_keys(uint64_t first, uint64_t second) {
    char both[sizeof first + sizeof second];
    memcpy(both, &first, sizeof first);
    memcpy(both + sizeof first, &second, sizeof second);
    return lineprof_hash(LINEPROF_HASH_START, both, sizeof both);
}

static struct MapEntry *find_entry(const Map *map, uint64_t key) {
    assert(map->count < map->capacity); /* there is an unused entry, so the search ends */
    for (size_t at = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;; at++) {
        struct MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->used || entry->key == key)
            return entry;
    }
}

uint32_t map_get(const Map *map, uint64_t key) {
    const struct MapEntry *entry = map->count ? find_entry(map, key) : NULL;
    return entry && entry->used ? entry->value : NONE;
}

static void grow(Map *map) {
    Map larger = {NULL, map->count, map->capacity ? 4 * map->capacity : 16};
    larger.entries = allocate(larger.capacity, sizeof *larger.entries);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].used)
            *find_entry(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
}

void map_set(Map *map, uint64_t key, uint32_t value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    struct MapEntry *entry = find_entry(map, key);
    map->count += !entry->used;
    *entry = (struct MapEntry){key, value, true};
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
