/* What was spent at a node, without the nodes below it. For totals with callees, see fold.h.
 *
 * Most nodes have no cost, and most others have only two or three measures. So a node does not hold Amounts. Its `cost`
 * is an index into Profile.node_costs, where there is a MeasureSet and then one value for each measure of that set.
 * Only measures with OWNER_PATH are stored. Their sums, such as cpu_ns, are worked out when they are read. */
#ifndef PROFMERGE_PROFILE_NODE_COST_H
#define PROFMERGE_PROFILE_NODE_COST_H

#include "profile/model.h"

static inline bool node_has_cost(const Node *node) {
    return node->cost != 0;
}

/* A total with callees gives only the node's own share, as amount_without_callees does. */
uint64_t node_value(const Profile *profile, const Node *node, Measure measure);
/* Fills `amounts` with every measure. */
void node_amounts(const Profile *profile, const Node *node, Amounts amounts);

/* The first merges a cost into the node's, and the second replaces the node's. */
void node_add_cost(Profile *profile, Node *node, const Amounts cost);
void node_set_cost(Profile *profile, Node *node, const Amounts cost);
/* Replaces one measure of the node's cost. */
void node_set_value(Profile *profile, Node *node, Measure measure, uint64_t value);

#endif
