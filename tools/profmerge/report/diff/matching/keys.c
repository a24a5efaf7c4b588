/* An open-addressed table of keys that are hashes already, sized once. */
#include "report/diff/matching/keys.h"

#include "base/memory.h"

#include <xxhash.h>

enum { ABSENT = 0, REPEATED = -1 };

typedef struct {
    uint64_t key;
    int32_t seen[SIDES]; /* ABSENT, REPEATED, or one more than the index of the only item; when numbering, a count */
} Slot;

typedef struct {
    Slot *slots;
    size_t mask;
} KeyTable;

static KeyTable table_for(size_t key_count) {
    size_t size = 4;
    while (size < key_count + key_count / 2 + 1)
        size *= 2;
    return (KeyTable){xcalloc(size, sizeof(Slot)), size - 1};
}

/* The key's slot, or the empty one where it belongs. */
static Slot *find_slot(KeyTable table, uint64_t key) {
    size_t at = key >> 24 & table.mask;
    while (table.slots[at].key != 0 && table.slots[at].key != key)
        at = (at + 1) & table.mask;
    return &table.slots[at];
}

uint64_t key_of_text(const char *text, size_t size) {
    return XXH3_64bits(text, size) | 1;
}

KeyLists key_lists_new(size_t old_count, size_t new_count) {
    return (KeyLists){{xcalloc(old_count, sizeof(uint64_t)), xcalloc(new_count, sizeof(uint64_t))},
                      {old_count, new_count}};
}

void number_repeated_keys(KeyLists lists) {
    KeyTable table = table_for(lists.count[OLD] + lists.count[NEW]);
    for (Side side = OLD; side < SIDES; side++) {
        for (size_t i = 0; i < lists.count[side]; i++) {
            uint64_t key = lists.keys[side][i];
            if (key == 0)
                continue;
            Slot *slot = find_slot(table, key);
            slot->key = key;
            lists.keys[side][i] = combine_keys(key, (uint64_t)slot->seen[side]++);
        }
    }
    free(table.slots);
}

static void note_keys(KeyTable table, KeyLists lists, Side side) {
    for (size_t i = 0; i < lists.count[side]; i++) {
        uint64_t key = lists.keys[side][i];
        Slot *slot = find_slot(table, key);
        if (key == 0 || (side == NEW && slot->key == 0))
            continue;
        slot->key = key;
        slot->seen[side] = slot->seen[side] == ABSENT ? (int32_t)i + 1 : REPEATED;
    }
}

uint32_t *pair_unique_keys(KeyLists lists) {
    KeyTable table = table_for(lists.count[OLD]);
    note_keys(table, lists, OLD);
    note_keys(table, lists, NEW);
    uint32_t *partners = xreallocarray(NULL, lists.count[OLD], sizeof *partners);
    for (size_t i = 0; i < lists.count[OLD]; i++) {
        const Slot *slot = find_slot(table, lists.keys[OLD][i]);
        partners[i] = slot->seen[OLD] > 0 && slot->seen[NEW] > 0 ? (uint32_t)slot->seen[NEW] - 1 : NO_INDEX;
    }
    free(table.slots);
    free(lists.keys[OLD]);
    free(lists.keys[NEW]);
    return partners;
}
