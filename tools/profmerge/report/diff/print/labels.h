/* `diff --by phase` and `--by thread`: a row for each label. */
#ifndef PROFMERGE_REPORT_DIFF_PRINT_LABELS_H
#define PROFMERGE_REPORT_DIFF_PRINT_LABELS_H

#include "report/diff/print/report.h"

/* Sets the report's `labels`, `column` and `changed_count`. Fails unless both sides know their labels. */
bool choose_label_rows(DiffReport *report, Error *error);

void print_label_rows(const DiffReport *report, Page *page);
void label_rows_add_json(const DiffReport *report, cJSON *array);
/* Adds "name", "status", "old_units" and "new_units". */
void label_pair_add_json(const LabelPair *pair, cJSON *object);

#endif
