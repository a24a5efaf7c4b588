/* A hash map with linear probing. It is valid after every store, so a child can go on using it even if another
 * thread was changing it at the fork. */
#include "base/map.h"

#include "base/memory.h"

#define FIRST_CAPACITY 32
#define LARGEST_KEPT_CAPACITY 1024 /* larger tables are unmapped when they are outgrown */

typedef struct {
    uint64_t key;
    void *value;
} Entry;

typedef struct MapTable {
    size_t capacity, count;
    Entry entries[];
} MapTable;

static size_t table_bytes(size_t capacity) {
    return sizeof(MapTable) + capacity * sizeof(Entry);
}

static Entry *find_entry(MapTable *table, uint64_t key) {
    for (size_t i = mix_bits(key);; i++) {
        Entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->value || entry->key == key)
            return entry;
    }
}

static bool grow(Map *map) {
    MapTable *old = map->table;
    size_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    size_t size = table_bytes(capacity);
    MapTable *table = capacity > LARGEST_KEPT_CAPACITY ? memory_map(size) : memory_take(size);
    if (!table)
        return false;
    table->capacity = capacity;
    table->count = old ? old->count : 0;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->entries[i].value)
            *find_entry(table, old->entries[i].key) = old->entries[i];
    PUBLISH(map->table, table);
    if (old && old->capacity > LARGEST_KEPT_CAPACITY)
        memory_unmap(old, table_bytes(old->capacity));
    return true;
}

void *map_get(const Map *map, uint64_t key) {
    return map->table ? find_entry(map->table, key)->value : NULL;
}

bool map_put(Map *map, uint64_t key, void *value) {
    bool is_full = !map->table || map->table->count >= map->table->capacity / 4 * 3;
    if (is_full && !grow(map))
        return false;
    Entry *entry = find_entry(map->table, key);
    if (!entry->value)
        map->table->count++;
    entry->key = key;
    PUBLISH(entry->value, value);
    return true;
}
