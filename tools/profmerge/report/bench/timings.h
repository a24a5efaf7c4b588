/* What `bench` measured of two commands, the verdicts, and their formats. */
#ifndef PROFMERGE_REPORT_BENCH_TIMINGS_H
#define PROFMERGE_REPORT_BENCH_TIMINGS_H

#include "report/diff/print/report.h"

typedef enum { TIMING_WALL_NS, TIMING_CPU_NS, TIMING_PEAK_RSS, TIMING_KINDS } TimingKind;

/* Their names in gates and in JSON. */
extern const OtherFigure timing_figures[TIMING_KINDS];

/* With fewer, not even a perfect split of the runs is significant. */
enum { FEWEST_TELLING_RUNS = 4 };

typedef struct {
    const char *command;
    uint64_t *values[TIMING_KINDS]; /* one for each run */
    bool instrumented;
    /* Over its runs, if it is instrumented. Lines' counts can vary while their total does not. */
    bool counts_vary;
    uint64_t least_count, most_count;
} Contender;

/* It owns nothing. */
typedef struct {
    size_t runs, warmup;
    Contender sides[SIDES];
} Timings;

/* Of the medians. It is a change only if the rank test finds one. */
Change timing_change(const Timings *timings, TimingKind kind);

void timings_print(const Timings *timings, bool exact, Page *page);
void timings_add_json(const Timings *timings, cJSON *object);

#endif
