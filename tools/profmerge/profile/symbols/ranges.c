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
    _Static_assert(offsetof(Range, start) == 0, "the search goes by a range's first field");
    size_t started = array_count_up_to(ranges->all, ranges->count, sizeof(Range), address);
    for (size_t i = started; i > 0 && ranges->all[i - 1].reach > address; i--)
        if (ranges->all[i - 1].end > address)
            return &ranges->all[i - 1];
    return NULL;
}

void ranges_free(Ranges *ranges) {
    free(ranges->all);
}
