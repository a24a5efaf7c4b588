/* profmerge html: a report in one file, of a profile or of the difference between two. */
#include "report/html/html.h"
#include "base/output.h"
#include "commands/comparing.h"
#include "profile/build/builder.h"

#include <unistd.h>

#define DEFAULT_OUTPUT "lineprof.html"

/* A page is of no use on a terminal, so it goes to standard output only if that is a pipe or a file. */
static const char *output_path(const Arguments *args) {
    return args_value(args, "output", isatty(STDOUT_FILENO) ? DEFAULT_OUTPUT : NULL);
}

static bool load_profile(const Arguments *args, HtmlInput *input) {
    input->profile = args_load(args, args->operands, args->operand_count);
    if (!input->profile)
        return false;
    input->sources = args_sources(args, input->profile);
    input->name = args->operand_count > 0 ? args->operands[0] : default_folder();
    return true;
}

static bool load_sides(const Arguments *args, HtmlInput *old, HtmlInput *new) {
    HtmlInput *inputs[SIDES] = {old, new};
    Profile *profiles[SIDES];
    bool loaded = comparing_load(args, profiles);
    for (Side side = OLD; side < SIDES; side++) {
        inputs[side]->profile = profiles[side];
        inputs[side]->sources = loaded ? args_sources(args, profiles[side]) : NULL;
        inputs[side]->name = args->operands[side];
    }
    return loaded;
}

static void free_input(HtmlInput *input) {
    sources_free(input->sources);
    profile_free(input->profile);
}

/* With no `old`, the report is of `new` alone. */
static int write_page(const Arguments *args, const HtmlInput *old, const HtmlInput *new) {
    const char *path = output_path(args);
    Output output;
    Error error;
    if (!output_open(&output, path, &error))
        return error_report(&error);
    if (old)
        html_write_diff(old, new, output.stream);
    else
        html_write(new, output.stream);
    if (!output_commit(&output, &error))
        return error_report(&error);
    if (path && !args_flag(args, "output"))
        print_note("wrote %s", path);
    return STATUS_DONE;
}

static int run(const Arguments *args) {
    bool diff = args_flag(args, "diff");
    if (diff && args->operand_count != 2)
        usage_error(args,
                    "--diff takes two inputs, OLD and NEW; merge a side's inputs first, or name them in an @list");
    if (diff && args_flag(args, "since"))
        usage_error(args, "--since applies to one run, so it cannot be used with --diff");
    HtmlInput old = {0};
    HtmlInput new = {0};
    bool loaded = diff ? load_sides(args, &old, &new) : load_profile(args, &new);
    int status = loaded ? write_page(args, diff ? &old : NULL, &new) : STATUS_BAD_INPUT;
    free_input(&old);
    free_input(&new);
    return status;
}

static const Option options[] = {{.name = "diff", .help = "Take two inputs, OLD and NEW, and show them side by side"},
                                 {0}};

const Command html_command = {
    .name = "html",
    .operands = "[INPUT...]",
    .summary = "Write a report to open in a browser",
    .description = "The report is one file that needs no network: totals, advice, memory over time, the source with "
                   "its figures, a function table and a flame graph. It holds the text of the source.\n"
                   "Without -o it goes to standard output, or to " DEFAULT_OUTPUT " if that is a terminal.",
    .examples = "profmerge html -o report.html\nprofmerge html --diff old.json new.json -o diff.html",
    .shared = SHARED_INPUTS | SHARED_SOURCE | SHARED_OUTPUT,
    .options = options,
    .run = run,
};
