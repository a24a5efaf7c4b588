/* A comparison and its gates, as text or Markdown. */
#include "base/buffer.h"
#include "profile/query.h"
#include "report/diff/print/cells.h"
#include "report/header.h"

#include <string.h>

static void print_notes(const DiffReport *report, Page *page) {
    char *old = header_overview(report->comparison->profile[OLD]);
    char *new = header_overview(report->comparison->profile[NEW]);
    page_block(page);
    page_line(page, "Old: %s. New: %s.", old, new);
    free(old);
    free(new);
    page_notes(page, comparison_notes(report->comparison));

    const size_t *counts = report->status_counts;
    if (counts[LINE_EDITED] + counts[LINE_ADDED] + counts[LINE_REMOVED] > 0)
        page_line(page, "Lines with figures: %zu the same, %zu edited, %zu added, %zu removed.", counts[LINE_SAME],
                  counts[LINE_EDITED], counts[LINE_ADDED], counts[LINE_REMOVED]);
}

static void print_totals(const DiffReport *report, Page *page) {
    const Comparison *comparison = report->comparison;
    page_heading(page, COLOR_BOLD, comparison_is_narrowed(comparison) ? "Totals of the selected code" : "Totals", "");
    page_column(page, "", ALIGN_LEFT);
    add_change_columns(page);
    bool has_noise = false;
    FOR_EACH_MEASURE (column, all_columns()) {
        Change change = total_change(comparison, column);
        /* Over the whole program, a total of one part equals that part: total_alloc_bytes is alloc_bytes. */
        bool repeats = __builtin_popcountll(measures[column].parts) == 1 && !comparison_is_narrowed(comparison);
        if (column != report->column && (repeats || change.value[OLD] + change.value[NEW] == 0))
            continue;
        page_code(page, COLOR_NONE, measures[column].name);
        add_change_cells(page, measures[column].quantity, change, report->options.exact);
        legend_show_columns(&page->legend, MEASURE_BIT(column));
        has_noise |= !change.changed && change.difference != 0;
    }
    page_end_table(page);
    if (has_noise)
        page_line(page, "A difference in time that sampling error explains is shown as no change.");
}

/* A function's or a file's name on one side, or null. */
static const char *name_of(const DiffReport *report, const DiffRow *row, Grouping by, Side side) {
    const Profile *profile = report->comparison->profile[side];
    if (by == BY_FILE)
        return row->place[side].file == NO_INDEX ? NULL : profile_file_name(profile, row->place[side].file);
    return row->function[side] == NO_INDEX ? NULL : profile->functions[row->function[side]].name;
}

/* A row's source text. If the line is unchanged and the new profile lacks its text, the old profile's is used. */
static const char *source_of(const DiffReport *report, const DiffRow *row) {
    Side side = shown_side(row);
    const char *text = view_source(&report->views[side], row->place[side]);
    return *text || row->status != LINE_SAME ? text : view_source(&report->views[OLD], row->place[OLD]);
}

static void add_name_cells(Page *page, const DiffReport *report, const DiffRow *row, Grouping by) {
    Side side = shown_side(row);
    page_cell(page, COLOR_YELLOW, row->status == LINE_SAME ? "" : line_status_name(row->status));
    if (row->library) {
        char *name = view_library_name(row->library);
        page_cell(page, COLOR_DIM, LIBRARY_PLACE);
        page_code(page, COLOR_NONE, name);
        free(name);
    } else if (row_is_outside(row)) {
        page_cell(page, COLOR_NONE, OUTSIDE_NAME);
        page_cell(page, COLOR_NONE, "");
    } else if (by == BY_FILE) {
        page_code(page, COLOR_NONE, name_of(report, row, by, side));
        page_cell(page, COLOR_NONE, "");
    } else {
        char *place = view_place(&report->views[side], row->place[side]);
        page_code(page, COLOR_CYAN, place);
        char *unnumbered = by == BY_LINE && row_is_unnumbered(row)
                               ? view_unnumbered_name(report->comparison->profile[side], row->function[side])
                               : NULL;
        const char *name = by == BY_LINE ? source_of(report, row) : name_of(report, row, by, side);
        page_code(page, COLOR_NONE, unnumbered ? unnumbered : name);
        free(unnumbered);
        free(place);
    }
}

static void start_rows(Page *page, const DiffReport *report, DiffTable table, Grouping by, Measure column) {
    add_figure_columns(page, report, column);
    page_column(page, "", ALIGN_LEFT);
    page_column(page, by == BY_FILE ? "file" : "line", ALIGN_LEFT);
    page_column(page, by == BY_LINE ? "source" : "function", ALIGN_LEFT);
    for (size_t i = 0; i < table.count; i++) {
        add_figure_cells(page, report, &table.rows[i], column, false);
        add_name_cells(page, report, &table.rows[i], by);
    }
}

/* With this row, the differences sum to that of the totals. */
static void add_rest_row(Page *page, const DiffReport *report) {
    DiffRow rest = {0};
    memcpy(rest.figures, report->rest, sizeof rest.figures);
    if (!set_has(additive_columns(), report->column) ||
        (!row_changed(report->comparison, &rest) &&
         row_change(report->comparison, rest.figures, report->column).difference == 0))
        return;
    add_figure_cells(page, report, &rest, report->column, false);
    page_cell(page, COLOR_NONE, "");
    page_cell(page, COLOR_DIM, "(all others)");
    page_cell(page, COLOR_NONE, "");
}

