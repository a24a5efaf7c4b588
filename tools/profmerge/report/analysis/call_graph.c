/* Folds the calling-context tree into a graph of functions. */
#include "report/analysis/call_graph.h"

#include "base/map.h"
#include "base/number.h"
#include "profile/columns.h"
#include "report/analysis/paths.h"

typedef struct {
    const Profile *profile;
    CallGraph graph; /* until it is pruned, its nodes are indexed by function */
    Map edge_indexes;
    uint32_t *node_depths, *edge_depths; /* how often each is on the path being walked */
} Folding;

static uint64_t weight(const Cost *cost, Metric metric) {
    const uint64_t weights[] = {[METRIC_TIME] = cost_cpu_ns(cost),
                                [METRIC_BYTES] = cost->alloc_bytes,
                                [METRIC_WAIT] = cost->wait_ns,
                                [METRIC_CALLS] = 0};
    return weights[metric];
}

static size_t edge_between(Folding *folding, uint32_t caller, uint32_t callee) {
    const uint32_t key[] = {caller, callee};
    bool added = false;
    uint64_t *index = map_put(&folding->edge_indexes, key, sizeof key, &added);
    if (added) {
        *index = folding->graph.edge_count;
        *ARRAY_PUSH(folding->graph.edges, folding->graph.edge_count) = (GraphEdge){.caller = caller, .callee = callee};
    }
    return *index;
}

static void pass(uint32_t *depth, bool entering, uint64_t *total, uint64_t amount) {
    if (!entering)
        --*depth;
    else if ((*depth)++ == 0)
        *total = add_u64(*total, amount);
}

static void visit(uint32_t index, bool entering, void *data) {
    Folding *folding = data;
    const Node *node = &folding->profile->nodes[index];
    uint32_t function = folding->profile->nodes[node_of_line(folding->profile, index)].function;
    if (function == NO_INDEX)
        return;
    GraphNode *vertex = &folding->graph.nodes[function];
    if (entering)
        vertex->self = add_u64(vertex->self, weight(&node->self, folding->graph.metric));
    if (node->library)
        return;
    uint64_t total = weight(&node->total, folding->graph.metric);
    pass(&folding->node_depths[function], entering, &vertex->total, total);
    uint32_t caller = folding->profile->nodes[node->parent].function;
    if (caller != NO_INDEX) {
        size_t edge = edge_between(folding, caller, function);
        pass(&folding->edge_depths[edge], entering, &folding->graph.edges[edge].total, total);
    }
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
    return graph->metric == METRIC_CALLS || share_of(total, graph->whole) >= threshold;
}

static void prune(const Profile *profile, CallGraph *graph, double node_threshold, double edge_threshold) {
    bool *kept = xcalloc(profile->function_count, sizeof *kept);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        GraphNode node = {i, graph->nodes[i].self, graph->nodes[i].total};
        if (!node.total && !profile->functions[i].calls && !profile->functions[i].values[COLUMN_COUNT])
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

CallGraph call_graph_of(const Profile *profile, Metric metric, double node_threshold, double edge_threshold) {
    Folding folding = {.profile = profile,
                       .graph = {.metric = metric,
                                 .whole = weight(&profile->nodes[0].total, metric),
                                 .outside = weight(&profile->outside, metric),
                                 .nodes = xcalloc(profile->function_count, sizeof(GraphNode))},
                       .node_depths = xcalloc(profile->function_count, sizeof(uint32_t)),
                       .edge_depths = xcalloc(profile->node_count, sizeof(uint32_t))};
    paths_walk(profile, visit, &folding);
    add_calls(&folding);
    map_free(&folding.edge_indexes);
    free(folding.node_depths);
    free(folding.edge_depths);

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
