/* Folds the calling-context tree into a graph of functions. */
#include "report/analysis/call_graph.h"

#include "base/map.h"
#include "base/number.h"
#include "profile/fold.h"
#include "report/analysis/paths.h"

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
    Fold fold = fold_new(profile, graph->has_totals ? MEASURE_BIT(graph->weight) : 0);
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

static void keep_callers(const CallGraph *graph, bool *kept) {
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < graph->edge_count; i++)
            if (kept[graph->edges[i].callee] && !kept[graph->edges[i].caller])
                grew = kept[graph->edges[i].caller] = true;
    }
}

static void prune(const Profile *profile, CallGraph *graph, double node_threshold, double edge_threshold) {
    bool *kept = xcalloc(profile->function_count, sizeof *kept), *ran = xcalloc(profile->function_count, sizeof *ran);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const Function *function = &profile->functions[i];
        GraphNode *node = &graph->nodes[i];
        *node = (GraphNode){i, amount_without_callees(function->values, graph->weight), node->total};
        ran[i] = node->total || function->calls || !amounts_are_zero(function->values);
        kept[i] = ran[i] && reaches(graph, graph->has_totals ? node->total : node->self, node_threshold);
    }
    if (!graph->has_totals && graph->weight != MEASURE_CALLS)
        keep_callers(graph, kept);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        if (kept[i])
            graph->nodes[graph->node_count++] = graph->nodes[i];
        else
            graph->pruned_nodes += ran[i];
    }
    size_t count = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        GraphEdge edge = graph->edges[i];
        if (kept[edge.caller] && kept[edge.callee] &&
            (!graph->has_totals || reaches(graph, edge.total, edge_threshold)))
            graph->edges[count++] = edge;
    }
    graph->edge_count = count;
    free(kept);
    free(ran);
}

/* What these nodes have is taken from `outside`. */
static void add_library_functions(const Profile *profile, CallGraph *graph, double node_threshold) {
    graph->library = (const LibraryCost **)xcalloc(profile->library_cost_count, sizeof *graph->library);
    for (size_t i = 0; i < profile->library_cost_count; i++) {
        const LibraryCost *cost = &profile->library_costs[i];
        if (cost->instructions == 0 || !reaches(graph, cost->instructions, node_threshold))
            continue;
        graph->library[graph->library_count++] = cost;
        graph->outside = subtract_u64(graph->outside, cost->instructions);
    }
}

static int compare_own_costs(const void *left, const void *right) {
    const GraphNode *a = left, *b = right;
    return a->self != b->self ? compare_u64(b->self, a->self) : compare_u64(a->function, b->function);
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
                                 .has_totals = has_paths(weight),
                                 .whole = profile->totals[weight],
                                 .outside = profile->outside[weight],
                                 .nodes = xcalloc(profile->function_count, sizeof(GraphNode))}};
    add_paths(&folding);
    add_calls(&folding);
    map_free(&folding.edge_indexes);

    CallGraph graph = folding.graph;
    prune(profile, &graph, node_threshold, edge_threshold);
    if (weight == MEASURE_INSTRUCTIONS)
        add_library_functions(profile, &graph, node_threshold);
    array_sort(graph.nodes, graph.node_count, sizeof(GraphNode), graph.has_totals ? compare_nodes : compare_own_costs);
    array_sort(graph.edges, graph.edge_count, sizeof(GraphEdge), compare_edges);
    return graph;
}

void call_graph_free(CallGraph *graph) {
    free(graph->nodes);
    free(graph->edges);
    free((void *)graph->library);
    *graph = (CallGraph){0};
}
