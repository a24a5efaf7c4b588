/* profmerge leaks */
#include "report/leaks.h"
#include "commands/shared.h"
#include "profile/query.h"

enum { DEFAULT_ROWS = 10 };

static bool write_leaks(const View *view, void *data, Error *error) {
    if (!profile_require(view->profile, MEASURE_LIVE_BYTES, error))
        return false;
    leaks_print(view, *(const size_t *)data);
    return true;
}

static int run(const Arguments *args) {
    size_t limit = args_rows(args, DEFAULT_ROWS);
    return run_report(args, write_leaks, &limit);
}

static const Option options[] = {
    {.name = "rows",
     .letter = 'n',
     .value = "N",
     .help = "How many lines to show in each list, or 0 for all (default: 10)"},
    {0},
};

const Command leaks_command = {
    .name = "leaks",
    .operands = "[INPUT...]",
    .summary = "Find the lines whose live bytes keep growing",
    .description = "Each leak has its likelihood, its rate and its calling path. Memory that was allocated once and "
                   "held, or that a library keeps, is listed apart. It works on a process that is still running, and "
                   "on one that was killed.",
    .examples = "profmerge leaks\nprofmerge leaks --since warm.json",
    .shared = SHARED_REPORT,
    .formats = "text|json",
    .options = options,
    .run = run,
};
