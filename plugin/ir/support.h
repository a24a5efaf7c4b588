/* Memory, lists and maps for the passes. Running out of memory stops the compiler. */
#ifndef PLUGIN_IR_SUPPORT_H
#define PLUGIN_IR_SUPPORT_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define NONE UINT32_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void *allocate(size_t count, size_t size); /* zeroed; the caller frees it */
char *copy_text(const char *text, size_t size);
bool starts_with(const char *text, const char *prefix);

/* A growable array, empty when zeroed. Its owner frees `items`. */
#define LIST(Type)                \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }
#define LIST_ADD(list, ...)                                                                        \
    ((list).items = make_room((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define FOR_EACH(Type, item, list) for (Type *item = (list).items; item && item < (list).items + (list).count; item++)
#define LIST_SORT(list, compare) sort_items((list).items, (list).count, sizeof *(list).items, compare)

void *make_room(void *items, uint32_t count, uint32_t *capacity, size_t size);
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A map from a pointer or a 64-bit hash to an index, empty when zeroed. There is no way to list its
 * entries, because their order would make the emitted code depend on addresses. */
typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key); /* NONE if absent */
void map_set(Map *map, uint64_t key, uint32_t value);
void map_free(Map *map);

static inline uint64_t pointer_key(const void *pointer) {
    return (uintptr_t)pointer;
}

uint64_t text_key(const char *text);
uint64_t combine_keys(uint64_t first, uint64_t second);

#endif
