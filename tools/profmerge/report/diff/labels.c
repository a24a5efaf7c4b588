/* Pairs labels, and finds the figures of each. */
#include "report/diff/labels.h"

#include "profile/narrow/weigh.h"
#include "report/diff/groups.h"

#include <lineprof/raw.h>
#include <string.h>

/* The phases beyond the runtime's limit share one label, and their units are of different things. */
static uint64_t units_of(const Label *label) {
    return strcmp(label->name, LINEPROF_OTHER_PHASES) == 0 ? 0 : label->phase.work;
}

static const Label *only_one_with_units(const Labels *labels) {
    const Label *found = NULL;
    for (size_t i = 0; i < labels->count; i++) {
        if (units_of(&labels->items[i]) == 0)
            continue;
        if (found)
            return NULL;
        found = &labels->items[i];
    }
    return found;
}

/* Null if the other side has none. */
static const Label *partner_of(const Labels labels[SIDES], const Label *const renamed[SIDES], Side side,
                               const Label *label) {
    Side other = other_side(side);
    return label == renamed[side] ? renamed[other] : labels_find(&labels[other], label->name);
}

static void add_pair(LabelPairs *pairs, const Label *old, const Label *new) {
    const Label *labels[SIDES] = {old, new};
    LabelPair *pair = ARRAY_PUSH(pairs->items, pairs->count);
    for (Side side = OLD; side < SIDES; side++) {
        if (!labels[side])
            continue;
        pair->name[side] = labels[side]->name;
        pair->units[side] = units_of(labels[side]);
        pair->starts[side] = labels[side]->phase.starts;
        memcpy(pair->figures[side], labels[side]->values, sizeof(Amounts));
    }
}

static LabelPairs make_pairs(const Profile *const profiles[SIDES], LabelKind kind, bool with_figures) {
    Labels labels[SIDES] = {labels_of(profiles[OLD], kind), labels_of(profiles[NEW], kind)};
    for (Side side = OLD; side < SIDES && with_figures; side++)
        labels_add_figures(&labels[side], profiles[side]);
    const Label *renamed[SIDES] = {only_one_with_units(&labels[OLD]), only_one_with_units(&labels[NEW])};
    if (!renamed[OLD] || !renamed[NEW] || labels_find(&labels[NEW], renamed[OLD]->name) ||
        labels_find(&labels[OLD], renamed[NEW]->name))
        renamed[OLD] = renamed[NEW] = NULL;
    LabelPairs pairs = {.kind = kind};
    for (size_t i = 0; i < labels[NEW].count; i++)
        add_pair(&pairs, partner_of(labels, renamed, NEW, &labels[NEW].items[i]), &labels[NEW].items[i]);
    for (size_t i = 0; i < labels[OLD].count; i++)
        if (!partner_of(labels, renamed, OLD, &labels[OLD].items[i]))
            add_pair(&pairs, &labels[OLD].items[i], NULL);
    labels_free(&labels[OLD]);
    labels_free(&labels[NEW]);
    return pairs;
}

LabelPairs pair_labels(const Profile *const profiles[SIDES], LabelKind kind) {
    return make_pairs(profiles, kind, false);
}

/* A thread's figures are a part of the totals, and so are weighed like them. A phase is divided by its own units. */
static const Profile *const *profiles_for(const Comparison *comparison, LabelKind kind) {
    return kind == LABEL_THREAD ? comparison->profile : comparison->whole;
}

LabelPairs compare_labels(const Comparison *comparison, LabelKind kind) {
    bool is_narrowed = comparison_is_narrowed(comparison);
    LabelPairs pairs = make_pairs(profiles_for(comparison, kind), kind, !is_narrowed);
    for (size_t i = 0; is_narrowed && i < pairs.count; i++) {
        Comparison *part = compare_within_label(comparison, &pairs, &pairs.items[i]);
        memcpy(pairs.items[i].figures, part->totals, sizeof part->totals);
        comparison_free(part);
    }
    return pairs;
}

void label_pairs_free(LabelPairs *pairs) {
    free(pairs->items);
    *pairs = (LabelPairs){0};
}

bool side_is_narrowed_away(const Comparison *comparison, Side side) {
    const Profile *profile = comparison->whole[side];
    if (!profile_is_narrowed(profile))
        return false;
    Labels threads = labels_of(profile, LABEL_THREAD), phases = labels_of(profile, LABEL_PHASE);
    bool is_empty = threads.count == 0 || phases.count == 0;
    labels_free(&threads);
    labels_free(&phases);
    return is_empty;
}

MeasureSet label_columns(const Comparison *comparison) {
    return comparison->compared & label_measures(comparison->whole[OLD]) & label_measures(comparison->whole[NEW]);
}

/* A phase that only one side has is per unit too, if it has units there. */
static Work work_of(const LabelPair *pair) {
    if (!pair_has_units(pair) && (pair_status(pair) == LINE_SAME || pair->units[OLD] + pair->units[NEW] == 0))
        return (Work){.basis = UNITS_UNUSED};
    return (Work){.basis = UNITS_OF_ONE_PHASE,
                  .units = {max_u64(pair->units[OLD], 1), max_u64(pair->units[NEW], 1)},
                  .starts = {pair->starts[OLD], pair->starts[NEW]},
                  .differs = pair_has_units(pair) && pair->units[OLD] != pair->units[NEW]};
}

Comparison label_view(const Comparison *comparison, const LabelPairs *pairs, const LabelPair *pair) {
    Comparison view = *comparison;
    memcpy(view.totals, pair->figures, sizeof view.totals);
    view.total_tests = pairs->count;
    if (pairs->kind == LABEL_PHASE)
        view.work = work_of(pair);
    return view;
}

Comparison *compare_within_label(const Comparison *comparison, const LabelPairs *pairs, const LabelPair *pair) {
    Comparison *part = xmalloc(sizeof *part);
    Comparison view = label_view(comparison, pairs, pair);
    *part = (Comparison){.whole = {view.whole[OLD], view.whole[NEW]},
                         .matching = view.matching,
                         .borrows_matching = true,
                         .runs = {view.runs[OLD], view.runs[NEW]},
                         .per_run = view.per_run,
                         .work = view.work,
                         .measured = {view.measured[OLD], view.measured[NEW]},
                         .compared = view.compared,
                         .sample_ns = view.sample_ns,
                         .reading_ns = view.reading_ns,
                         .most_waiters = view.most_waiters};
    for (Side side = OLD; side < SIDES; side++) {
        LabelFactor factor = {pair->name[side], 1, 1};
        Weighing weighing = {pairs->kind, &factor, .count = factor.name != NULL};
        part->profile[side] = part->weighed[side] =
            profile_weighed(profiles_for(comparison, pairs->kind)[side], &weighing);
    }
    build_tables(part);
    /* It fails only if the label has nothing in the selected code, and the totals are then 0. */
    Error error;
    (void)comparison_select(part, &comparison->filter, &error);
    return part;
}
