/* Writes a call graph. */
#include "report/graph.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/header.h"
#include "report/legend.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDEST_NAME = 60, WIDEST_TOOLTIP = 1000 };

/* The short names that --metric takes, and that the JSON gives. */
static const char *const short_names[MEASURE_LIMIT] = {
    [MEASURE_CPU_NS] = "time", [MEASURE_ALLOC_BYTES] = "bytes", [MEASURE_WAIT_NS] = "wait", [MEASURE_CALLS] = "calls"};

Measure graph_weight_named(const char *name) {
    FOR_EACH_MEASURE (measure, ALL_MEASURES)
        if (short_names[measure] && strcmp(name, short_names[measure]) == 0)
            return measure;
    return measure_named(name, graph_columns() | MEASURE_BIT(MEASURE_INSTRUCTIONS));
}

MeasureSet graph_columns(void) {
    return additive_columns() & measures_owned_by(OWNER_PATH);
}

/* Inside a DOT string a backslash starts an escape, and an ampersand an HTML entity. */
static void print_escaped(FILE *out, const char *text, size_t width) {
    char *shortened = text_shorten(text, width);
    for (const char *c = shortened; *c; c++) {
        if (*c == '"' || *c == '\\')
            (void)fputc('\\', out);
        (void)fputc(*c, out);
        if (*c == '&')
            (void)fputs("amp;", out);
    }
    free(shortened);
}

/* Writes a colour from pale yellow for a share of 0 to dark red for 1. The order still shows in shades of grey. */
static void print_heat(FILE *out, const char *attribute, double share) {
    static const double cold[] = {255, 247, 214}, hot[] = {170, 20, 20};
    (void)fprintf(out, ", %s=\"#", attribute);
    for (size_t i = 0; i < COUNT_OF(cold); i++)
        (void)fprintf(out, "%02x", (unsigned)(cold[i] + (hot[i] - cold[i]) * pow(fmin(share, 1), i == 2 ? 0.4 : 0.8)));
    (void)fputc('"', out);
}

static void print_calls(const View *view, uint64_t calls) {
    (void)fprintf(view->out, "%s call%s", format_count(calls, view->exact).text, plural(calls));
}

/* Whether the node's shares hold time from a slowed loop of its function. */
static bool is_slowed(const View *view, const CallGraph *graph, const GraphNode *node) {
    bool by_cpu_time = graph->weight == MEASURE_CPU_NS || set_has(measures[MEASURE_CPU_NS].parts, graph->weight);
    return by_cpu_time && view->profile->functions[node->function].slowed;
}

static bool has_self(const View *view, const CallGraph *graph, const GraphNode *node) {
    return graph->weight != MEASURE_CALLS &&
           !set_has(function_lacks(&view->profile->functions[node->function]), graph->weight);
}

/* Writes a node's id and the first line of its label, which stays open for more. */
static void start_node(FILE *out, char letter, size_t number, const char *full_name) {
    char *name = name_without_details(full_name);
    (void)fprintf(out, "  %c%zu [label=\"", letter, number);
    print_escaped(out, name, WIDEST_NAME);
    (void)fputs("\\n", out);
    free(name);
}

static void end_node(FILE *out, const char *full_name, double share) {
    (void)fputs("\", tooltip=\"", out);
    print_escaped(out, full_name, WIDEST_TOOLTIP);
    (void)fputc('"', out);
    print_heat(out, "fillcolor", share);
    (void)fprintf(out, ", fontcolor=%s];\n", share > 0.6 ? "white" : "black");
}

static void print_node(const View *view, const CallGraph *graph, const GraphNode *node, Legend *legend) {
    FILE *out = view->out;
    const Function *function = &view->profile->functions[node->function];
    double share = share_of(graph->has_totals ? node->total : node->self, graph->whole);
    start_node(out, 'f', node->function, function->name);
    print_escaped(out, path_base(view->profile->files[function->file].path), WIDEST_NAME);
    (void)fprintf(out, ":%u", function->line);
    if (graph->has_totals)
        (void)fprintf(out, "\\ntotal %s", format_share(share).text);
    if (has_self(view, graph, node))
        (void)fprintf(out, "\\nself %s", format_share(share_of(node->self, graph->whole)).text);
    if (is_slowed(view, graph, node))
        (void)fprintf(out, " %s", legend_mark(legend, MARK_SLOWED, true));
    if (function->has_calls && !function->calls_unsure) {
        (void)fputs("\\n", out);
        print_calls(view, function->calls);
    }
    end_node(out, function->name, share);
}

static void print_library_node(const View *view, const CallGraph *graph, size_t index) {
    const LibraryCost *cost = graph->library[index];
    double share = share_of(cost->instructions, graph->whole);
    start_node(view->out, 'l', index, cost->name);
    (void)fprintf(view->out, "%s\\nself %s", LIBRARY_PLACE, format_share(share).text);
    end_node(view->out, cost->name, share);
}

static void print_edge(const View *view, const CallGraph *graph, const GraphEdge *edge) {
    double share = share_of(edge->total, graph->whole);
    (void)fprintf(view->out, "  f%u -> f%u [label=\" ", edge->caller, edge->callee);
    if (graph->has_totals)
        (void)fprintf(view->out, "%s%s", format_share(share).text, edge->calls ? "\\n " : "");
    if (edge->calls)
        print_calls(view, edge->calls);
    (void)fprintf(view->out, "\", penwidth=%.1f];\n", 1 + 4 * share);
}

