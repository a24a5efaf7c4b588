/* The ranking of threads or of phases. */
#ifndef PROFMERGE_REPORT_TOP_LABELS_H
#define PROFMERGE_REPORT_TOP_LABELS_H

#include "report/analysis/label_ranking.h"
#include "report/view.h"

/* All of `top --by thread` or `--by phase`. */
void top_labels_print(const View *view, const LabelRanking *ranking, size_t limit);

/* Its parts, which the summary has too. The table has the first `limit` labels, and is for the caller to print. */
Table label_table(const View *view, const LabelRanking *ranking, size_t limit, unsigned indent);
void label_add_rows(const LabelRanking *ranking, size_t limit, cJSON *rows);
/* These two tell of a large imbalance among threads. If there is none, the first prints nothing, and the second sets
 * "thread_imbalance" to null. */
void imbalance_print(const View *view, unsigned indent);
void imbalance_add_json(const Profile *profile, cJSON *root);

#endif
