/* In preorder, the nodes below a node are those that follow it, up to its end. So a group only has to remember the end
 * of the last node that it took: any node before that end lies below it. */
#include "profile/fold.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/node_cost.h"

#include <assert.h>

/* A total of 0 is never written, so a measure that few nodes have takes little real memory. */
static uint64_t *subtree_totals(const Profile *profile, Measure measure) {
    uint64_t *totals = xcalloc(profile->node_count, sizeof *totals);
    for (size_t i = profile->node_count; i-- > 0;) {
        const Node *node = &profile->nodes[i];
        uint64_t own = node_has_cost(node) ? node_value(profile, node, measure) : 0;
        if (own > 0)
            totals[i] = add_u64(totals[i], own);
        if (i != ROOT_NODE && totals[i] > 0)
            totals[node->parent] = add_u64(totals[node->parent], totals[i]);
    }
    return totals;
}

Fold fold_new(const Profile *profile, MeasureSet wanted) {
    Fold fold = {.wanted = wanted,
                 .has_cost = xcalloc(profile->node_count, sizeof(bool)),
                 .ends = xcalloc(profile->node_count, sizeof(uint32_t))};
    for (uint32_t i = (uint32_t)profile->node_count; i-- > 0;) {
        uint32_t parent = profile->nodes[i].parent;
        fold.ends[i] = fold.ends[i] ? fold.ends[i] : i + 1;
        fold.has_cost[i] = fold.has_cost[i] || node_has_cost(&profile->nodes[i]);
        if (i == ROOT_NODE)
            break;
        assert(parent < i && "a parent precedes its children, so going backwards finishes each node before its parent");
        fold.ends[parent] = fold.ends[parent] ? fold.ends[parent] : fold.ends[i];
        fold.has_cost[parent] |= fold.has_cost[i];
    }
    FOR_EACH_MEASURE (measure, wanted)
        fold.totals[measure] = subtree_totals(profile, measure);
    return fold;
}

void fold_free(Fold *fold) {
    FOR_EACH_MEASURE (measure, fold->wanted)
        free(fold->totals[measure]);
    free(fold->has_cost);
    free(fold->ends);
    free(fold->counted_to);
}

void fold_add(Fold *fold, uint32_t node, size_t group, Amounts sum) {
    assert(node >= fold->latest && "a node's ancestors must have been offered before it");
    fold->latest = node;
    while (fold->group_count <= group)
        *ARRAY_PUSH(fold->counted_to, fold->group_count) = 0;
    if (node < fold->counted_to[group])
        return;
    fold->counted_to[group] = fold->ends[node];
    FOR_EACH_MEASURE (measure, fold->wanted)
        sum[measure] = add_u64(sum[measure], fold->totals[measure][node]);
}