static void print_caption(const View *view, const CallGraph *graph, Legend *legend) {
    (void)fprintf(view->out, "  graph [fontname=Helvetica, labelloc=t, label=\"%s",
                  measures[graph->weight].description);
    if (graph->weight != MEASURE_CALLS)
        (void)fprintf(view->out, ": %s",
                      format_value(measures[graph->weight].quantity, graph->whole, view->exact).text);
    (void)fputs("\\n", view->out);
    char *overview = header_overview(view->profile);
    print_escaped(view->out, overview, WIDEST_TOOLTIP);
    free(overview);
    if (graph->pruned_nodes)
        (void)fprintf(view->out, "; %zu small function%s left out", graph->pruned_nodes, plural(graph->pruned_nodes));
    for (const char *note = legend_next_note(legend); note; note = legend_next_note(legend))
        (void)fprintf(view->out, "\\n%s", note);
    (void)fputs("\"];\n", view->out);
}

void graph_print_dot(const View *view, const CallGraph *graph) {
    (void)fputs("digraph calls {\n", view->out);
    Legend legend = {0};
    for (size_t i = 0; i < graph->node_count; i++)
        legend_mark(&legend, MARK_SLOWED, is_slowed(view, graph, &graph->nodes[i]));
    legend_show_columns(&legend, MEASURE_BIT(graph->weight));
    print_caption(view, graph, &legend);
    (void)fputs("  node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\", color=gray40];\n"
                "  edge [fontname=Helvetica, fontsize=10, color=gray40];\n",
                view->out);
    for (size_t i = 0; i < graph->node_count; i++)
        print_node(view, graph, &graph->nodes[i], &legend);
    for (size_t i = 0; i < graph->library_count; i++)
        print_library_node(view, graph, i);
    if (graph->outside)
        (void)fprintf(view->out, "  outside [label=\"%s\\nself %s\", fillcolor=gray92];\n", OUTSIDE_NAME,
                      format_share(share_of(graph->outside, graph->whole)).text);
    for (size_t i = 0; i < graph->edge_count; i++)
        print_edge(view, graph, &graph->edges[i]);
    (void)fputs("}\n", view->out);
}

static bool run_dot(int input, int output, const char *type, Error *error) {
    char *option = xformat("-T%s", type);
    char *arguments[] = {"dot", option, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child = 0;
    int cause = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(option);
    if (cause)
        return fail(error,
                    "cannot run Graphviz's dot, which draws the picture: %s; install the graphviz package, or write "
                    "the DOT text with -o graph.dot",
                    strerror(cause));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return (WIFEXITED(status) && WEXITSTATUS(status) == 0) ||
           fail(error, "Graphviz's dot could not draw the graph; raise --node-threshold, or write the DOT text with "
                       "-o graph.dot");
}

bool graph_print_picture(const View *view, const CallGraph *graph, const char *type, Error *error) {
    int descriptor = memfd_create("graph.dot", MFD_CLOEXEC);
    View text = *view;
    text.out = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!text.out)
        return fail(error, "cannot make a temporary file for Graphviz: %s", strerror(errno));
    graph_print_dot(&text, graph);
    bool done = (fflush(text.out) == 0 && lseek(descriptor, 0, SEEK_SET) == 0) ||
                fail(error, "cannot write a temporary file for Graphviz: %s", strerror(errno));
    done = done && run_dot(descriptor, fileno(view->out), type, error);
    (void)fclose(text.out);
    return done;
}

static void add_total(cJSON *object, const CallGraph *graph, uint64_t total) {
    view_add_known(object, "total", graph->has_totals, total);
    json_add_double(object, "total_share", graph->has_totals && graph->whole ? share_of(total, graph->whole) : NAN);
}

static void add_self(cJSON *object, const CallGraph *graph, bool known, uint64_t self) {
    view_add_known(object, "self", known, self);
    json_add_double(object, "self_share", known && graph->whole ? share_of(self, graph->whole) : NAN);
}

static void add_library_functions(cJSON *root, const CallGraph *graph) {
    cJSON *array = json_add_array(root, "library_functions");
    for (size_t i = 0; i < graph->library_count; i++) {
        cJSON *object = json_add_object(array, NULL);
        json_add_text(object, "library_function", graph->library[i]->name);
        add_self(object, graph, true, graph->library[i]->instructions);
    }
}

cJSON *graph_json(const View *view, const CallGraph *graph) {
    cJSON *root = header_new_json(view->profile, "lineprof-graph");
    json_add_text(root, "metric",
                  short_names[graph->weight] ? short_names[graph->weight] : measures[graph->weight].name);
    view_add_known(root, "total", graph->weight != MEASURE_CALLS, graph->whole);
    view_add_known(root, "outside", graph->weight != MEASURE_CALLS, graph->outside);
    cJSON *nodes = json_add_array(root, "nodes"), *edges = json_add_array(root, "edges");
    Legend legend = {0};
    for (size_t i = 0; i < graph->node_count; i++) {
        const GraphNode *node = &graph->nodes[i];
        const Function *function = &view->profile->functions[node->function];
        cJSON *object = json_add_object(nodes, NULL);
        json_add_u64(object, "id", node->function);
        view_add_frame(view, object, (Place){function->file, function->line}, node->function);
        add_total(object, graph, node->total);
        add_self(object, graph, has_self(view, graph, node), node->self);
        view_add_known(object, "calls", function->has_calls, function->calls);
        legend_add_slowed_json(&legend, object, is_slowed(view, graph, node));
    }
    add_library_functions(root, graph);
    legend_add_estimate_json(root, MEASURE_BIT(graph->weight));
    legend_add_warning(&legend, header_json_warnings(root));
    for (size_t i = 0; i < graph->edge_count; i++) {
        const GraphEdge *edge = &graph->edges[i];
        cJSON *object = json_add_object(edges, NULL);
        json_add_u64(object, "caller", edge->caller);
        json_add_u64(object, "callee", edge->callee);
        add_total(object, graph, edge->total);
        view_add_known(object, "calls", edge->calls, edge->calls);
    }
    return root;
}
