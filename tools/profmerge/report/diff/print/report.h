/* What `diff` reports of a comparison, and its three formats. */
#ifndef PROFMERGE_REPORT_DIFF_PRINT_REPORT_H
#define PROFMERGE_REPORT_DIFF_PRINT_REPORT_H

#include "report/diff/gate.h"
#include "report/diff/print/page.h"
#include "report/view.h"

typedef struct {
    Grouping by;
    bool by_label; /* a row is a label of the next field's kind, whatever `by` says */
    LabelKind label_kind;
    Measure sort;     /* NO_MEASURE for all changes, each ranked by its largest share of a total */
    size_t row_limit; /* 0 for none */
    bool annotate;
    bool exact;
} DiffOptions;

typedef struct {
    const Comparison *comparison;
    DiffOptions options;
    View views[SIDES];
    Measure column;                     /* the one whose old and new figures are shown */
    MeasureSet own_columns;             /* the compared ones without callees: a row shows their differences too */
    DiffTable rows;                     /* those that changed most, in the order of changed_rows */
    LabelPairs labels;                  /* in place of `rows`, if a row is a label: all of them, in order */
    size_t changed_count;               /* those and the ones that the limit cut */
    Change overlooked[MEASURE_LIMIT];   /* a column's largest growth, if the limit cut the row that has it */
    Amounts rest[SIDES];                /* in the columns that add up, the totals less the rows */
    size_t status_counts[LINE_NO_CODE]; /* of the lines that have figures */
} DiffReport;

/* Borrows all that it is given. Fails if the column to sort by is not on both sides. */
bool diff_report_init(DiffReport *report, const Comparison *comparison, const DiffOptions *options,
                      Sources *const sources[SIDES], Error *error);
void diff_report_free(DiffReport *report);

const char *line_status_name(LineStatus status);

/* The notes, the totals, and the rows or the listing. */
void diff_print(const DiffReport *report, Page *page);
/* A table of rows of `Comparison.lines`, with old and new figures in one column. */
void print_line_rows(const DiffReport *report, DiffTable table, Measure column, Page *page);
/* The verdict of each gate, and the lines to blame. `report` may be null if no gate has any. */
void gates_print(const Gates *gates, const DiffReport *report, bool exact, Page *page);
/* A sentence on a gate that was exceeded, or one for each phase in which it was. */
Notes gate_failures(const Gate *gate, const DiffReport *report, bool exact);
/* What to say of a gate in which a slowed loop takes part; null for any other. The caller frees it. */
char *gate_warning_text(const Gate *gate, const DiffReport *report);

/* The same as members of a JSON object. `inputs` names the two sides. */
void diff_add_json(const DiffReport *report, const char *const inputs[SIDES], cJSON *object);
void gates_add_json(const Gates *gates, const DiffReport *report, cJSON *object);
void change_add_json(Change change, cJSON *object);

#endif
