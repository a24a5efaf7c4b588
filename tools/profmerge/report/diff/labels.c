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

/* It frees the labels. */
static LabelPairs make_pairs(Labels labels[SIDES]) {
    const Label *renamed[SIDES] = {only_one_with_units(&labels[OLD]), only_one_with_units(&labels[NEW])};
    if (!renamed[OLD] || !renamed[NEW] || labels_find(&labels[NEW], renamed[OLD]->name) ||
        labels_find(&labels[OLD], renamed[NEW]->name))
        renamed[OLD] = renamed[NEW] = NULL;
    LabelPairs pairs = {.kind = labels[NEW].kind};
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
    return make_pairs((Labels[SIDES]){labels_of(profiles[OLD], kind), labels_of(profiles[NEW], kind)});
}

/* A thread's figures are a part of the totals, and so are weighed like them. A phase is divided by its own units. */
static const Profile *const *profiles_for(const Comparison *comparison, LabelKind kind) {
    return kind == LABEL_THREAD ? comparison->profile : comparison->whole;
}

/* A comparison of other forms of the same two profiles, with the same matching, columns and filter. */
static Comparison *compare_again(const Comparison *model, const Profile *old, const Profile *new) {
    Comparison *again = xmalloc(sizeof *again);
    *again = (Comparison){.whole = {model->whole[OLD], model->whole[NEW]},
                          .profile = {old, new},
                          .matching = model->matching,
                          .borrows_matching = true,
                          .runs = {model->runs[OLD], model->runs[NEW]},
                          .per_run = model->per_run,
                          .work = model->work,
                          .measured = {model->measured[OLD], model->measured[NEW]},
                          .compared = model->compared,
                          .sample_ns = model->sample_ns,
                          .reading_ns = model->reading_ns,
                          .most_waiters = model->most_waiters};
    build_tables(again);
    /* It fails only if these profiles have nothing in the selected code, and the totals are then 0. */
    Error error;
    (void)comparison_select(again, &model->filter, &error);
    return again;
}

LabelPairs compare_labels(const Comparison *comparison, LabelKind kind) {
    const Profile *const *profiles = profiles_for(comparison, kind);
    Comparison *selection =
        comparison_is_narrowed(comparison) ? compare_again(comparison, profiles[OLD], profiles[NEW]) : NULL;
    Labels labels[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        labels[side] = labels_of(profiles[side], kind);
        if (selection)
            total_selected_code_by_label(selection, side, &labels[side]);
        else
            labels_add_figures(&labels[side], profiles[side]);
    }
    if (selection)
        comparison_free(selection);
    return make_pairs(labels);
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
    Profile *parts[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        LabelFactor factor = {pair->name[side], 1, 1};
        Weighing weighing = {pairs->kind, &factor, .count = factor.name != NULL};
        parts[side] = profile_weighed(profiles_for(comparison, pairs->kind)[side], &weighing);
    }
    Comparison view = label_view(comparison, pairs, pair);
    Comparison *part = compare_again(&view, parts[OLD], parts[NEW]);
    part->weighed[OLD] = parts[OLD];
    part->weighed[NEW] = parts[NEW];
    return part;
}
