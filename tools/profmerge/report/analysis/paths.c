/* The nodes of each line. */
#include "report/analysis/paths.h"

#include "profile/query.h"

LineNodes line_nodes_of(const Profile *profile) {
    LineNodes lists = {unset_indexes(profile->line_count), unset_indexes(profile->node_count)};
    for (uint32_t node = profile->node_count - 1; node != ROOT_NODE; node--) {
        uint32_t row = profile_node_row(profile, node);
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
