/* profmerge summary */
#include "report/summary/summary.h"
#include "commands/shared.h"

static bool write_summary(const View *view, void *data, Error *error) {
    (void)data;
    (void)error;
    if (view->json)
        summary_print_json(view);
    else
        summary_print(view);
    return true;
}

static int run(const Arguments *args) {
    return run_report(args, write_summary, NULL);
}

const Command summary_command = {
    .name = "summary",
    .operands = "[INPUT...]",
    .summary = "Show how the run ended, and the time and memory that it took",
    .description = "Prints the command, how each process ended, wall and CPU time, the heap's totals and peak, and "
                   "memory over time for the largest process and for its lines that hold the most. Under MPI it also "
                   "shows each rank and the imbalance. It works on a process that is still running.",
    .examples = "profmerge summary\nprofmerge summary --since snapshot.json --format json",
    .shared = SHARED_REPORT,
    .formats = "text|json",
    .run = run,
};
