/* The threads or phases of both sides, paired by name, and the comparison of each. */
#ifndef PROFMERGE_REPORT_DIFF_LABELS_H
#define PROFMERGE_REPORT_DIFF_LABELS_H

#include "report/diff/compare.h"

/* Without figures. If each side has one phase with units and the other side lacks its name, those two are a pair. */
LabelPairs pair_labels(const Profile *const profiles[SIDES], LabelKind kind);
/* With the figures of the selected code. Both sides must have slices. */
LabelPairs compare_labels(const Comparison *comparison, LabelKind kind);
void label_pairs_free(LabelPairs *pairs);

/* Whether --thread and --phase have left nothing of a side, since they match only labels of the other. */
bool side_is_narrowed_away(const Comparison *comparison, Side side);

/* The compared columns that a label has. */
MeasureSet label_columns(const Comparison *comparison);

/* The comparison as it holds for one pair: total_change gives the pair's changes, and row_change those of rows that are
 * narrowed to it. It borrows all from `comparison`, and is not to be freed. */
Comparison label_view(const Comparison *comparison, const LabelPairs *pairs, const LabelPair *pair);

/* A comparison of that label alone, with the same filter. It borrows from `comparison`, and has the same indexes of
 * files and functions. Free it with comparison_free. */
Comparison *compare_within_label(const Comparison *comparison, const LabelPairs *pairs, const LabelPair *pair);

/* As reports show it. */
static inline const char *pair_name(const LabelPair *pair) {
    return label_shown(pair->name[pair->name[NEW] ? NEW : OLD]);
}

static inline LineStatus pair_status(const LabelPair *pair) {
    return !pair->name[OLD] ? LINE_ADDED : pair->name[NEW] ? LINE_SAME : LINE_REMOVED;
}

static inline bool pair_has_units(const LabelPair *pair) {
    return pair->units[OLD] > 0 && pair->units[NEW] > 0;
}

#endif
