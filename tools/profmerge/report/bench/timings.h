/* What `bench` measured of two commands, the verdicts, and their formats. */
#ifndef PROFMERGE_REPORT_BENCH_TIMINGS_H
#define PROFMERGE_REPORT_BENCH_TIMINGS_H

#include "report/bench/marked_loops.h"
#include "report/bench/statistics.h"
#include "report/bench/variation.h"
#include "report/diff/print/report.h"

typedef enum { TIMING_WALL_NS, TIMING_CPU_NS, TIMING_PEAK_RSS, TIMING_KINDS } TimingKind;

/* Their names in gates and in JSON. */
extern const OtherFigure timing_figures[TIMING_KINDS];

/* One side: a command that is timed, and perhaps another that explains it. */
typedef struct {
    const char *command;
    uint64_t *values[TIMING_KINDS]; /* one for each run */
    bool instrumented;              /* `command` wrote a profile */
    MarkedLoops slowed;             /* in that profile */
    const char *explain_command;    /* null on both sides or on neither */
    Variation variation;            /* of the runs that the line diff is from */
} Contender;

typedef struct {
    size_t runs, warmup;
    size_t explain_runs; /* 0 if there are no explain commands */
    Contender sides[SIDES];
    /* comparing_report sets these from the line diff. */
    bool work_differs; /* the sides did other units of work */
    bool is_narrowed;  /* by --thread or --phase */
} Timings;

/* The command whose profile the line diff is from. */
static inline const char *profiled_command(const Timings *timings, Side side) {
    return timings->explain_runs ? timings->sides[side].explain_command : timings->sides[side].command;
}

/* How often that command ran, without its warm-up. */
static inline size_t profiled_runs(const Timings *timings) {
    return timings->explain_runs ? timings->explain_runs : timings->runs;
}

/* The difference of the two medians. It counts as a change only if the rank test finds it significant. */
Change timing_change(const Timings *timings, TimingKind kind);
/* Why a verdict on this figure may not hold for plain builds, or null. The caller frees it. */
char *timing_warning(const Timings *timings, TimingKind kind);

void timings_print(const Timings *timings, bool exact, Page *page);
void timings_add_json(const Timings *timings, cJSON *object);

#endif
