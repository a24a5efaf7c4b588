/* profmerge annotate: the source with its figures. */
#include "report/annotate/annotate.h"
#include "commands/shared.h"

#include <string.h>

enum { DEFAULT_ROWS = 10, DEFAULT_CONTEXT = 3, MAX_CONTEXT = 1000000 };

/* The columns in a list such as "count,allocs". */
static MeasureSet parse_columns(const char *list) {
    MeasureSet columns = 0;
    while (*list) {
        size_t size = strcspn(list, ",");
        char *name = xstrndup(list, size);
        Measure column = MEASURE_COUNT;
        Error error;
        bool known = column_find(name, &column, &error);
        free(name);
        if (!known)
            die("--columns: %s", error.message);
        columns |= MEASURE_BIT(column);
        list += size + (list[size] == ',');
    }
    return columns;
}

static bool write_listing(const View *view, void *data, Error *error) {
    return annotate_print(view, data, error);
}

static int run(const Arguments *args) {
    Values files = args_values(args, "file");
    Values functions = args_values(args, "function");
    AnnotateOptions options = {
        .files = files.items,
        .file_count = files.count,
        .functions = functions.items,
        .function_count = functions.count,
        .all = args_flag(args, "all"),
        .columns = parse_columns(args_value(args, "columns", "")),
        .rows = args_number(args, "rows", DEFAULT_ROWS, 0, UINT32_MAX),
        .context = (uint32_t)args_number(args, "context", DEFAULT_CONTEXT, 0, MAX_CONTEXT),
    };
    options.sort = args_column(args, "sort");
    return run_report(args, write_listing, &options);
}

static const Option options[] = {
    {.name = "all", .letter = 'a', .help = "Show every line; fold nothing"},
    {.name = "file", .value = "GLOB", .help = "Show only the matching files (repeatable)"},
    {.name = "function", .value = "NAME", .help = "Show only this function, whole (repeatable)"},
    {.name = "sort",
     .value = "COLUMN",
     .help = "What makes a line hot (default: CPU time, or in a short run count or instructions)"},
    {.name = "rows", .letter = 'n', .value = "N", .help = "How many of the hottest lines to list first (default: 10)"},
    {.name = "context", .letter = 'C', .value = "N", .help = "Lines to show around each hot one (default: 3)"},
    {.name = "columns", .value = "LIST", .help = "The columns to show, separated by commas"},
    {0},
};

const Command annotate_command = {
    .name = "annotate",
    .operands = "[INPUT...]",
    .summary = "Print the source with each line's counts, time and heap use",
    .description = "It opens with the totals and the hottest lines, then lists the files, hottest first. Cold "
                   "stretches are folded, empty columns are hidden, and 'never' marks code that never ran.",
    .examples = "profmerge annotate\n"
                "profmerge annotate --function parse_value --exact\n"
                "profmerge annotate --file 'src/*.c' --sort alloc_bytes profile.json",
    .shared = SHARED_REPORT,
    .options = options,
    .run = run,
};
