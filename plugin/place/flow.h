/* Chooses which edges of a flow graph to count. The counts of the wanted edges must follow from those,
 * by the rule that as much flows out of each vertex as flows in. Vertex 0 is the outside, where the rule
 * need not hold. Nothing here depends on LLVM. */
#ifndef PLUGIN_PLACE_FLOW_H
#define PLUGIN_PLACE_FLOW_H

#include "ir/support.h"

typedef enum { FLOW_UNUSED, FLOW_COUNTED, FLOW_DERIVED } FlowRole;

typedef struct {
    uint32_t from, to;
    double cost; /* of counting it; INFINITY if it cannot be counted, and then it is not wanted */
    bool wanted;
    FlowRole role; /* the answer */
} FlowEdge;

typedef struct {
    uint32_t derived, from; /* edges */
    int sign;
} FlowTerm;

typedef LIST(FlowTerm) FlowTerms;

/* Sets each edge's role, and returns the terms, which the caller frees. A derived edge's count is the sum
 * of `sign` times the count of `from` over its terms, and no edge depends on itself.
 * Every edge must be connected to vertex 0, in either direction. */
FlowTerms flow_solve(FlowEdge *edges, uint32_t edge_count, uint32_t vertex_count);

#endif
