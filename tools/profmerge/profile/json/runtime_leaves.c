/* Turns the "(lineprof)" leaves of an older JSON profile into overhead. */
#include "profile/json/runtime_leaves.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/index.h"
#include "profile/build/portions.h"
#include "profile/node_cost.h"

#include <string.h>

static bool is_runtime_leaf(const Node *node) {
    return node->library && strcmp(node->library, "(lineprof)") == 0;
}

/* lineprof wrote only times in such a leaf. If it has any other figure, that stays with its line. */
static void empty_leaf(Profile *profile, const Node *leaf) {
    Amounts cost, rest = {0};
    node_amounts(profile, leaf, cost);
    profile->overhead.cpu_ns = add_u64(profile->overhead.cpu_ns, cost[MEASURE_CPU_NS]);
    profile->overhead.wait_ns = add_u64(profile->overhead.wait_ns, cost[MEASURE_WAIT_NS]);
    amounts_merge(rest, cost, ~(measures_from(ORIGIN_SAMPLER) | MEASURE_BIT(MEASURE_WAIT_NS)));
    node_add_cost(profile, &profile->nodes[leaf->parent], rest);
}

void runtime_leaves_to_overhead(Profile *profile) {
    uint32_t *new_index = xcalloc(profile->node_count, sizeof *new_index);
    uint32_t kept = ROOT_NODE + 1;
    for (size_t i = kept; i < profile->node_count; i++) {
        Node node = profile->nodes[i];
        node.parent = new_index[node.parent];
        if (is_runtime_leaf(&node)) {
            empty_leaf(profile, &node);
            new_index[i] = node.parent;
        } else {
            profile->nodes[kept] = node;
            new_index[i] = kept++;
        }
    }
    if (kept < profile->node_count)
        index_drop(profile);
    profile->node_count = kept;
    for (size_t i = 0; i < profile->process_count; i++) {
        Process *process = &profile->processes[i];
        for (size_t j = 0; j < process->stop_count; j++)
            process->stops[j].node = new_index[process->stops[j].node];
    }
    portions_renumber(profile, &(Renumbering){.nodes = new_index});
    free(new_index);
}
