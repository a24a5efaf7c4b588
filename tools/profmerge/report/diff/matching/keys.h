/* Pairs the items of two lists by 64-bit keys. A key of 0 takes no part. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_KEYS_H
#define PROFMERGE_REPORT_DIFF_MATCHING_KEYS_H

#include "report/diff/matching/match.h"

typedef struct {
    uint64_t *keys[SIDES];
    size_t count[SIDES];
} KeyLists;

/* A key for the two together, in that order. Never 0. */
static inline uint64_t combine_keys(uint64_t key, uint64_t more) {
    uint64_t mixed = ((key << 23 | key >> 41) ^ more) * UINT64_C(0x9e3779b97f4a7c15) + key;
    return (mixed ^ mixed >> 32) | 1;
}

uint64_t key_of_text(const char *text, size_t size);

/* Lists of zeros, for the caller to fill. */
KeyLists key_lists_new(size_t old_count, size_t new_count);

/* Makes repeated keys distinct, so that the nth copy on one side pairs with the nth on the other. */
void number_repeated_keys(KeyLists lists);

/* Gives for each old item the new item with its key, if each side has that key just once, and otherwise NO_INDEX.
 * It frees the lists, and the caller frees the result. */
uint32_t *pair_unique_keys(KeyLists lists);

#endif
