/* What `bench` measured of two commands, the verdicts, and their formats. */
#ifndef PROFMERGE_REPORT_BENCH_TIMINGS_H
#define PROFMERGE_REPORT_BENCH_TIMINGS_H

#include "report/diff/print/report.h"

typedef enum { TIMING_WALL_NS, TIMING_CPU_NS, TIMING_PEAK_RSS, TIMING_KINDS } TimingKind;

/* Their names in gates and in JSON. */
extern const OtherFigure timing_figures[TIMING_KINDS];

/* With fewer runs, the rank test finds no difference even if every run of one command beats every run of the other. */
enum { FEWEST_TELLING_RUNS = 4 };

typedef struct {
    const char *command;
    uint64_t *values[TIMING_KINDS]; /* one for each run */
    bool instrumented;
    /* These describe its runs, if it is instrumented. counts_vary is true if any line's count differs between runs,
     * which can happen even when the least and the most total count are equal. */
    bool counts_vary;
    uint64_t least_count, most_count;
} Contender;

/* It owns nothing. */
typedef struct {
    size_t runs, warmup;
    Contender sides[SIDES];
} Timings;

/* The difference of the two medians. It counts as a change only if the rank test finds it significant. */
Change timing_change(const Timings *timings, TimingKind kind);

void timings_print(const Timings *timings, bool exact, Page *page);
void timings_add_json(const Timings *timings, cJSON *object);

#endif
