/* Ways through the calling-context tree. None recurses, as a path can be thousands of calls deep. */
#include "report/analysis/paths.h"

#include "base/memory.h"
#include "profile/build/builder.h"
#include "profile/query.h"

void paths_walk(const Profile *profile, void (*visit)(uint32_t node, bool entering, void *data), void *data) {
    /* The nodes are in preorder, so each one's parent is on the path to the one before it. */
    uint32_t open = ROOT_NODE;
    for (uint32_t node = ROOT_NODE + 1; node <= profile->node_count; node++) {
        uint32_t parent = node < profile->node_count ? profile->nodes[node].parent : ROOT_NODE;
        for (; open != parent; open = profile->nodes[open].parent)
            visit(open, false, data);
        if (node < profile->node_count)
            visit(open = node, true, data);
    }
}

uint32_t node_row(const Profile *profile, uint32_t node) {
    Place place = profile_node_place(profile, node);
    const Line *line = place.file == NO_INDEX ? NULL : profile_line(profile, place.file, place.line);
    return line ? (uint32_t)(line - profile->lines) : NO_INDEX;
}

uint32_t node_of_line(const Profile *profile, uint32_t node) {
    return profile->nodes[node].library ? profile->nodes[node].parent : node;
}

LineNodes line_nodes_of(const Profile *profile) {
    LineNodes lists = {unset_indexes(profile->line_count), unset_indexes(profile->node_count)};
    for (uint32_t node = profile->node_count - 1; node != ROOT_NODE; node--) {
        uint32_t row = node_row(profile, node);
        if (row == NO_INDEX)
            continue;
        lists.next[node] = lists.first[row];
        lists.first[row] = node;
    }
    return lists;
}

void line_nodes_free(LineNodes *lists) {
    free(lists->first);
    free(lists->next);
}
