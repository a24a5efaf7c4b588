/* Every label is listed, changed or not. Each is held against its own old figure and not against the total, since a
 * benchmark that doubles matters however small it is. */
#include "report/diff/print/labels.h"

#include "report/diff/labels.h"
#include "report/diff/print/cells.h"

#include <math.h>

static Change change_of(const DiffReport *report, const LabelPair *pair, Measure column) {
    Comparison view = label_view(report->comparison, &report->labels, pair);
    return total_change(&view, column);
}

static MeasureSet changed_columns(const DiffReport *report, const LabelPair *pair) {
    MeasureSet changed = 0;
    FOR_EACH_MEASURE (column, label_columns(report->comparison) & report->own_columns)
        if (measures[column].diff_rank && change_of(report, pair, column).changed)
            changed |= MEASURE_BIT(column);
    return changed;
}

/* Whether it is a phase that the totals leave out. */
static bool is_left_out(const DiffReport *report, const LabelPair *pair) {
    return report->labels.kind == LABEL_PHASE && comparison_is_per_unit(report->comparison) && !pair_has_units(pair);
}

/* Of the columns in which a label of both sides changed, the one with the lowest diff_rank. */
static Measure telling_column(const DiffReport *report) {
    MeasureSet changed = 0;
    for (size_t i = 0; i < report->labels.count; i++)
        if (pair_status(&report->labels.items[i]) == LINE_SAME && !is_left_out(report, &report->labels.items[i]))
            changed |= changed_columns(report, &report->labels.items[i]);
    Measure best = NO_MEASURE;
    FOR_EACH_MEASURE (column, changed)
        if (best == NO_MEASURE || measures[column].diff_rank < measures[best].diff_rank)
            best = column;
    return best != NO_MEASURE ? best : work_column(report->comparison);
}

/* The groups in which labels are listed. */
typedef enum { GREW, SHRANK, ON_ONE_SIDE, CHANGED_ELSEWHERE, UNCHANGED, LEFT_OUT } Group;

typedef struct {
    LabelPair pair;
    Group group;
    long double size;
    size_t index;
} Rank;

static Rank rank_of(const DiffReport *report, size_t index) {
    const LabelPair *pair = &report->labels.items[index];
    Change change = change_of(report, pair, report->column);
    Rank rank = {*pair, .index = index};
    if (pair_status(pair) != LINE_SAME)
        rank.group = ON_ONE_SIDE;
    else if (is_left_out(report, pair))
        rank.group = LEFT_OUT;
    else if (!change.changed)
        rank.group = changed_columns(report, pair) ? CHANGED_ELSEWHERE : UNCHANGED;
    else
        rank = (Rank){*pair, change.difference > 0 ? GREW : SHRANK, fabsl(change_share(change)), index};
    return rank;
}

static int compare_ranks(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    if (a->group != b->group)
        return compare_u64(a->group, b->group);
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : compare_u64(a->index, b->index);
}

bool choose_label_rows(DiffReport *report, Error *error) {
    const Comparison *comparison = report->comparison;
    LabelKind kind = report->options.label_kind;
    for (Side side = OLD; side < SIDES; side++)
        if (!profile_require_slices(comparison->whole[side], error))
            return fail(error, "--by %s: on the %s side, %s", label_kind_name(kind), side_name(side), error->message);
    Measure sort = report->options.sort;
    if (sort != NO_MEASURE && !set_has(label_columns(comparison), sort))
        return fail(error, "--sort %s: a %s has no such figure", measures[sort].name, label_kind_name(kind));
    LabelPairs *labels = &report->labels;
    *labels = compare_labels(comparison, kind);
    report->column = sort != NO_MEASURE ? sort : telling_column(report);
    Rank *ranks = xcalloc(labels->count, sizeof *ranks);
    for (size_t i = 0; i < labels->count; i++)
        ranks[i] = rank_of(report, i);
    array_sort(ranks, labels->count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < labels->count; i++) {
        labels->items[i] = ranks[i].pair;
        report->changed_count += ranks[i].group < UNCHANGED;
    }
    free(ranks);
    return true;
}

static size_t shown_count(const DiffReport *report) {
    size_t limit = report->options.row_limit;
    return limit > 0 ? min_u64(limit, report->labels.count) : report->labels.count;
}

