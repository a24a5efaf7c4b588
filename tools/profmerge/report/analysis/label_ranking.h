/* The figures that reports give for labels of threads or of phases, and rankings by them. */
#ifndef PROFMERGE_REPORT_ANALYSIS_LABEL_RANKING_H
#define PROFMERGE_REPORT_ANALYSIS_LABEL_RANKING_H

#include "profile/labels.h"

/* One of a label's figures: a Measure, or one of those below, which only labels have. */
typedef unsigned LabelField;
enum {
    LABEL_THREADS = MEASURE_LIMIT + 1,
    LABEL_THREADS_CPU_NS,
    LABEL_LEAST_CPU_NS,
    LABEL_MOST_CPU_NS,
    LABEL_WALL_NS,
    LABEL_STARTS,
    LABEL_WORK,
    LABEL_FIELD_LIMIT
};

/* Only its name, heading and quantity are set for a field that is not a measure. */
const MeasureRow *label_field_row(LabelField field);
/* Whether labels of that kind can have the field at all. It accepts any number below LABEL_FIELD_LIMIT. */
bool label_kind_has(LabelKind kind, LabelField field);
/* NO_MEASURE if labels of that kind have no field of that name. */
LabelField label_field_named(LabelKind kind, const char *name);
/* "count, cpu_ns, ...". The caller frees it. */
char *label_field_names(LabelKind kind);

typedef struct {
    const Profile *profile;
    Labels labels;    /* the largest first, so labels_find does not work on them */
    MeasureSet known; /* see label_measures */
    bool has_wall;    /* a phase's wall time is that of all threads, so --thread makes it absent */
    LabelField sort;
} LabelRanking;

/* The profile must have slices. With NO_MEASURE the ranking is by heat_measure. Release `labels` with labels_free. */
LabelRanking label_ranking_of(const Profile *profile, LabelKind kind, LabelField sort);
/* The same by heat, for an overview. It is empty unless there are several labels, or a label with several threads or
 * with units of work. It accepts any profile. */
LabelRanking label_overview_of(const Profile *profile, LabelKind kind);

/* Whether the figure is known. If not, label_value gives 0. */
bool label_has(const LabelRanking *ranking, const Label *label, LabelField field);
uint64_t label_value(const LabelRanking *ranking, const Label *label, LabelField field);
/* The figure for each unit of the phase's work, or NAN if either is not known, or if the figure does not grow with
 * the work. */
double label_per_unit(const LabelRanking *ranking, const Label *label, LabelField field);
bool label_field_is_per_unit(LabelField field);

#endif
