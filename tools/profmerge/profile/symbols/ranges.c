/* A sorted array, searched backwards from the last range that starts at or before the address. */
#include "profile/symbols/ranges.h"

#include "base/memory.h"
#include "base/number.h"

void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, size_t item) {
    Range range = {.start = start, .end = end, .order = (uint32_t)ranges->count, .item = (uint32_t)item};
    if (start < end)
        *ARRAY_PUSH(ranges->all, ranges->count) = range;
}

static int compare_ranges(const void *left, const void *right) {
    const Range *a = left;
    const Range *b = right;
    return a->start != b->start ? compare_u64(a->start, b->start) : compare_u64(a->order, b->order);
}

void ranges_sort(Ranges *ranges) {
    array_sort(ranges->all, ranges->count, sizeof *ranges->all, compare_ranges);
    uint64_t reach = 0;
    for (size_t i = 0; i < ranges->count; i++)
        reach = ranges->all[i].reach = max_u64(reach, ranges->all[i].end);
}

const Range *ranges_find(const Ranges *ranges, uint64_t address) {
    size_t low = 0;
    size_t high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->all[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low > 0 && ranges->all[low - 1].reach > address; low--)
        if (ranges->all[low - 1].end > address)
            return &ranges->all[low - 1];
    return NULL;
}

void ranges_free(Ranges *ranges) {
    free(ranges->all);
}
