/* Adds up at_peak_bytes by line. */
#include "report/analysis/peak_holders.h"

#include "base/map.h"
#include "profile/node_cost.h"
#include "profile/query.h"

/* One for each path that held memory, with the bytes of its library leaves. */
static PeakHolders paths_at_peak(const Profile *profile) {
    PeakHolders paths = {0};
    Map by_node = {0};
    for (uint32_t i = 0; profile->totals[MEASURE_AT_PEAK_BYTES] > 0 && i < profile->node_count; i++) {
        uint64_t bytes = node_value(profile, &profile->nodes[i], MEASURE_AT_PEAK_BYTES);
        if (bytes == 0)
            continue;
        uint32_t node = profile_line_node(profile, i);
        size_t index = map_number(&by_node, &node, sizeof node);
        while (index >= paths.count)
            *ARRAY_PUSH(paths.items, paths.count) = (PeakHolder){profile_node_place(profile, node), .node = node};
        paths.items[index].bytes = add_u64(paths.items[index].bytes, bytes);
    }
    map_free(&by_node);
    return paths;
}

static void add_path(PeakHolders *holders, size_t index, PeakHolder path) {
    while (index >= holders->count)
        ARRAY_PUSH(holders->items, holders->count)->place = path.place;
    PeakHolder *holder = &holders->items[index];
    holder->bytes = add_u64(holder->bytes, path.bytes);
    if (path.bytes > holder->node_bytes) {
        holder->node = path.node;
        holder->node_bytes = path.bytes;
    }
}

static int compare_holders(const void *left, const void *right) {
    const PeakHolder *a = left, *b = right;
    int order = compare_u64(b->bytes, a->bytes);
    order = order ? order : place_compare(a->place, b->place);
    return order ? order : compare_u64(a->node, b->node);
}

PeakHolders peak_holders_of(const Profile *profile) {
    PeakHolders paths = paths_at_peak(profile), holders = {0};
    Map by_place = {0};
    for (size_t i = 0; i < paths.count; i++)
        add_path(&holders, map_number(&by_place, &paths.items[i].place, sizeof(Place)), paths.items[i]);
    map_free(&by_place);
    free(paths.items);
    array_sort(holders.items, holders.count, sizeof(PeakHolder), compare_holders);
    return holders;
}
