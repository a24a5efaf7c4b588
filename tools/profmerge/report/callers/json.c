/* The report of callers as JSON. A figure that was not measured is null. */
#include "report/callers/callers.h"

#include "profile/query.h"
#include "report/analysis/paths.h"
#include "report/header.h"
#include "report/legend.h"

static MeasureSet own_columns(void) {
    return (all_columns() | MEASURE_BIT(MEASURE_CPU_NS)) & ~measures_with_callees();
}

static void add_total(const Profile *profile, cJSON *parent, const Amounts values, bool known) {
    cJSON *total = json_add_object(parent, "total");
    FOR_EACH_MEASURE (column, own_columns() | MEASURE_BIT(MEASURE_SAMPLES))
        if (has_paths(column))
            view_add_known(total, measures[column].name, known && profile_measured(profile, column), values[column]);
}

static void add_target(const CallersReport *report, cJSON *object, Legend *legend) {
    static const char *const kinds[] = {
        [TARGET_FUNCTION] = "function", [TARGET_LINE] = "line", [TARGET_LIBRARY] = "library", [TARGET_NAME] = "name"};
    const Profile *profile = report->view->profile;
    const Target *target = report->target;
    const Region *self = &report->self;
    json_add_text(object, "kind", kinds[target->kind]);
    view_add_frame(report->view, object, target->place, target->function);
    json_add_text(object, "library_function", target->function == NO_INDEX ? target->name : NULL);
    bool has_calls = report->tree.calls > 0 || region_has(profile, self, MEASURE_CALLS);
    view_add_known(object, "calls", has_calls, report->tree.calls);
    view_add_known(object, "uncounted_calls", has_calls, report->tree.uncounted_calls);
    add_total(profile, object, report->tree.branches[TO_CALLERS].total, target->kind != TARGET_NAME);
    cJSON *own = json_add_object(object, "self");
    FOR_EACH_MEASURE (column, own_columns())
        view_add_known(own, measures[column].name, region_has(profile, self, column), self->values[column]);
    legend_add_slowed_json(legend, object, self->slowed);
}

static void add_figures(const CallersReport *report, cJSON *object, const Branch *branch) {
    const Profile *profile = report->view->profile;
    const CallSite *site = &branch->site;
    Measure sort = report->tree.sort;
    view_add_known(object, "calls", branch->calls > 0 && branch->depth == 1, branch->calls);
    view_add_known(object, "site_calls", branch->calls > 0, branch->calls);
    add_total(profile, object, branch->total, site->callee != NO_INDEX || site->library);
    json_add_double(object, "share", branch_share(&report->tree, branch));
    view_add_known(object, "own",
                   !has_paths(sort) && sort != MEASURE_CALLS && branch_has_own_figure(profile, branch, sort),
                   branch->rank);
}

// NOLINTNEXTLINE(misc-no-recursion): it is no deeper than --depth
static void add_children(const CallersReport *report, cJSON *parent, const Branch *above, Legend *legend) {
    const Profile *profile = report->view->profile;
    bool to_callers = above->direction == TO_CALLERS;
    cJSON *children = json_add_array(parent, to_callers ? "callers" : "callees");
    json_add_u64(parent, to_callers ? "omitted_callers" : "omitted_callees", above->child_count - above->shown_count);
    for (size_t i = 0; i < above->shown_count; i++) {
        const Branch *branch = &report->tree.branches[above->children[i]];
        const CallSite *site = &branch->site;
        cJSON *object = json_add_object(children, NULL);
        view_add_frame(report->view, object, (Place){site->file, site->line}, site->caller);
        json_add_text(object, "callee",
                      site->callee == NO_INDEX ? site->library : profile->functions[site->callee].name);
        json_add_bool(object, "callee_is_library", site->library != NULL);
        add_figures(report, object, branch);
        json_add_bool(object, "recursive", branch->recursive);
        json_add_bool(object, "repeated", branch->repeated);
        legend_add_slowed_json(legend, object, branch_is_slowed(report, branch));
        add_children(report, object, branch, legend);
    }
}

static void add_mentions(const CallersReport *report, cJSON *array, Regions lines) {
    const Profile *profile = report->view->profile;
    for (size_t i = 0; i < lines.count && i < report->options->limit; i++) {
        const Region *line = &lines.items[i];
        cJSON *object = json_add_object(array, NULL);
        view_add_place(report->view, object, (Place){line->file, line->line});
        FOR_EACH_MEASURE (column, MEASURE_BIT(MEASURE_COUNT) | MEASURE_BIT(MEASURE_INSTRUCTIONS))
            view_add_known(object, measures[column].name, region_has(profile, line, column), line->values[column]);
    }
}

void callers_print_json(const CallersReport *report) {
    Legend legend = {0};
    cJSON *root = header_new_json(report->view->profile, "lineprof-callers");
    json_add_text(root, "sort", measures[report->tree.sort].name);
    add_target(report, json_add_object(root, "target"), &legend);
    for (Direction to = 0; to < DIRECTIONS; to++)
        add_children(report, root, &report->tree.branches[to], &legend);
    add_mentions(report, json_add_array(root, "mentioned_by"), report->mentions[TO_CALLERS]);
    add_mentions(report, json_add_array(root, "mentions"), report->mentions[TO_CALLEES]);
    for (size_t i = 0; i < report->notes.count; i++)
        json_add_text(header_json_warnings(root), NULL, report->notes.sentences[i]);
    legend_add_estimate_json(root, report->view->profile->measured);
    legend_add_warning(&legend, header_json_warnings(root));
    view_print_json(report->view, root);
}
