/* profmerge graph */
#include "report/graph.h"
#include "commands/shared.h"
#include "profile/query.h"
#include "report/header.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Measure weight; /* NO_MEASURE for the default */
    double node_threshold, edge_threshold;
    const char *picture; /* Graphviz's name for the type; null for text */
} GraphOptions;

/* In mode=cost no calls are counted, so a run that is too short to sample has only the paths of its allocations. */
static Measure default_weight(const Profile *profile) {
    if (profile_has_time(profile))
        return MEASURE_CPU_NS;
    bool by_bytes = !profile_measured(profile, MEASURE_CALLS) && profile_measured(profile, MEASURE_ALLOC_BYTES);
    return by_bytes ? MEASURE_ALLOC_BYTES : MEASURE_CALLS;
}

static bool write_graph(const View *view, void *data, Error *error) {
    const GraphOptions *options = data;
    const Profile *profile = view->profile;
    Measure weight = options->weight != NO_MEASURE ? options->weight : default_weight(profile);
    if (!profile_require(profile, weight, error))
        return false;
    if (!profile->call_count && !profile_has_time(profile) && !profile_measured(profile, MEASURE_ALLOCS))
        return fail(error, "the profile does not hold who calls whom; compile with the plugin's mode=full, which is "
                           "the default");

    CallGraph graph = call_graph_of(profile, weight, options->node_threshold, options->edge_threshold);
    bool done = true;
    if (view->json) {
        view_print_json(view, graph_json(view, &graph));
    } else {
        header_print_notes(profile);
        if (options->picture)
            done = graph_print_picture(view, &graph, options->picture, error);
        else
            graph_print_dot(view, &graph);
    }
    call_graph_free(&graph);
    return done;
}

/* A percentage, with or without its sign, as a share. */
static double threshold(const Arguments *args, const char *name, const char *fallback) {
    const char *text = args_value(args, name, fallback);
    char *end = NULL;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100))
        usage_error(args, "--%s takes a percentage from 0 to 100, such as %s, not '%s'", name, fallback, text);
    return percent / 100;
}

static const char *picture_type(const char *path) {
    static const char *const types[] = {"svg", "png", "pdf"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(types); i++)
        if (strcasecmp(dot + 1, types[i]) == 0)
            return types[i];
    return NULL;
}

static Measure chosen_weight(const Arguments *args) {
    const char *name = args_value(args, "metric", NULL);
    Measure weight = name ? graph_weight_named(name) : NO_MEASURE;
    if (name && weight == NO_MEASURE)
        usage_error(args, "--metric takes time, bytes, wait, calls, instructions, %s, not '%s'",
                    measure_names(graph_columns(), ", "), name);
    return weight;
}

static int run(const Arguments *args) {
    GraphOptions options = {chosen_weight(args), threshold(args, "node-threshold", "0.5%"),
                            threshold(args, "edge-threshold", "0.1%"), picture_type(args_value(args, "output", ""))};
    if (options.picture && strcmp(args_format(args), "json") == 0)
        usage_error(args, "--format json cannot go into a picture; give -o a name that ends in .json");
    return run_report(args, write_graph, &options);
}

static const Option options[] = {
    {.name = "metric",
     .value = "METRIC",
     .help = "What weighs the graph: time (the default), bytes, wait, calls, instructions or a column with paths"},
    {.name = "node-threshold", .value = "PERCENT", .help = "Leave out functions with a smaller total (default: 0.5%)"},
    {.name = "edge-threshold", .value = "PERCENT", .help = "Leave out calls with a smaller total (default: 0.1%)"},
    {0},
};

const Command graph_command = {
    .name = "graph",
    .operands = "[INPUT...]",
    .summary = "Draw the call graph",
    .description = "Writes the graph in the DOT language. If the name after -o ends in .svg, .png or .pdf, Graphviz "
                   "draws a picture instead. Each function shows its total and self share and its calls, and is "
                   "darker the larger its total.",
    .examples = "profmerge graph -o calls.svg\nprofmerge graph --metric bytes --node-threshold 2% | xdot -",
    .shared = SHARED_REPORT & ~SHARED_WIDTH,
    .formats = "text|json",
    .options = options,
    .run = run,
};
