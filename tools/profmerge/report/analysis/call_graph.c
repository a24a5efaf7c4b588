/* Folds the calling-context tree into a graph of functions. */
#include "report/analysis/call_graph.h"

#include "base/map.h"
#include "base/number.h"
#include "profile/fold.h"

typedef struct {
    const Profile *profile;
    CallGraph graph; /* until it is pruned, its nodes are indexed by function */
    Map edge_indexes;
} Folding;

static size_t edge_between(Folding *folding, uint32_t caller, uint32_t callee) {
    const uint32_t key[] = {caller, callee};
    size_t index = map_number(&folding->edge_indexes, key, sizeof key);
    if (index == folding->graph.edge_count)
        *ARRAY_PUSH(folding->graph.edges, folding->graph.edge_count) = (GraphEdge){.caller = caller, .callee = callee};
    return index;
}

static void add_total(Fold *fold, uint32_t node, size_t group, Measure weight, uint64_t *total) {
    Amounts sum = {0};
    fold_add(fold, node, group, sum);
    *total = add_u64(*total, sum[weight]);
}

/* Sums the totals of functions and of edges in one fold. A function's group is its index, and the edges' groups are
 * numbered after all of those. */
static void add_paths(Folding *folding) {
    const Profile *profile = folding->profile;
    CallGraph *graph = &folding->graph;
    Fold fold = fold_new(profile, MEASURE_BIT(graph->weight));
    for (uint32_t i = 0; i < profile->node_count; i++) {
        uint32_t function = profile->nodes[i].function;
        if (function == NO_INDEX)
            continue;
        add_total(&fold, i, function, graph->weight, &graph->nodes[function].total);
        uint32_t caller = profile->nodes[profile->nodes[i].parent].function;
        if (caller == NO_INDEX)
            continue;
        size_t edge = edge_between(folding, caller, function);
        add_total(&fold, i, profile->function_count + edge, graph->weight, &graph->edges[edge].total);
    }
    fold_free(&fold);
}

static void add_calls(Folding *folding) {
    for (size_t i = 0; i < folding->profile->call_count; i++) {
        const Call *call = &folding->profile->calls[i];
        if (!call->count || call->caller == NO_INDEX || call->callee == NO_INDEX)
            continue;
        size_t edge = edge_between(folding, call->caller, call->callee);
        folding->graph.edges[edge].calls = add_u64(folding->graph.edges[edge].calls, call->count);
    }
}

static bool reaches(const CallGraph *graph, uint64_t total, double threshold) {
    return graph->weight == MEASURE_CALLS || share_of(total, graph->whole) >= threshold;
}

static void prune(const Profile *profile, CallGraph *graph, double node_threshold, double edge_threshold) {
    bool *kept = xcalloc(profile->function_count, sizeof *kept);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        GraphNode node = {i, amount_without_callees(profile->functions[i].values, graph->weight),
                          graph->nodes[i].total};
        if (!node.total && !profile->functions[i].calls && amounts_are_zero(profile->functions[i].values))
            continue;
        kept[i] = reaches(graph, node.total, node_threshold);
        if (kept[i])
            graph->nodes[graph->node_count++] = node;
        else
            graph->pruned_nodes++;
    }
    size_t count = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        GraphEdge edge = graph->edges[i];
        if (kept[edge.caller] && kept[edge.callee] && reaches(graph, edge.total, edge_threshold))
            graph->edges[count++] = edge;
    }
    graph->edge_count = count;
    free(kept);
}

static int compare_nodes(const void *left, const void *right) {
    const GraphNode *a = left, *b = right;
    return a->total != b->total ? compare_u64(b->total, a->total) : compare_u64(a->function, b->function);
}

static int compare_edges(const void *left, const void *right) {
    const GraphEdge *a = left, *b = right;
    if (a->total != b->total)
        return compare_u64(b->total, a->total);
    return a->caller != b->caller ? compare_u64(a->caller, b->caller) : compare_u64(a->callee, b->callee);
}

CallGraph call_graph_of(const Profile *profile, Measure weight, double node_threshold, double edge_threshold) {
    Folding folding = {.profile = profile,
                       .graph = {.weight = weight,
                                 .whole = profile->totals[weight],
                                 .outside = profile->outside[weight],
                                 .nodes = xcalloc(profile->function_count, sizeof(GraphNode))}};
    add_paths(&folding);
    add_calls(&folding);
    map_free(&folding.edge_indexes);

    CallGraph graph = folding.graph;
    prune(profile, &graph, node_threshold, edge_threshold);
    array_sort(graph.nodes, graph.node_count, sizeof(GraphNode), compare_nodes);
    array_sort(graph.edges, graph.edge_count, sizeof(GraphEdge), compare_edges);
    return graph;
}

void call_graph_free(CallGraph *graph) {
    free(graph->nodes);
    free(graph->edges);
    *graph = (CallGraph){0};
}
