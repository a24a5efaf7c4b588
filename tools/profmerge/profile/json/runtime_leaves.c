/* Turns the "(lineprof)" leaves of an older JSON profile into overhead. */
#include "profile/json/runtime_leaves.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/index.h"

#include <string.h>

static bool is_runtime_leaf(const Node *node) {
    return node->library && strcmp(node->library, "(lineprof)") == 0;
}

/* lineprof wrote only times in such a leaf. If it has any other figure, that stays with its line. */
static void empty_leaf(Node *leaf, Node *parent, Overhead *overhead) {
    overhead->cpu_ns = add_u64(overhead->cpu_ns, amount_without_callees(leaf->values, MEASURE_CPU_NS));
    overhead->wait_ns = add_u64(overhead->wait_ns, leaf->values[MEASURE_WAIT_NS]);
    amounts_merge(parent->values, leaf->values, ~(measures_from(ORIGIN_SAMPLER) | MEASURE_BIT(MEASURE_WAIT_NS)));
    free(leaf->library);
}

void runtime_leaves_to_overhead(Profile *profile) {
    uint32_t *new_index = xcalloc(profile->node_count, sizeof *new_index);
    uint32_t kept = ROOT_NODE + 1;
    for (size_t i = kept; i < profile->node_count; i++) {
        Node node = profile->nodes[i];
        node.parent = new_index[node.parent];
        if (is_runtime_leaf(&node)) {
            empty_leaf(&node, &profile->nodes[node.parent], &profile->overhead);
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
    free(new_index);
}
