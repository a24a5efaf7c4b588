/* A hash map from 64-bit keys to pointers. Start it zeroed, and hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_MAP_H
#define LINEPROF_RUNTIME_MAP_H

#include "base/system.h"

typedef struct {
    struct MapTable *table;
} Map;

/* Null if the key is absent. */
void *map_get(const Map *map, uint64_t key);

/* Adds or replaces a value, which must not be null. False if memory ran out. */
bool map_put(Map *map, uint64_t key, void *value);

/* Scatters the bits of a number, one to one. */
static inline uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return bits ^ bits >> 32;
}

#endif
