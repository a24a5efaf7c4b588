/* profmerge annotate: the source with its figures. */
#include "report/annotate/annotate.h"
#include "commands/shared.h"

#include <string.h>

enum { DEFAULT_ROWS = 10, DEFAULT_CONTEXT = 3, MAX_CONTEXT = 1000000 };

/* Besides the columns, the listing knows cpu_ns. */
static Measure listing_column(const char *option, const char *name) {
    Measure column = MEASURE_CPU_NS;
    Error error;
    if (strcmp(name, measures[column].name) != 0 && !column_find(name, &column, &error))
        die("--%s: %s", option, error.message);
    return column;
}

/* Reads a list such as "count,allocs". With a + before a name, the list adds to the usual columns. */
static void parse_columns(const char *list, AnnotateOptions *options) {
    options->usual_columns = !*list;
    while (*list) {
        options->usual_columns |= *list == '+';
        list += *list == '+';
        size_t size = strcspn(list, ",");
        char *name = xstrndup(list, size);
        if (strcmp(name, "all") == 0)
            options->all_columns = true;
        else
            options->columns |= MEASURE_BIT(listing_column("columns", name));
        free(name);
        list += size + (list[size] == ',');
    }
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
        .brief = args_flag(args, "brief"),
        .rows = args_number(args, "rows", DEFAULT_ROWS, 0, UINT32_MAX),
        .context = (uint32_t)args_number(args, "context", DEFAULT_CONTEXT, 0, MAX_CONTEXT),
    };
    parse_columns(args_value(args, "columns", ""), &options);
    options.sort = args_flag(args, "sort") ? listing_column("sort", args_value(args, "sort", "")) : NO_MEASURE;
    return run_report(args, write_listing, &options);
}

static const Option options[] = {
    {.name = "all", .letter = 'a', .help = "Show every line; fold nothing"},
    {.name = "brief", .help = "Show only the source and its figures, without the totals and rankings"},
    {.name = "file", .value = "GLOB", .help = "Show only the matching files (repeatable)"},
    {.name = "function", .value = "NAME", .help = "Show only this function, whole (repeatable)"},
    {.name = "sort",
     .value = "COLUMN",
     .help = "What makes a line hot (default: CPU time, or in a short run count or instructions)"},
    {.name = "rows", .letter = 'n', .value = "N", .help = "How many of the hottest lines to list first (default: 10)"},
    {.name = "context", .letter = 'C', .value = "N", .help = "Lines to show around each hot one (default: 3)"},
    {.name = "columns",
     .value = "LIST",
     .help = "The columns to show, separated by commas: +LIST adds to the usual ones, and all shows every one"},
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
                "profmerge annotate --columns +peak_bytes,instructions\n"
                "profmerge annotate --file 'src/*.c' --sort alloc_bytes profile.json",
    .shared = SHARED_REPORT,
    .options = options,
    .run = run,
};
