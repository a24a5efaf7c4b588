/* The options and the report that `diff` and `bench` share. */
#include "commands/comparing.h"

#include "base/output.h"
#include "profile/root.h"

#include <string.h>

enum { DEFAULT_ROWS = 20, JSON_VERSION = 1 };

static bool format_is(const Arguments *args, const char *format) {
    return strcmp(args_format(args), format) == 0;
}

Request comparing_request(const Arguments *args, bool timed) {
    Values functions = args_values(args, "function"), files = args_values(args, "file");
    LabelKind kind;
    bool by_label = args_label_kind(args, &kind);
    size_t rows = format_is(args, "json") || by_label ? 0 : DEFAULT_ROWS;
    Request request = {
        .args = args,
        .options = {.by = by_label ? BY_LINE : args_grouping(args),
                    .by_label = by_label,
                    .label_kind = kind,
                    .sort = args_column(args, "sort"),
                    .row_limit = args_number(args, "rows", rows, 0, UINT32_MAX),
                    .annotate = args_flag(args, "annotate"),
                    .exact = args_flag(args, "exact")},
        .filter = {functions.items, files.items, functions.count, files.count},
    };
    (void)args_screen(args, stdout); /* so that a bad --width shows before a benchmark runs */
    Values limits = args_values(args, "fail-above");
    Error error;
    for (size_t i = 0; i < limits.count; i++)
        if (!gates_add(&request.gates, limits.items[i], timing_figures, timed ? TIMING_KINDS : 0, &error))
            usage_error(args, "%s", error.message);
    return request;
}

bool comparing_narrow(const Arguments *args, Profile *const profiles[SIDES]) {
    LabelFilter filter = args_label_filter(args);
    Error error;
    bool ok = (!filter_narrows(&filter) || filter_check_either(&filter, profiles[OLD], profiles[NEW], &error)) &&
              args_narrow_unchecked(args, profiles[OLD], &error) && args_narrow_unchecked(args, profiles[NEW], &error);
    if (!ok)
        error_report(&error);
    return ok;
}

bool comparing_load(const Arguments *args, Profile *profiles[SIDES]) {
    LoadOptions options = args_load_options(args);
    profiles[OLD] = profiles[NEW] = NULL;
    for (Side side = OLD; side < SIDES; side++) {
        Error error;
        profiles[side] = profile_load(&args->operands[side], 1, &options, &error);
        if (!profiles[side]) {
            error_report(&error);
            return false;
        }
    }
    return comparing_narrow(args, profiles);
}

/* Either part may be null. */
typedef struct {
    const Timings *timings;
    const DiffReport *diff;
} Findings;

static bool check_gates(Gates *gates, Findings findings, Error *error) {
    for (Gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        if (gate->column != NO_MEASURE) {
            if (!findings.diff)
                return fail(error, "--fail-above %s: there are no profiles to compare", gate->text);
            if (!gate_check(gates, gate, findings.diff->comparison, error))
                return false;
            continue;
        }
        gate_judge(gate, timing_change(findings.timings, (TimingKind)gate->other));
        gate->timing_warning = timing_warning(findings.timings, (TimingKind)gate->other);
        if (gate->exceeded && findings.diff)
            gate_blame_nearest(gate, findings.diff->comparison);
    }
    return true;
}

static void write_json(const Request *request, Findings findings, FILE *out) {
    cJSON *root = json_new_object();
    json_add_text(root, "format", findings.timings ? "lineprof-bench" : "lineprof-diff");
    json_add_u64(root, "version", JSON_VERSION);
    if (findings.timings)
        timings_add_json(findings.timings, root);
    const char *inputs[SIDES];
    for (Side side = OLD; side < SIDES; side++)
        inputs[side] = findings.timings ? profiled_command(findings.timings, side) : request->args->operands[side];
    if (findings.diff)
        diff_add_json(findings.diff, inputs, findings.timings ? json_add_object(root, "diff") : root);
    else
        json_add_null(root, "diff");
    gates_add_json(&request->gates, findings.diff, root);
    json_print(root, out);
    cJSON_Delete(root);
}

static void write_page(const Request *request, Findings findings, FILE *out) {
    Page page = {.out = out, .markdown = format_is(request->args, "markdown")};
    if (findings.timings)
        timings_print(findings.timings, request->options.exact, &page);
    if (findings.diff)
        diff_print(findings.diff, &page);
    gates_print(&request->gates, findings.diff, request->options.exact, &page);
}

/* Each warning and each broken limit is also on stderr, which a CI log shows wherever the report went. */
static int status_of_gates(const Request *request, Findings findings) {
    int status = STATUS_DONE;
    for (size_t i = 0; i < request->gates.count; i++) {
        char *warning = gate_warning_text(&request->gates.items[i], findings.diff);
        if (warning)
            print_warning("%s", warning);
        free(warning);
        if (!request->gates.items[i].exceeded)
            continue;
        Notes failures = gate_failures(&request->gates.items[i], findings.diff, request->options.exact);
        for (size_t k = 0; k < failures.count; k++)
            print_error("%s", failures.sentences[k]);
        notes_free(failures);
        status = STATUS_LIMIT_EXCEEDED;
    }
    return status;
}

static int write_findings(Request *request, Profile *const profiles[SIDES], Findings findings) {
    Error error;
    Output output;
    if (!check_gates(&request->gates, findings, &error) ||
        !output_open(&output, args_value(request->args, "output", NULL), &error))
        return error_report(&error);
    FILE *out = screen_open(output.stream, args_screen(request->args, output.stream));
    for (Side side = OLD; screen_width(out) > 0 && findings.diff && side < SIDES; side++) {
        profile_shorten_paths(profiles[side]);
        if (findings.diff->comparison->weighed[side])
            profile_shorten_paths(findings.diff->comparison->weighed[side]);
    }
    if (format_is(request->args, "json"))
        write_json(request, findings, out);
    else
        write_page(request, findings, out);
    screen_close(out);
    return output_commit(&output, &error) ? status_of_gates(request, findings) : error_report(&error);
}

int comparing_report(Request *request, Profile *const profiles[SIDES], Timings *timings) {
    if (!profiles[OLD])
        return write_findings(request, profiles, (Findings){timings, NULL});
    Comparison *comparison = compare_profiles(profiles[OLD], profiles[NEW]);
    if (timings) {
        comparison->runs[OLD] = comparison->runs[NEW] = profiled_runs(timings);
        comparison->per_run = true;
        timings->work_differs = comparison->work.differs;
        timings->is_narrowed = profile_is_narrowed(profiles[NEW]);
    }
    Sources *sources[SIDES] = {args_sources(request->args, comparison->profile[OLD]),
                               args_sources(request->args, comparison->profile[NEW])};
    DiffReport report = {0};
    Error error;
    bool ready = comparison_select(comparison, &request->filter, &error) &&
                 diff_report_init(&report, comparison, &request->options, sources, &error);
    int status = ready ? write_findings(request, profiles, (Findings){timings, &report}) : error_report(&error);
    diff_report_free(&report);
    sources_free(sources[OLD]);
    sources_free(sources[NEW]);
    comparison_free(comparison);
    return status;
}
