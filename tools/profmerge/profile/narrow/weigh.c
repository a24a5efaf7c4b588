/* The portions are taken off their wholes, which leaves the main slice's part. Then each part is scaled, and the wholes
 * are put together again. */
#include "profile/narrow/weigh.h"

#include "base/memory.h"
#include "profile/build/builder.h"
#include "profile/build/portions.h"
#include "profile/node_cost.h"

static LabelFactor factor_of(const Weighing *weighing, Slice slice) {
    const char *name = slice_label(slice, weighing->kind);
    const LabelFactor *found = array_find_named(weighing->factors, weighing->count, sizeof(LabelFactor), name);
    return found ? *found : (LabelFactor){name, 0, 1};
}

/* `measure` is NO_MEASURE for the figures of tables that are not kept by measure. */
static uint64_t weighed(const Weighing *weighing, LabelFactor factor, Measure measure, uint64_t value) {
    if (value == 0 || set_has(weighing->kept, measure) || (measure == MEASURE_SAMPLES && factor.times > 0))
        return value;
    return (uint64_t)((((unsigned __int128)value * factor.times) + (factor.over / 2)) / factor.over);
}

static void weigh_wholes(Profile *profile, const Weighing *weighing, LabelFactor factor) {
    for (TableId table = 0; table < FIGURE_TABLE_LIMIT; table++) {
        for (size_t row = 0, count = 0; row < table_count(profile, table); row++) {
            uint64_t *figures = table_figures(table, table_row(profile, table, row), &count);
            for (size_t i = 0; i < count; i++)
                figures[i] = weighed(weighing, factor, table == TABLE_FACTS ? (Measure)i : NO_MEASURE, figures[i]);
        }
    }
    for (size_t i = 0; i < profile->function_count; i++)
        profile->functions[i].calls = weighed(weighing, factor, MEASURE_CALLS, profile->functions[i].calls);
    for (LibraryCost *cost = profile->library_costs; cost < profile->library_costs + profile->library_cost_count;
         cost++)
        cost->instructions = weighed(weighing, factor, MEASURE_INSTRUCTIONS, cost->instructions);
    for (Node *node = profile->nodes; node < profile->nodes + profile->node_count; node++) {
        if (!node_has_cost(node))
            continue;
        Amounts cost;
        node_amounts(profile, node, cost);
        for (Measure measure = 0; measure < MEASURE_LIMIT; measure++)
            cost[measure] = weighed(weighing, factor, measure, cost[measure]);
        node_set_cost(profile, node, cost);
    }
}

static void weigh_in_place(Profile *profile, const Weighing *weighing) {
    LabelFactor *factors = xcalloc(profile->slice_count, sizeof *factors);
    for (size_t i = 0; i < profile->slice_count; i++)
        factors[i] = factor_of(weighing, profile->slices[i]);
    Portion *end = profile->portions + profile->portion_count;
    for (const Portion *portion = profile->portions; portion < end; portion++)
        portion_set_whole(profile, portion, subtract_u64(portion_whole(profile, portion), portion->value));
    weigh_wholes(profile, weighing, factor_of(weighing, profile_slice(profile, MAIN_SLICE)));
    for (Portion *portion = profile->portions; portion < end; portion++) {
        portion->value = weighed(weighing, factors[portion->slice], portion_measure(portion), portion->value);
        portion_set_whole(profile, portion, add_u64(portion_whole(profile, portion), portion->value));
    }
    free(factors);
}

Profile *profile_weighed(const Profile *profile, const Weighing *weighing) {
    array_sort(weighing->factors, weighing->count, sizeof(LabelFactor), compare_texts_at);
    Profile *copy = profile_new();
    profile_merge(copy, profile);
    weigh_in_place(copy, weighing);
    /* As in a window of time, code may have a sample here although it began earlier. */
    copy->is_window = true;
    profile_finish(copy);
    copy->is_window = profile->is_window;
    copy->measured = profile->measured;
    return copy;
}