static void print_what_was_cut(const DiffReport *report, Page *page) {
    size_t hidden = report->changed_count - report->rows.count;
    if (hidden == 0)
        return;
    page_line(page, "%zu more %s%s changed; -n 0 shows all.", hidden, grouping_name(report->options.by),
              plural(hidden));
    FOR_EACH_MEASURE (column, all_columns()) {
        Change change = report->overlooked[column];
        if (!change.changed)
            continue;
        page_line(page, "One of them grew most in %s (%s); --sort %s shows it.", measures[column].name,
                  format_difference(measures[column].quantity, change, report->options.exact).text,
                  measures[column].name);
    }
}

static bool ranked_by_one_column(const DiffReport *report) {
    for (size_t i = 0; i < report->rows.count; i++)
        if (report->rows.rows[i].weight.column != report->column)
            return false;
    return true;
}

static void print_rows(const DiffReport *report, Page *page) {
    const char *unit = grouping_name(report->options.by), *column = measures[report->column].name;
    if (report->rows.count == 0) {
        bool sorted = report->options.sort != NO_MEASURE;
        page_block(page);
        page_line(page, "No %s changed%s%s.", unit, sorted ? " in " : "", sorted ? column : "");
        return;
    }
    char *heading = xformat("Changes by %s, ranked by%s", unit,
                            ranked_by_one_column(report) ? "" : " share of a total; old and new are");
    page_heading(page, COLOR_BOLD, heading, column);
    free(heading);
    start_rows(page, report, report->rows, report->options.by, report->column);
    add_rest_row(page, report);
    page_end_table(page);
    print_what_was_cut(report, page);
}

void diff_print(const DiffReport *report, Page *page) {
    print_notes(report, page);
    print_totals(report, page);
    print_rows(report, page);
    if (report->options.annotate)
        print_listings(report, page);
}

static char *growth_text(const Gate *gate, bool exact) {
    Figure share = format_change_share(gate->change);
    return xformat("%s went from %s to %s (%s%s%s)", gate->name,
                   format_amount(gate->quantity, gate->change.value[OLD], exact).text,
                   format_amount(gate->quantity, gate->change.value[NEW], exact).text,
                   format_difference(gate->quantity, gate->change, exact).text, *share.text ? ", " : "", share.text);
}

char *gate_failure_text(const Gate *gate, const DiffReport *report, bool exact) {
    Buffer text = {0};
    char *growth = growth_text(gate, exact);
    buffer_format(&text, "the limit %s was exceeded: %s", gate->text, growth);
    free(growth);
    if (gate->blame.count > 0) {
        const DiffRow *row = &gate->blame.rows[0];
        char *name = row->library ? view_library_name(row->library) : view_place(&report->views[NEW], row->place[NEW]);
        buffer_format(&text, "; most to blame: %s%s", row->library ? LIBRARY_PLACE " " : "", name);
        if (row_is_unnumbered(row)) {
            free(name);
            name = view_unnumbered_name(report->comparison->profile[NEW], row->function[NEW]);
            buffer_format(&text, " %s", name);
        }
        free(name);
    }
    return buffer_take(&text);
}

char *gate_warning_text(const Gate *gate, const DiffReport *report) {
    if (gate->timing_warning)
        return xformat("the gate %s judged an instrumented build: %s", gate->text, gate->timing_warning);
    if (gate->slowed.count == 0)
        return NULL;
    const SlowedLoop *largest = &gate->slowed.items[0];
    size_t others = 0;
    for (size_t i = 1; i < gate->slowed.count; i++)
        others += gate->slowed.items[i].side == largest->side;
    char *place = view_place(&report->views[largest->side], (Place){largest->loop->file, largest->loop->line});
    Buffer text = {0};
    buffer_format(&text, "the gate %s judged code that counting has changed: it slowed the loop at %s", gate->text,
                  place);
    if (others > 0)
        buffer_format(&text, " and %zu more", others);
    buffer_format(&text, " on the %s side", side_name(largest->side));
    size_t opposite = gate->slowed.count - 1 - others;
    if (opposite > 0)
        buffer_format(&text, ", and %zu on the %s", opposite, side_name(other_side(largest->side)));
    buffer_add_text(&text, "; to judge the plain code, compile both with -fplugin-arg-lineprof-mode=cost");
    free(place);
    return buffer_take(&text);
}

static void print_gate_warnings(const Gates *gates, const DiffReport *report, Page *page) {
    for (size_t i = 0; i < gates->count; i++) {
        char *warning = gate_warning_text(&gates->items[i], report);
        if (warning)
            page_line(page, "Warning: %s.", warning);
        free(warning);
    }
}

void gates_print(const Gates *gates, const DiffReport *report, bool exact, Page *page) {
    if (gates->count == 0)
        return;
    page_heading(page, COLOR_BOLD, "Gates", "");
    page_column(page, "limit", ALIGN_LEFT);
    add_change_columns(page);
    page_column(page, "result", ALIGN_LEFT);
    page_column(page, "", ALIGN_LEFT);
    for (const Gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        page_code(page, COLOR_NONE, gate->text);
        add_change_cells(page, gate->quantity, gate->change, exact);
        page_cell(page, gate->exceeded ? COLOR_BOLD_RED : COLOR_GREEN, gate->exceeded ? "EXCEEDED" : "passed");
        page_cell(page, COLOR_YELLOW, gate_has_slowed_loop(gate) ? "with a loop that counting slowed" : "");
        legend_show_columns(&page->legend, MEASURE_BIT(gate->column));
    }
    page_end_table(page);
    print_gate_warnings(gates, report, page);
    for (const Gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        if (gate->blame.count == 0)
            continue;
        char *heading = gate->blame_column == gate->column
                            ? xstrdup("Most to blame for")
                            : xformat("Most to blame, by %s, for", measures[gate->blame_column].name);
        page_heading(page, COLOR_BOLD_RED, heading, gate->text);
        free(heading);
        start_rows(page, report, gate->blame, BY_LINE, gate->blame_column);
        page_end_table(page);
    }
}
