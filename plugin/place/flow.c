/* If the edges outside a spanning tree are counted, the counts of the edges in the tree follow. So the
 * tree is built from the edges that would cost most to count.
 *
 * Not every edge is wanted, though. The two ends of an unwanted tree edge are merged into one group of
 * vertices, for which the rule of flow holds as it does for one vertex. An unwanted edge that then starts
 * and ends in the same group appears in no equation, so it need not be counted. */
#include "place/flow.h"

#include <math.h>

/* What one more counter costs in code size and lost simplifications, as a share of its own cost. */
#define SPREAD_PENALTY 0.25
enum { ROUNDS = 3 };

typedef struct {
    uint64_t ends; /* the two groups that it joins, or 0 to sort by cost alone */
    double cost;
    uint32_t edge;
} Ranked;

typedef struct {
    FlowEdge *edges;
    uint32_t edge_count, vertex_count;
    uint32_t *group; /* union-find over the vertices */
    double *costs;
    Ranked *ranked;
} Solver;

static uint32_t group_of(const Solver *solver, uint32_t vertex) {
    while (solver->group[vertex] != vertex)
        vertex = solver->group[vertex] = solver->group[solver->group[vertex]];
    return vertex;
}

static void separate_all(const Solver *solver) {
    for (uint32_t i = 0; i < solver->vertex_count; i++)
        solver->group[i] = i;
}

/* Merges the groups of an edge's ends, and returns false if they were one already. A group is known by
 * its lowest vertex, so the outside's group is always 0. */
static bool join_ends(const Solver *solver, const FlowEdge *edge) {
    uint32_t a = group_of(solver, edge->from), b = group_of(solver, edge->to);
    solver->group[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

static int by_ends_then_dearest(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->ends != b->ends)
        return COMPARE(a->ends, b->ends);
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(b->edge, a->edge);
}

static void choose_roles(const Solver *solver) {
    for (uint32_t i = 0; i < solver->edge_count; i++)
        solver->ranked[i] = (Ranked){0, solver->costs[i], i};
    sort_items(solver->ranked, solver->edge_count, sizeof *solver->ranked, by_ends_then_dearest);
    separate_all(solver);
    for (uint32_t i = 0; i < solver->edge_count; i++) {
        FlowEdge *edge = &solver->edges[solver->ranked[i].edge];
        edge->role = join_ends(solver, edge) ? FLOW_DERIVED : FLOW_COUNTED;
    }

    separate_all(solver);
    FlowEdge *end = solver->edges + solver->edge_count;
    for (FlowEdge *edge = solver->edges; edge < end; edge++)
        if (edge->role == FLOW_DERIVED && !edge->wanted)
            join_ends(solver, edge);
    for (FlowEdge *edge = solver->edges; edge < end; edge++)
        if (!edge->wanted && group_of(solver, edge->from) == group_of(solver, edge->to))
            edge->role = FLOW_UNUSED;
}

/* Unwanted edges between the same two groups, such as the arms of a branch that holds no marker,
 * are counted all together or not at all. So the dearest of them is given the cost of them all, which
 * makes the next round more likely to put it in the tree. Returns whether any cost has changed. */
static bool price_bundles(const Solver *solver) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < solver->edge_count; i++) {
        const FlowEdge *edge = &solver->edges[i];
        uint64_t a = group_of(solver, edge->from), b = group_of(solver, edge->to);
        if (edge->role == FLOW_COUNTED && !edge->wanted)
            solver->ranked[count++] = (Ranked){a < b ? a << 32 | b : b << 32 | a, edge->cost, i};
    }
    sort_items(solver->ranked, count, sizeof *solver->ranked, by_ends_then_dearest);
    bool changed = false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        double total = 0;
        for (; end < count && solver->ranked[end].ends == solver->ranked[first].ends; end++)
            total += solver->ranked[end].cost * (1 + SPREAD_PENALTY);
        double *dearest = &solver->costs[solver->ranked[first].edge];
        if (end - first > 1 && total > *dearest) {
            *dearest = total;
            changed = true;
        }
    }
    return changed;
}

/* Returns, for each group, the derived edge that leads from it towards the outside. Leaves are taken off
 * the tree one by one. Each group keeps the XOR of the numbers of its remaining edges, so when it has
 * become a leaf, that is the number of its last edge. */
static uint32_t *find_parent_edges(const Solver *solver) {
    uint32_t *degree = allocate(solver->vertex_count, sizeof *degree);
    uint32_t *parent = allocate(solver->vertex_count, sizeof *parent);
    for (uint32_t i = 0; i < solver->edge_count; i++) {
        const uint32_t ends[] = {group_of(solver, solver->edges[i].from), group_of(solver, solver->edges[i].to)};
        for (int side = 0; side < 2 && solver->edges[i].role == FLOW_DERIVED; side++) {
            degree[ends[side]]++;
            parent[ends[side]] ^= i;
        }
    }
    for (uint32_t start = 1; start < solver->vertex_count; start++)
        for (uint32_t leaf = start; leaf != 0 && degree[leaf] == 1;) {
            const FlowEdge *edge = &solver->edges[parent[leaf]];
            uint32_t other = group_of(solver, edge->from) ^ group_of(solver, edge->to) ^ leaf;
            degree[leaf] = 0;
            degree[other]--;
            parent[other] ^= parent[leaf];
            leaf = other;
        }
    free(degree);
    return parent;
}

/* The rule of flow at each group gives its parent edge as a sum of the group's other edges. */
static FlowTerms write_equations(const Solver *solver) {
    uint32_t *parent = find_parent_edges(solver);
    FlowTerms terms = {0};
    for (uint32_t i = 0; i < solver->edge_count; i++) {
        const uint32_t ends[] = {group_of(solver, solver->edges[i].from), group_of(solver, solver->edges[i].to)};
        for (int enters = 0; enters < 2 && ends[0] != ends[1]; enters++) {
            uint32_t group = ends[enters];
            if (group == 0 || parent[group] == i)
                continue;
            const FlowEdge *up = &solver->edges[parent[group]];
            bool parent_enters = group_of(solver, up->to) == group;
            /* The graph is connected to the outside, so every other group has a parent edge. */
            assert(up->role == FLOW_DERIVED && (parent_enters || group_of(solver, up->from) == group));
            LIST_ADD(terms, (FlowTerm){parent[group], i, parent_enters == enters ? -1 : 1});
        }
    }
    free(parent);
    return terms;
}

FlowTerms flow_solve(FlowEdge *edges, uint32_t edge_count, uint32_t vertex_count) {
    Solver solver = {edges,
                     edge_count,
                     vertex_count,
                     allocate(vertex_count, sizeof *solver.group),
                     allocate(edge_count, sizeof *solver.costs),
                     allocate(edge_count, sizeof *solver.ranked)};
    for (uint32_t i = 0; i < edge_count; i++)
        solver.costs[i] = edges[i].cost;
    choose_roles(&solver);
    for (int round = 1; round < ROUNDS && price_bundles(&solver); round++)
        choose_roles(&solver);
    /* Edges that cannot be counted enter the tree first. None is wanted, so a cycle of them lies within one group. */
    for (uint32_t i = 0; i < edge_count; i++)
        assert(edges[i].role == FLOW_UNUSED || !isinf(edges[i].cost));
    FlowTerms terms = write_equations(&solver);
    free(solver.group);
    free(solver.costs);
    free(solver.ranked);
    return terms;
}
