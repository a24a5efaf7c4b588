/* The annotated listing. */
#ifndef PROFMERGE_REPORT_ANNOTATE_ANNOTATE_H
#define PROFMERGE_REPORT_ANNOTATE_ANNOTATE_H

#include "report/view.h"

typedef struct {
    const char *const *files; /* globs; none means every file */
    size_t file_count;
    const char *const *functions; /* names; none means every line */
    size_t function_count;
    bool all;
    bool brief;         /* only the source and its figures */
    Measure sort;       /* NO_MEASURE to rank by heat_measure */
    MeasureSet columns; /* that were asked for by name. MEASURE_CPU_NS stands for the share of CPU time */
    bool usual_columns; /* show the usual ones too */
    bool all_columns;   /* show every one that was measured */
    size_t rows;        /* in the table of the hottest lines */
    uint32_t context;   /* lines around each warm one */
} AnnotateOptions;

/* Fails, before it prints anything, if a filter matches nothing or a chosen column was not measured. */
bool annotate_print(const View *view, const AnnotateOptions *options, Error *error);

#endif
