/* profmerge advise */
#include "commands/view.h"
#include "profile/query.h"
#include "report/advice/print.h"

static bool write_advice(const ReportContext *context, void *data, Error *error) {
    /* With counts alone no rule can fire, and "no advice" would mislead. */
    if (!profile_measured(context->profile, MEASURE_OWN_NS) &&
        !profile_require(context->profile, MEASURE_ALLOCS, error))
        return false;
    View view = view_of(context);
    if (context->json)
        view_print_json(&view, advise_json(&view, *(const size_t *)data));
    else
        advise_print(&view, *(const size_t *)data);
    return true;
}

static int run(const Arguments *args) {
    size_t limit = args_rows(args, ADVISE_DEFAULT_LIMIT);
    return run_report(args, write_advice, &limit);
}

static const Option options[] = {
    {.name = "rows", .letter = 'n', .value = "N", .help = "How many findings to show, or 0 for all (default: 10)"},
    {0},
};

const Command advise_command = {
    .name = "advise",
    .operands = "[INPUT...]",
    .summary = "Name the few places most worth a look",
    .description = "Looks for allocation in a hot loop, growth by repeated reallocation, heavy copying, many small "
                   "system calls, waiting on a lock or I/O, and leaks. Each finding has its source line, the evidence, "
                   "and the most that a fix could gain. Waits are known only under 'profmerge run' or 'watch'.",
    .examples = "profmerge run -- ./app && profmerge advise\nprofmerge advise --exclude third_party",
    .shared = SHARED_REPORT,
    .formats = "text|json",
    .options = options,
    .run = run,
};
