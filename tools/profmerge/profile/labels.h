/* A finished profile's labels of threads or of phases, with the figures of each. */
#ifndef PROFMERGE_PROFILE_LABELS_H
#define PROFMERGE_PROFILE_LABELS_H

#include "base/error.h"
#include "profile/model.h"

/* What reports call the time outside all phases. */
#define NO_PHASE_NAME "(no phase)"

typedef enum { LABEL_THREAD, LABEL_PHASE } LabelKind;

/* One label, over all processes. It points into the profile. */
typedef struct {
    const char *name;    /* empty for the time outside all phases */
    ThreadGroup threads; /* for a thread label; its own `label` is null */
    Phase phase;         /* for a phase; its own `name` is null */
    Amounts values;      /* set by labels_add_figures */
} Label;

typedef struct {
    LabelKind kind;
    Label *items; /* sorted by name */
    size_t count;
} Labels;

Labels labels_of(const Profile *profile, LabelKind kind);
void labels_free(Labels *labels);
/* Null if there is none. */
Label *labels_find(const Labels *labels, const char *name);

/* Gives each label the totals that the profile would have if it were narrowed to that label. */
void labels_add_figures(Labels *labels, const Profile *profile);
/* For each row of four of a profile's tables, whether it counts. */
typedef struct {
    bool *lines; /* for their counts */
    bool *facts, *nodes, *library_costs;
} RowChoice;
/* The same as labels_add_figures, but only from the chosen rows. A total with callees has only their own share. */
void labels_add_chosen_figures(Labels *labels, const Profile *profile, const RowChoice *choice);
/* The measures that are known for a label. */
MeasureSet label_measures(const Profile *profile);

/* "thread" or "phase". */
const char *label_kind_name(LabelKind kind);

static inline const char *slice_label(Slice slice, LabelKind kind) {
    return kind == LABEL_THREAD ? slice.thread : slice.phase;
}

static inline const char *label_shown(const char *name) {
    return *name ? name : NO_PHASE_NAME;
}

/* Adds the threads of `other` to `sum`, which must already hold some. */
void thread_group_add(ThreadGroup *sum, const ThreadGroup *other);

/* Accepts MAIN_SLICE. */
Slice profile_slice(const Profile *profile, uint32_t slice);
/* Whether the figures of every process are in the right slices. If not, the second says why. */
bool profile_has_slices(const Profile *profile);
bool profile_require_slices(const Profile *profile, Error *error);
/* Whether it holds only some threads or phases of its processes. */
bool profile_is_narrowed(const Profile *profile);

static inline bool process_is_narrowed(const Process *process) {
    return process->some_threads || process->some_phases;
}

#endif
