/* Which edges of a flow graph to count, so that the wanted ones follow from "as much flows out of
 * each vertex as flows in". Vertex 0 is the outside, where that need not hold. It knows no LLVM. */
#ifndef PLUGIN_FLOW_H
#define PLUGIN_FLOW_H

#include "support.h"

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

/* Sets each edge's role. A derived edge is the sum of its terms, and none depends on itself.
 * The caller frees the list. */
FlowTerms flow_solve(FlowEdge *edges, uint32_t edge_count, uint32_t vertex_count);

#endif
