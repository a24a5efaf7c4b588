/* The comparison of two profiles: what each line, function and file cost before and after. It prints nothing. */
#ifndef PROFMERGE_REPORT_DIFF_COMPARE_H
#define PROFMERGE_REPORT_DIFF_COMPARE_H

#include "report/diff/match.h"

/* What some code cost on one side, summed over that side's runs. */
typedef struct {
    uint64_t values[COLUMN_LIMIT];
    uint64_t total_wait_ns; /* the part of COLUMN_TOTAL_NS that was spent waiting */
} Figures;

typedef enum { DIFF_BY_LINE, DIFF_BY_FUNCTION, DIFF_BY_FILE } DiffUnit;

/* A line, function or file, on both sides. A side that lacks it has NO_INDEX for a file and zero figures.
 * A row with no file on either side is "(outside the project)". */
typedef struct {
    LineStatus status;        /* a function or file that both sides have is LINE_SAME */
    Place place[SIDES];       /* a function's is that of its name; a file's has line 0 */
    uint32_t function[SIDES]; /* NO_INDEX in a file's row */
    Figures figures[SIDES];
} DiffRow;

typedef struct {
    DiffRow *rows;
    size_t count;
} DiffTable;

typedef struct {
    const Profile *profile[SIDES];
    Matching *matching;
    size_t runs[SIDES];
    bool per_run;      /* figures that add up over runs are divided by `runs` */
    uint32_t compared; /* a bit for each Column that both sides measured */
    Figures totals[SIDES];
    /* Every line that has a figure on either side, changed or not: first in the order of the new profile's lines,
     * then those that only the old one has figures for, then what is outside the project. */
    DiffTable lines;
    uint32_t *row_of_line[SIDES]; /* for each of a profile's `lines`, its row in the table above */
    double sample_ns[SIDES];      /* the CPU time that one sample stands for */
    double row_deviations;        /* the standard errors by which a row's time must differ to be a change */
} Comparison;

/* One column of a row, ready to show: per run, if the comparison is. */
typedef struct {
    long double value[SIDES];
    long double difference; /* new less old, whether or not it is a change */
    bool changed;           /* false if the difference is zero, or a time that sampling error explains */
} Change;

/* Borrows the profiles, which must outlive the result. Free it with comparison_free. */
Comparison *compare_profiles(const Profile *old, const Profile *new);
void comparison_free(Comparison *comparison);

static inline bool column_compared(const Comparison *comparison, Column column) {
    return (comparison->compared >> column & 1U) != 0;
}

/* A column that is not compared gives no change. */
Change row_change(const Comparison *comparison, const Figures figures[SIDES], Column column);
Change total_change(const Comparison *comparison, Column column);
bool row_changed(const Comparison *comparison, const DiffRow *row);

/* The row of a line of either side, or null if neither side has a figure for it. */
const DiffRow *row_at(const Comparison *comparison, Side side, Place place);

/* The side whose name and text stand for a row: the new one, unless the row was removed. */
static inline Side shown_side(const DiffRow *row) {
    return row->place[NEW].file != NO_INDEX ? NEW : OLD;
}

static inline bool row_is_outside(const DiffRow *row) {
    return row->place[shown_side(row)].file == NO_INDEX;
}

/* Every function or file, changed or not. Code that moved between files counts, on both sides, under the file that
 * now holds it. The caller frees `rows`. */
DiffTable compare_functions(const Comparison *comparison);
DiffTable compare_files(const Comparison *comparison);

/* Copies the rows in which `column` changed, or for COLUMN_LIMIT any column, worst first: growth by size, then
 * shrinkage by size. The caller frees `rows`. */
DiffTable changed_rows(const Comparison *comparison, DiffTable table, Column column);

/* Sentences that a reader must see: numbers of runs, columns that one side lacks, and each profile's warnings. */
typedef struct {
    char **sentences;
    size_t count;
} Notes;

Notes comparison_notes(const Comparison *comparison);
void notes_free(Notes *notes);

#endif
