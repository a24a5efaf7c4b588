/* Ranges of addresses, which may nest, each with a number. Start from `Ranges ranges = {0}`, add
 * outer ranges before those inside them, sort, and then search. */
#ifndef PROFMERGE_PROFILE_SYMBOLS_RANGES_H
#define PROFMERGE_PROFILE_SYMBOLS_RANGES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t start, end;
    uint64_t reach; /* the highest end of this range and those before it */
    uint32_t order; /* how many ranges were added before it */
    uint32_t item;
} Range;

typedef struct {
    Range *all;
    size_t count;
} Ranges;

void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, size_t item);
void ranges_sort(Ranges *ranges);

/* The innermost range that holds the address, or null. */
const Range *ranges_find(const Ranges *ranges, uint64_t address);

void ranges_free(Ranges *ranges);

#endif
