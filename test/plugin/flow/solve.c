// flow_solve on its own: the edges that it chooses in small graphs, and its equations on random ones.
// RUN: %clang -std=c11 -O1 -Wall -Wextra -Werror -I%root/plugin -I%include %s %root/plugin/place/flow.c \
// RUN:   %root/plugin/ir/support.c -o solve
// RUN: ./solve
//
// A graph that breaks its rules is refused.
// RUN: not --crash ./solve uncountable 2>&1 | FileCheck %s --check-prefix=UNCOUNTABLE
// UNCOUNTABLE: flow_solve{{.*}} Assertion {{.*}}isinf
// RUN: not --crash ./solve disconnected 2>&1 | FileCheck %s --check-prefix=DISCONNECTED
// DISCONNECTED: write_equations{{.*}} Assertion
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "place/flow.h"

#define WANTED(from, to, cost) {from, to, cost, true, FLOW_UNUSED}
#define OTHER(from, to, cost) {from, to, cost, false, FLOW_UNUSED}
#define EXPECT_ROLES(roles, ...) expect_roles(__LINE__, roles, (FlowEdge[]){__VA_ARGS__})

enum { MOST_VERTICES = 12,
       MOST_EDGES = 48,
       GRAPHS = 20000,
       WALKS = 20 };

static void require(bool holds, const char *what, int number) {
    if (!holds) {
        fprintf(stderr, "failed: %s %d\n", what, number);
        exit(1);
    }
}

// `roles` has a letter for each edge: Counted, Derived, or - for unused.
static void expect_roles(int line, const char *roles, FlowEdge *edges) {
    free(flow_solve(edges, strlen(roles), MOST_VERTICES).items);
    for (size_t i = 0; roles[i]; i++)
        require("-CD"[edges[i].role] == roles[i], "the roles on line", line);
}

static void check_small_graphs(void) {
    // A straight line is counted once, where that is cheapest.
    EXPECT_ROLES("DCD", WANTED(0, 1, 3), WANTED(1, 2, 1), WANTED(2, 0, 2));
    // That may be on an edge that is not wanted.
    EXPECT_ROLES("DC", WANTED(0, 1, 3), OTHER(1, 0, 1));
    // The two arms of a branch give the code before and after it.
    EXPECT_ROLES("DCCD", WANTED(0, 1, 10), WANTED(1, 2, 4), WANTED(1, 2, 6), WANTED(2, 0, 10));
    // A loop needs one counter inside it, however dear.
    EXPECT_ROLES("CDCD", WANTED(0, 1, 1), WANTED(1, 2, 101), WANTED(2, 1, 100), WANTED(2, 0, 2));
    // A loop in which nothing is wanted needs none.
    EXPECT_ROLES("C--D", WANTED(0, 1, 1), OTHER(1, 2, 101), OTHER(2, 1, 100), WANTED(2, 0, 2));
    // Control may leave at vertex 1, as in a call, so the edges on both sides of it are counted.
    EXPECT_ROLES("C-C", WANTED(0, 1, 1), OTHER(1, 0, INFINITY), WANTED(1, 0, 1));
    // Each of three unwanted arms is cheaper than the wanted edge, but all of them together are not.
    EXPECT_ROLES("C---", WANTED(0, 1, 10), OTHER(1, 0, 4), OTHER(1, 0, 4), OTHER(1, 0, 4));
    EXPECT_ROLES("--", OTHER(0, 1, 1), OTHER(1, 0, 1));
}

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 33) % limit;
}

typedef struct {
    FlowEdge edges[MOST_EDGES];
    uint32_t edge_count;
    int64_t taken[MOST_EDGES]; // by the walks
} Graph;

static void add_random_edge(Graph *graph, uint32_t from, uint32_t to) {
    bool countable = random_below(5) > 0;
    graph->edges[graph->edge_count++] =
        (FlowEdge){from, to, countable ? (double)random_below(8) : INFINITY, countable && random_below(2), FLOW_UNUSED};
}

// Each vertex has an edge from a lower one and an edge to a lower one, so a walk can reach it and get back out.
// The further edges may be loops, or repeat another edge.
static void make_graph(Graph *graph, uint32_t vertex_count) {
    for (uint32_t vertex = 1; vertex < vertex_count; vertex++) {
        add_random_edge(graph, random_below(vertex), vertex);
        add_random_edge(graph, vertex, random_below(vertex));
    }
    for (uint32_t more = random_below(2 * vertex_count); more > 0; more--) {
        uint32_t from = random_below(vertex_count);
        add_random_edge(graph, from, random_below(vertex_count));
    }
}

static void walk(Graph *graph) {
    uint32_t vertex = 0;
    do {
        uint32_t edge = random_below(graph->edge_count);
        while (graph->edges[edge].from != vertex)
            edge = random_below(graph->edge_count);
        graph->taken[edge]++;
        vertex = graph->edges[edge].to;
    } while (vertex != 0);
}

// An edge's count as profmerge would find it, from the counted edges alone.
static int64_t evaluate(const Graph *graph, const FlowTerms *terms, uint32_t edge, uint32_t depth, int number) {
    require(graph->edges[edge].role != FLOW_UNUSED, "an unused edge is needed in graph", number);
    require(depth < graph->edge_count, "an edge depends on itself in graph", number);
    if (graph->edges[edge].role == FLOW_COUNTED)
        return graph->taken[edge];
    int64_t sum = 0;
    for (uint32_t i = 0; i < terms->count; i++)
        if (terms->items[i].derived == edge)
            sum += terms->items[i].sign * evaluate(graph, terms, terms->items[i].from, depth + 1, number);
    return sum;
}

// Returns how many of its edges were derived.
static int check_random_graph(int number) {
    Graph graph = {0};
    uint32_t vertex_count = 2 + random_below(MOST_VERTICES - 1);
    make_graph(&graph, vertex_count);
    for (int i = 0; i < WALKS; i++)
        walk(&graph);

    FlowTerms terms = flow_solve(graph.edges, graph.edge_count, vertex_count);
    int derived = 0;
    uint32_t counted = 0;
    for (uint32_t i = 0; i < graph.edge_count; i++) {
        const FlowEdge *edge = &graph.edges[i];
        if (edge->wanted)
            require(evaluate(&graph, &terms, i, 0, number) == graph.taken[i], "a wrong count in graph", number);
        require(edge->role != FLOW_COUNTED || !isinf(edge->cost), "an uncountable edge is counted in graph", number);
        derived += edge->role == FLOW_DERIVED;
        counted += edge->role == FLOW_COUNTED;
    }
    require(counted <= graph.edge_count - (vertex_count - 1), "a spanning tree needs fewer counters in graph", number);
    free(terms.items);
    return derived;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        FlowEdge uncountable[] = {WANTED(0, 1, INFINITY), WANTED(1, 0, INFINITY)};
        FlowEdge disconnected[] = {WANTED(1, 2, 1), WANTED(2, 1, 2)};
        free(flow_solve(strcmp(argv[1], "uncountable") == 0 ? uncountable : disconnected, 2, 3).items);
        return 0;
    }
    check_small_graphs();
    int derived = 0;
    for (int number = 0; number < GRAPHS; number++)
        derived += check_random_graph(number);
    require(derived > GRAPHS, "the random graphs test too few equations:", derived);
}
