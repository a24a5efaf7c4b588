/* profmerge export: writes a profile in another tool's format. */
#include "report/exports/export.h"
#include "commands/cli/arguments.h"
#include "commands/shared.h"
#include "profile/query.h"
#include "report/header.h"

typedef struct {
    const ExportFormat *format;
    Measure metric;
} Export;

static bool write_export(const View *view, void *data, Error *error) {
    Export *export = data;
    if (export->format->binary && is_terminal(view->out))
        return fail(error, "the %s format is binary, and not for a terminal; pass -o FILE", export->format->name);
    if (export->metric != NO_MEASURE && !profile_require(view->profile, export->metric, error))
        return false;
    header_print_notes(view->profile);
    if (export->format->unnumbered_fate)
        header_print_unnumbered_note(view->profile, export->format->unnumbered_fate);
    return export->format->write(view, export->metric, error);
}

static int run(const Arguments *args) {
    Export export = {.format = export_format_find(args_value(args, "format", ""))};
    if (!export.format)
        die("export needs --format; choose from %s", choices_joined(EXPORT_FORMAT_NAMES, ", "));
    export.metric = args_column(args, "metric");
    if (export.metric != NO_MEASURE && !export.format->takes_metric)
        usage_error(args, "the %s format takes no --metric", export.format->name);
    return run_report(args, write_export, &export);
}

static const Option options[] = {
    {.name = "format", .value = "FORMAT", .choices = EXPORT_FORMAT_NAMES, .help = "The format to write"},
    {.name = "metric", .value = "COLUMN", .help = "The column that callgrind, pprof or folded output is weighed by"},
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = "--format FORMAT [INPUT...]",
    .summary = "Write a profile for a spreadsheet or another viewer",
    .examples = "profmerge export --format csv -o lines.csv\n"
                "profmerge export --format folded --metric alloc_bytes",
    .shared = SHARED_INPUTS | SHARED_SOURCE | SHARED_OUTPUT | SHARED_PAGER,
    .options = options,
    .run = run,
};
