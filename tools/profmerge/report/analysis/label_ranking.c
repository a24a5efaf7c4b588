/* Reads a label's fields, and sorts the labels by one of them. */
#include "report/analysis/label_ranking.h"

#include "base/buffer.h"
#include "report/analysis/heat.h"

#include <math.h>

const MeasureRow *label_field_row(LabelField field) {
    static const MeasureRow rows[LABEL_FIELD_LIMIT - LABEL_THREADS] = {
        {.name = "threads", .heading = "threads"},
        {.name = "threads_cpu_ns", .heading = "all CPU", .quantity = QUANTITY_TIME},
        {.name = "least_cpu_ns", .heading = "least CPU", .quantity = QUANTITY_TIME},
        {.name = "most_cpu_ns", .heading = "most CPU", .quantity = QUANTITY_TIME},
        {.name = "wall_ns", .heading = "wall", .quantity = QUANTITY_TIME},
        {.name = "starts", .heading = "starts"},
        {.name = "work", .heading = "work"}};
    return field < MEASURE_LIMIT ? &measures[field] : &rows[field - LABEL_THREADS];
}

bool label_kind_has(LabelKind kind, LabelField field) {
    if (field >= LABEL_THREADS)
        return (field >= LABEL_WALL_NS) == (kind == LABEL_PHASE);
    return set_has(additive_columns() | (measures_with_callees() & all_columns()) | MEASURE_BIT(MEASURE_CPU_NS), field);
}

LabelField label_field_named(LabelKind kind, const char *name) {
    for (LabelField field = 0; field < LABEL_FIELD_LIMIT; field++)
        if (label_kind_has(kind, field) && strcmp(label_field_row(field)->name, name) == 0)
            return field;
    return NO_MEASURE;
}

char *label_field_names(LabelKind kind) {
    Buffer names = {0};
    for (LabelField field = 0; field < LABEL_FIELD_LIMIT; field++)
        if (label_kind_has(kind, field))
            buffer_format(&names, "%s%s", names.size ? ", " : "", label_field_row(field)->name);
    return buffer_take(&names);
}

bool label_has(const LabelRanking *ranking, const Label *label, LabelField field) {
    switch (field) {
    case LABEL_THREADS:
        return label->threads.threads > 0;
    case LABEL_THREADS_CPU_NS:
    case LABEL_LEAST_CPU_NS:
    case LABEL_MOST_CPU_NS:
        return label->threads.timed;
    case LABEL_WALL_NS:
        return ranking->has_wall;
    case LABEL_STARTS:
        return ranking->labels.kind == LABEL_PHASE && *label->name;
    case LABEL_WORK:
        return ranking->labels.kind == LABEL_PHASE;
    default:
        return set_has(ranking->known, field);
    }
}

uint64_t label_value(const LabelRanking *ranking, const Label *label, LabelField field) {
    if (!label_has(ranking, label, field))
        return 0;
    if (field < MEASURE_LIMIT)
        return label->values[field];
    const uint64_t own[LABEL_FIELD_LIMIT - LABEL_THREADS] = {
        label->threads.threads, label->threads.cpu_ns, label->threads.least_ns, label->threads.most_ns,
        label->phase.wall_ns,   label->phase.starts,   label->phase.work};
    return own[field - LABEL_THREADS];
}

bool label_field_is_per_unit(LabelField field) {
    return field == LABEL_WALL_NS ||
           (field < MEASURE_LIMIT && label_kind_has(LABEL_PHASE, field) && measures[field].merge == MERGE_SUM);
}

double label_per_unit(const LabelRanking *ranking, const Label *label, LabelField field) {
    bool known = label->phase.work > 0 && label_field_is_per_unit(field) && label_has(ranking, label, field);
    return known ? share_of(label_value(ranking, label, field), label->phase.work) : NAN;
}

static int compare_labels(const void *left, const void *right, void *data) {
    const LabelRanking *ranking = data;
    const LabelField keys[] = {ranking->sort, MEASURE_CPU_NS, MEASURE_INSTRUCTIONS, MEASURE_COUNT};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        int order = compare_u64(label_value(ranking, right, keys[i]), label_value(ranking, left, keys[i]));
        if (order)
            return order;
    }
    return strcmp(((const Label *)left)->name, ((const Label *)right)->name);
}

/* In a narrowed profile or a window, a label without figures may have no part in what was chosen. */
static void drop_absent_labels(LabelRanking *ranking) {
    Labels *labels = &ranking->labels;
    size_t kept = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const Label *label = &labels->items[i];
        bool lasted = ranking->has_wall && (label->phase.starts || label->phase.wall_ns);
        if (label->threads.threads || lasted || !amounts_are_zero(label->values))
            labels->items[kept++] = *label;
    }
    labels->count = kept;
}

static LabelRanking rank(const Profile *profile, Labels labels, LabelField sort) {
    LabelRanking ranking = {profile, labels, label_measures(profile), labels.kind == LABEL_PHASE,
                            sort == NO_MEASURE ? heat_measure(profile) : sort};
    for (size_t i = 0; i < profile->process_count; i++)
        ranking.has_wall &= !profile->processes[i].some_threads;
    if (labels.count == 0)
        return ranking;
    labels_add_figures(&ranking.labels, profile);
    drop_absent_labels(&ranking);
    qsort_r(ranking.labels.items, ranking.labels.count, sizeof(Label), compare_labels, &ranking);
    return ranking;
}

LabelRanking label_ranking_of(const Profile *profile, LabelKind kind, LabelField sort) {
    return rank(profile, labels_of(profile, kind), sort);
}

/* Several processes with one thread each are no reason to list threads. */
static bool has_peers(const Profile *profile) {
    for (const Process *process = profile->processes; process < profile->processes + profile->process_count; process++)
        for (size_t i = 0; i < process->thread_group_count; i++)
            if (process->thread_groups[i].threads > 1)
                return true;
    return false;
}

LabelRanking label_overview_of(const Profile *profile, LabelKind kind) {
    Labels labels = labels_of(profile, kind);
    bool tells_something =
        labels.count > 1 ||
        (labels.count == 1 && (kind == LABEL_THREAD ? has_peers(profile) : labels.items[0].phase.work > 0));
    if (!tells_something || !profile_has_slices(profile))
        labels.count = 0;
    return rank(profile, labels, NO_MEASURE);
}