static bool any_has_units(const LabelPairs *labels) {
    for (size_t i = 0; i < labels->count; i++)
        if (labels->items[i].units[OLD] > 0 || labels->items[i].units[NEW] > 0)
            return true;
    return false;
}

static const char *basis_words(const Comparison *view) {
    if (comparison_is_per_unit(view))
        return view->work.basis == UNITS_OF_ONE_PHASE ? "per unit" : "for equal work";
    return view->per_run ? "per run" : "in all";
}

static void add_label_row(Page *page, const DiffReport *report, const LabelPair *pair, MeasureSet others,
                          bool with_units) {
    Comparison view = label_view(report->comparison, &report->labels, pair);
    bool exact = report->options.exact, on_both = pair_status(pair) == LINE_SAME;
    Quantity quantity = measures[report->column].quantity;
    Change change = total_change(&view, report->column);
    for (Side side = OLD; side < SIDES; side++)
        page_cell(page, COLOR_NONE, pair->name[side] ? format_amount(quantity, change.value[side], exact).text : "-");
    page_cell(page, color_of_change(change), format_difference(quantity, change, exact).text);
    page_cell(page, color_of_change(change), format_change_share(change).text);
    FOR_EACH_MEASURE (column, others) {
        change = total_change(&view, column);
        page_cell(page, color_of_change(change),
                  change.changed && on_both ? format_difference(measures[column].quantity, change, exact).text : "");
    }
    page_cell(page, COLOR_DIM, with_units ? basis_words(&view) : "");
    for (Side side = OLD; side < SIDES; side++)
        page_cell(page, COLOR_NONE, pair->units[side] ? format_count(pair->units[side], exact).text : "");
    page_cell(page, COLOR_YELLOW, on_both ? "" : line_status_name(pair_status(pair)));
    page_code(page, COLOR_CYAN, pair_name(pair));
}

void print_label_rows(const DiffReport *report, Page *page) {
    const char *kind = label_kind_name(report->labels.kind);
    char *heading = xformat("Changes by %s; old and new are", kind);
    page_heading(page, COLOR_BOLD, heading, measures[report->column].name);
    free(heading);
    MeasureSet others = label_columns(report->comparison) & report->own_columns & ~MEASURE_BIT(report->column);
    add_change_columns(page);
    add_difference_columns(page, others, 0);
    page_column(page, "", ALIGN_LEFT);
    page_column(page, "old units", ALIGN_RIGHT);
    page_may_hide(page, 1);
    page_column(page, "new units", ALIGN_RIGHT);
    page_may_hide(page, 1);
    page_column(page, "", ALIGN_LEFT);
    page_text_column(page, kind, TEXT_LABEL);
    bool with_units = any_has_units(&report->labels) || comparison_is_per_unit(report->comparison);
    for (size_t i = 0; i < shown_count(report); i++)
        add_label_row(page, report, &report->labels.items[i], others, with_units);
    page_end_table(page);
    size_t hidden = report->labels.count - shown_count(report);
    if (hidden > 0)
        page_line(page, "%zu more %s%s; -n 0 shows all.", hidden, kind, plural(hidden));
}

void label_pair_add_json(const LabelPair *pair, cJSON *object) {
    json_add_text(object, "name", pair_name(pair));
    json_add_text(object, "status", line_status_name(pair_status(pair)));
    view_add_known(object, "old_units", pair->units[OLD] > 0, pair->units[OLD]);
    view_add_known(object, "new_units", pair->units[NEW] > 0, pair->units[NEW]);
}

void label_rows_add_json(const DiffReport *report, cJSON *array) {
    for (size_t i = 0; i < shown_count(report); i++) {
        const LabelPair *pair = &report->labels.items[i];
        Comparison view = label_view(report->comparison, &report->labels, pair);
        cJSON *object = json_add_object(array, NULL);
        label_pair_add_json(pair, object);
        json_add_bool(object, "per_unit", comparison_is_per_unit(&view));
        cJSON *figures = json_add_object(object, "figures");
        FOR_EACH_MEASURE (column, label_columns(report->comparison))
            change_add_json(total_change(&view, column), json_add_object(figures, measures[column].name));
    }
}
