/* profmerge callers */
#include "report/callers/callers.h"
#include "base/text/text.h"
#include "commands/shared.h"
#include "profile/query.h"

enum { DEFAULT_ROWS = 10, DEEPEST = 50, MOST_CANDIDATES = 20 };

typedef struct {
    const char *typed;
    TreeOptions tree;
    Notes candidates; /* what the user may have meant, if the target was not found */
} CallersOptions;

static bool write_callers(const View *view, void *data, Error *error) {
    CallersOptions *options = data;
    Measure sort = options->tree.sort;
    if (!profile_require_code(view->profile, error) ||
        (sort != NO_MEASURE && !profile_require(view->profile, sort, error)))
        return false;
    Target target;
    bool found = target_find(view, options->typed, &target, error);
    if (found) {
        callers_print(view, &target, &options->tree);
    } else {
        options->candidates = target.others;
        target.others = (Notes){0};
    }
    target_free(&target);
    return found;
}

static void print_candidates(Notes candidates) {
    FILE *out = screen_open(stderr, (ScreenOptions){.width = terminal_width(stderr)});
    for (size_t i = 0; i < candidates.count && i < MOST_CANDIDATES; i++) {
        (void)fputs("  ", out);
        text_print(out, candidates.sentences[i]);
        (void)fputc('\n', out);
    }
    if (candidates.count > MOST_CANDIDATES)
        (void)fprintf(out, "  ... and %zu more\n", candidates.count - MOST_CANDIDATES);
    screen_close(out);
}

/* Every cost in this report is with callees, so a total and its one part are the same column. */
static Measure chosen_sort(const Arguments *args) {
    const char *name = args_value(args, "sort", NULL);
    MeasureSet valid = region_measures(BY_FUNCTION);
    Measure sort = name ? measure_named(name, valid) : NO_MEASURE;
    if (name && sort == NO_MEASURE)
        usage_error(args, "--sort: unknown column '%s'; the columns are %s", name, measure_names(valid, ", "));
    return sort == MEASURE_TOTAL_CPU_NS        ? MEASURE_CPU_NS
           : sort == MEASURE_TOTAL_ALLOC_BYTES ? MEASURE_ALLOC_BYTES
                                               : sort;
}

static int run(const Arguments *args) {
    if (args->operand_count == 0 || !*args->operands[0])
        usage_error(args, "name a function, or a line as FILE:LINE");
    CallersOptions options = {.typed = args->operands[0],
                              .tree = {.sort = chosen_sort(args),
                                       .depth = (unsigned)args_number(args, "depth", 1, 1, DEEPEST),
                                       .limit = args_rows(args, DEFAULT_ROWS)}};
    Arguments inputs = *args;
    inputs.operands++;
    inputs.operand_count--;
    int status = run_report(&inputs, write_callers, &options);
    print_candidates(options.candidates);
    notes_free(options.candidates);
    return status;
}

static const Option options[] = {
    {.name = "sort",
     .value = "COLUMN",
     .help = "What to rank by (default: the first that says enough of wait_ns, cpu_ns, alloc_bytes and calls)"},
    {.name = "depth", .value = "N", .help = "How many calls away to go, in both directions (default: 1)"},
    {.name = "rows", .letter = 'n', .value = "N", .help = "How many rows each list shows, or 0 for all (default: 10)"},
    {0},
};

const Command callers_command = {
    .name = "callers",
    .operands = "FUNCTION|FILE:LINE [INPUT...]",
    .summary = "Show who calls a function or a line, and what it calls",
    .description = "FUNCTION is a project or library function. Its leading scopes, template arguments and parameters "
                   "may be left out, and it may be a glob that matches one function. FILE is the end of a path.\n"
                   "Each row is a line that makes a call, with its number of calls and the cost that came through it, "
                   "callees included. --sort takes a column of the CSV export, cpu_ns or calls.",
    .examples = "profmerge callers xmalloc\nprofmerge callers Lexer::get --depth 3\n"
                "profmerge callers util.c:12 --sort live_bytes",
    .shared = SHARED_REPORT,
    .formats = "text|json",
    .options = options,
    .run = run,
};
