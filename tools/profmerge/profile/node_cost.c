/* Packs and unpacks the costs of nodes. */
#include "profile/node_cost.h"

#include "base/memory.h"
#include "base/number.h"

static MeasureSet stored_set(const Profile *profile, const Node *node) {
    return node_has_cost(node) ? profile->node_costs[node->cost] : 0;
}

uint64_t node_value(const Profile *profile, const Node *node, Measure measure) {
    MeasureSet stored = stored_set(profile, node);
    MeasureSet wanted = measures[measure].parts ? measures[measure].parts : MEASURE_BIT(measure);
    uint64_t sum = 0;
    for (size_t at = node->cost + 1; stored & wanted; stored &= stored - 1, at++)
        if (set_has(wanted, set_next(stored, 0)))
            sum = add_u64(sum, profile->node_costs[at]);
    return sum;
}

/* Leaves the sums of parts 0. */
static void unpack(const Profile *profile, const Node *node, Amounts amounts) {
    memset(amounts, 0, sizeof(Amounts));
    size_t at = node->cost + 1;
    FOR_EACH_MEASURE (measure, stored_set(profile, node))
        amounts[measure] = profile->node_costs[at++];
}

void node_amounts(const Profile *profile, const Node *node, Amounts amounts) {
    unpack(profile, node, amounts);
    if (node_has_cost(node))
        amounts_sum_parts(amounts);
}

/* Unrolled, each of the many measures that are 0 takes only a test. */
static MeasureSet measures_to_store(const Amounts cost) {
    MeasureSet set = 0;
#pragma GCC unroll 64
    for (Measure measure = 0; measure < MEASURE_LIMIT; measure++)
        if (cost[measure] && measures[measure].owner == OWNER_PATH)
            set |= MEASURE_BIT(measure);
    return set;
}

/* Index 0 is never used, since it stands for no cost. */
static uint32_t add_room(Profile *profile, MeasureSet set) {
    if (profile->node_cost_size == 0)
        (void)ARRAY_PUSH(profile->node_costs, profile->node_cost_size);
    size_t at = profile->node_cost_size;
    if (at > UINT32_MAX - MEASURE_LIMIT)
        die("there are too many calling paths for one profile; give it fewer inputs at a time");
    *ARRAY_PUSH(profile->node_costs, profile->node_cost_size) = set;
    for (; set; set &= set - 1)
        (void)ARRAY_PUSH(profile->node_costs, profile->node_cost_size);
    return (uint32_t)at;
}

/* A cost that gains a measure moves, and its old room is not used again. That happens at most once for each measure. */
void node_set_cost(Profile *profile, Node *node, const Amounts cost) {
    MeasureSet set = measures_to_store(cost);
    if (set == 0) {
        node->cost = 0;
        return;
    }
    if (set & ~stored_set(profile, node))
        node->cost = add_room(profile, set);
    uint64_t *value = &profile->node_costs[node->cost];
    FOR_EACH_MEASURE (measure, *value)
        *++value = cost[measure];
}

void node_add_cost(Profile *profile, Node *node, const Amounts cost) {
    MeasureSet stored = stored_set(profile, node);
    if (measures_to_store(cost) & ~stored) {
        Amounts sum;
        unpack(profile, node, sum);
        amounts_merge(sum, cost, ALL_MEASURES);
        node_set_cost(profile, node, sum);
        return;
    }
    for (size_t at = node->cost + 1; stored; stored &= stored - 1, at++) {
        Measure measure = set_next(stored, 0);
        profile->node_costs[at] = value_merge(measure, profile->node_costs[at], cost[measure]);
    }
}

void node_set_value(Profile *profile, Node *node, Measure measure, uint64_t value) {
    Amounts cost;
    unpack(profile, node, cost);
    cost[measure] = value;
    node_set_cost(profile, node, cost);
}
