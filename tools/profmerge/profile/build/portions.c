/* Portions are appended as they come, and only now and then sorted and added up. That takes less time and memory than
 * an index of them would. */
#include "profile/build/portions.h"

#include "base/memory.h"
#include "profile/build/builder.h"
#include "profile/node_cost.h"

enum { LEAST_TO_JOIN = 1 << 16 };

int portion_compare(const void *left, const void *right) {
    const Portion *a = left, *b = right;
    int order = compare_u64((uint64_t)a->table << 32 | a->row, (uint64_t)b->table << 32 | b->row);
    return order ? order : compare_u64((uint64_t)a->slice << 16 | a->figure, (uint64_t)b->slice << 16 | b->figure);
}

static void join_equals(Profile *profile) {
    Portion *portions = profile->portions;
    array_sort(portions, profile->portion_count, sizeof *portions, portion_compare);
    size_t kept = 0;
    for (size_t i = 0; i < profile->portion_count; i++) {
        if (kept > 0 && portion_compare(&portions[kept - 1], &portions[i]) == 0)
            portions[kept - 1].value = add_u64(portions[kept - 1].value, portions[i].value);
        else
            portions[kept++] = portions[i];
    }
    profile->portion_count = profile->joined_portions = kept;
}

void portions_add(Profile *profile, Portion portion) {
    if (portion.slice == MAIN_SLICE || portion.value == 0)
        return;
    if (profile->portion_count >= LEAST_TO_JOIN + (2 * profile->joined_portions))
        join_equals(profile);
    *ARRAY_PUSH(profile->portions, profile->portion_count) = portion;
}

void portions_add_row(Profile *profile, uint32_t slice, TableId table, const void *row) {
    size_t count = 0;
    const uint64_t *figures = table_figures(table, (FigureRow *)row, &count);
    uint32_t index = NO_INDEX;
    for (size_t i = 0; i < count && slice != MAIN_SLICE; i++) {
        if (figures[i] == 0)
            continue;
        index = index != NO_INDEX ? index : profile_add_empty_row(profile, table, row);
        portions_add(profile, (Portion){table, (uint16_t)i, index, slice, figures[i]});
    }
}

void portions_add_cost(Profile *profile, uint32_t slice, uint32_t node, const Amounts cost) {
    for (Measure measure = 0; measure < MEASURE_LIMIT && slice != MAIN_SLICE; measure++)
        if (cost[measure] && measures[measure].owner == OWNER_PATH)
            portions_add(profile, (Portion){TABLE_NODES, measure, node, slice, cost[measure]});
}

void portions_renumber(Profile *profile, const Renumbering *to) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->portion_count; i++)
        if (renumber_portion(to, &profile->portions[i]))
            profile->portions[kept++] = profile->portions[i];
    profile->portion_count = kept;
}

Measure portion_measure(const Portion *portion) {
    switch (portion->table) {
    case TABLE_NODES:
    case TABLE_FACTS:
        return portion->figure;
    case TABLE_PIECES:
        return MEASURE_COUNT;
    case TABLE_FUNCTIONS:
        return MEASURE_CALLS;
    case TABLE_LIBRARY_COSTS:
        return MEASURE_INSTRUCTIONS;
    default:
        return NO_MEASURE;
    }
}

/* For any table but the nodes, whose costs are packed. */
static uint64_t *find_whole(const Profile *profile, const Portion *portion) {
    if (portion->table == TABLE_FUNCTIONS)
        return &profile->functions[portion->row].calls;
    if (portion->table == TABLE_LIBRARY_COSTS)
        return &profile->library_costs[portion->row].instructions;
    size_t count = 0;
    return &table_figures(portion->table, table_row(profile, portion->table, portion->row), &count)[portion->figure];
}

uint64_t portion_whole(const Profile *profile, const Portion *portion) {
    return portion->table == TABLE_NODES ? node_value(profile, &profile->nodes[portion->row], portion->figure)
                                         : *find_whole(profile, portion);
}

void portion_set_whole(Profile *profile, const Portion *portion, uint64_t value) {
    if (portion->table == TABLE_NODES)
        node_set_value(profile, &profile->nodes[portion->row], portion->figure, value);
    else
        *find_whole(profile, portion) = value;
}

bool portions_settle(Profile *profile) {
    join_equals(profile);
    Amounts given = {0}; /* of each figure of the present row; no row has more figures than there are measures */
    Portion previous = {0};
    size_t kept = 0;
    bool all_fit = true;
    for (size_t i = 0; i < profile->portion_count; i++) {
        Portion portion = profile->portions[i];
        if (portion.table != previous.table || portion.row != previous.row)
            memset(given, 0, sizeof given);
        previous = portion;
        portion.value = min_u64(portion.value, portion_whole(profile, &portion) - given[portion.figure]);
        given[portion.figure] += portion.value;
        all_fit &= portion.value == previous.value;
        if (portion.value > 0)
            profile->portions[kept++] = portion;
    }
    profile->portion_count = kept;
    return all_fit;
}
