/* A comparison and its gates as JSON. docs/comparing.md lists the fields. */
#include "report/diff/print/report.h"
#include "report/header.h"

#include <math.h>

/* Whole numbers keep all of their digits. */
static void add_amount(cJSON *object, const char *key, long double amount) {
    if (amount != floorl(amount) || amount < (long double)INT64_MIN)
        json_add_double(object, key, (double)amount);
    else if (amount < 0)
        json_add_i64(object, key, (int64_t)amount);
    else
        json_add_u64(object, key, (uint64_t)amount);
}

void change_add_json(Change change, cJSON *object) {
    add_amount(object, "old", change.value[OLD]);
    add_amount(object, "new", change.value[NEW]);
    add_amount(object, "difference", change.difference);
    json_add_bool(object, "changed", change.changed);
}

static void add_figures(const Comparison *comparison, const Amounts figures[SIDES], MeasureSet set, cJSON *object) {
    FOR_EACH_MEASURE (column, comparison->compared & set)
        change_add_json(row_change(comparison, figures, column), json_add_object(object, measures[column].name));
}

static void add_side_of_row(const DiffReport *report, const DiffRow *row, Side side, Grouping by, cJSON *parent) {
    const Profile *profile = report->comparison->profile[side];
    Place place = row->place[side];
    if (place.file == NO_INDEX) {
        json_add_null(parent, side_name(side));
        return;
    }
    cJSON *object = json_add_object(parent, side_name(side));
    json_add_text(object, "file", profile->files[place.file].path);
    json_add_bool(object, "slowed_by_counting", row->slowed[side]);
    if (by == BY_FILE)
        return;
    json_add_u64(object, "line", place.line);
    uint32_t function = row->function[side];
    json_add_text(object, "function", function == NO_INDEX ? NULL : profile->functions[function].name);
    json_add_text(object, "source", sources_line(report->views[side].sources, place.file, place.line));
}

/* Each row is turned into text at once, a line each: as a tree, a whole listing would take ten times the memory. */
static void add_rows(const DiffReport *report, DiffTable table, Grouping by, cJSON *array) {
    for (size_t i = 0; i < table.count; i++) {
        const DiffRow *row = &table.rows[i];
        cJSON *object = json_new_object();
        json_add_text(object, "status", row_is_outside(row) ? "outside" : line_status_name(row->status));
        add_side_of_row(report, row, OLD, by, object);
        add_side_of_row(report, row, NEW, by, object);
        add_figures(report->comparison, row->figures, ALL_MEASURES, json_add_object(object, "figures"));
        char *text = cJSON_PrintUnformatted(object);
        if (!text)
            die("out of memory while building JSON");
        char *line = xformat("\n%s", text);
        json_add_raw(array, NULL, line);
        free(line);
        cJSON_free(text);
        cJSON_Delete(object);
    }
}

static Notes notes_of(const DiffReport *report) {
    Notes notes = comparison_notes(report->comparison);
    if (has_slowed_rows(report->comparison, report->rows) ||
        (report->options.annotate && has_slowed_rows(report->comparison, report->comparison->lines)))
        notes_add(&notes, "Note: %s.", slowed_warning);
    return notes;
}

static void add_overview(const DiffReport *report, const char *const inputs[SIDES], cJSON *object) {
    const Comparison *comparison = report->comparison;
    for (Side side = OLD; side < SIDES; side++) {
        cJSON *input = json_add_object(object, side_name(side));
        json_add_text(input, "input", inputs[side]);
        header_add_json(comparison->profile[side], input);
    }
    json_add_bool(object, "per_run", comparison->per_run);
    notes_move_to_json(notes_of(report), object, "notes");
    MeasureSet measured = comparison->profile[OLD]->measured | comparison->profile[NEW]->measured;
    view_add_measure_names(object, "not_compared", all_columns() & measured & ~comparison->compared);
    cJSON *counts = json_add_object(object, "line_counts");
    for (LineStatus status = LINE_SAME; status < LINE_NO_CODE; status++)
        json_add_u64(counts, line_status_name(status), report->status_counts[status]);
}

void diff_add_json(const DiffReport *report, const char *const inputs[SIDES], cJSON *object) {
    const Comparison *comparison = report->comparison;
    add_overview(report, inputs, object);
    cJSON *totals = json_add_object(object, "totals");
    FOR_EACH_MEASURE (column, comparison->compared)
        change_add_json(total_change(comparison, column), json_add_object(totals, measures[column].name));
    json_add_text(object, "by", grouping_name(report->options.by));
    json_add_text(object, "sort", measures[report->column].name);
    json_add_u64(object, "changed_rows", report->changed_count);
    add_rows(report, report->rows, report->options.by, json_add_array(object, "rows"));
    add_figures(comparison, report->rest, additive_columns(), json_add_object(object, "rest"));
    if (report->options.annotate)
        add_rows(report, comparison->lines, BY_LINE, json_add_array(object, "lines"));
}

void gates_add_json(const Gates *gates, const DiffReport *report, cJSON *object) {
    cJSON *array = json_add_array(object, "gates");
    for (const Gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        cJSON *item = json_add_object(array, NULL);
        json_add_text(item, "limit", gate->text);
        json_add_text(item, "column", gate->name);
        change_add_json(gate->change, item);
        json_add_bool(item, "exceeded", gate->exceeded);
        add_rows(report, gate->blame, BY_LINE, json_add_array(item, "blame"));
    }
}
