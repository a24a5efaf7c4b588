/* A comparison and its gates as JSON. docs/comparing.md lists the fields. */
#include "report/diff/labels.h"
#include "report/diff/print/labels.h"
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

static void add_change(Change change, const bool absent[SIDES], cJSON *object) {
    for (Side side = OLD; side < SIDES; side++) {
        if (absent[side])
            json_add_null(object, side_name(side));
        else
            add_amount(object, side_name(side), change.value[side]);
    }
    add_amount(object, "difference", change.difference);
    json_add_bool(object, "changed", change.changed);
}

void change_add_json(Change change, cJSON *object) {
    add_change(change, (bool[SIDES]){false, false}, object);
}

static void add_figures(const Comparison *comparison, const DiffRow *row, cJSON *object) {
    FOR_EACH_MEASURE (column, comparison->compared) {
        const bool absent[SIDES] = {set_has(row->lacks[OLD], column), set_has(row->lacks[NEW], column)};
        add_change(row_change(comparison, row->figures, column), absent,
                   json_add_object(object, measures[column].name));
    }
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
        json_add_text(object, "library_function", row->library);
        json_add_text(object, "ranked_by", row->weight.share != 0 ? measures[row->weight.column].name : NULL);
        add_figures(report->comparison, row, json_add_object(object, "figures"));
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

static void add_units(const Comparison *comparison, cJSON *object) {
    bool per_unit = comparison_is_per_unit(comparison);
    json_add_bool(object, "per_unit", per_unit);
    json_add_bool(object, "equal_work", comparison->work.basis == UNITS_OF_EACH_PHASE);
    cJSON *phases = json_add_array(object, "phases");
    for (size_t i = 0; per_unit && i < comparison->phases.count; i++) {
        cJSON *phase = json_add_object(phases, NULL);
        label_pair_add_json(&comparison->phases.items[i], phase);
        json_add_bool(phase, "compared", pair_has_units(&comparison->phases.items[i]));
    }
}

static void add_overview(const DiffReport *report, const char *const inputs[SIDES], cJSON *object) {
    const Comparison *comparison = report->comparison;
    for (Side side = OLD; side < SIDES; side++) {
        cJSON *input = json_add_object(object, side_name(side));
        json_add_text(input, "input", inputs[side]);
        header_add_json(comparison->whole[side], input);
    }
    json_add_bool(object, "per_run", comparison->per_run && !comparison_is_per_unit(comparison));
    add_units(comparison, object);
    notes_move_to_json(notes_of(report), object, "notes");
    legend_add_estimate_json(object, comparison->compared);
    MeasureSet measured = comparison->profile[OLD]->measured | comparison->profile[NEW]->measured;
    view_add_measure_names(object, "not_compared", all_columns() & measured & ~comparison->compared);
    cJSON *counts = json_add_object(object, "line_counts");
    for (LineStatus status = LINE_SAME; status < LINE_NO_CODE; status++)
        json_add_u64(counts, line_status_name(status), report->status_counts[status]);
}

static void add_rows_and_rest(const DiffReport *report, cJSON *object) {
    if (report->options.by_label) {
        label_rows_add_json(report, json_add_array(object, "rows"));
        json_add_null(object, "rest");
        return;
    }
    add_rows(report, report->rows, report->options.by, json_add_array(object, "rows"));
    cJSON *rest = json_add_object(object, "rest");
    FOR_EACH_MEASURE (column, report->comparison->compared & additive_columns())
        change_add_json(row_change(report->comparison, report->rest, column),
                        json_add_object(rest, measures[column].name));
}

void diff_add_json(const DiffReport *report, const char *const inputs[SIDES], cJSON *object) {
    const Comparison *comparison = report->comparison;
    add_overview(report, inputs, object);
    cJSON *totals = json_add_object(object, "totals");
    FOR_EACH_MEASURE (column, comparison->compared)
        change_add_json(total_change(comparison, column), json_add_object(totals, measures[column].name));
    json_add_text(object, "by",
                  report->options.by_label ? label_kind_name(report->options.label_kind)
                                           : grouping_name(report->options.by));
    json_add_text(object, "sort", measures[report->column].name);
    json_add_u64(object, "changed_rows", report->changed_count);
    add_rows_and_rest(report, object);
    if (report->options.annotate)
        add_rows(report, comparison->lines, BY_LINE, json_add_array(object, "lines"));
}

static void add_slowed_loops(const Gate *gate, const DiffReport *report, cJSON *object) {
    json_add_bool(object, "slowed_by_counting", gate_has_slowed_loop(gate));
    char *warning = gate_warning_text(gate, report);
    json_add_text(object, "warning", warning);
    free(warning);
    if (gate->column == NO_MEASURE)
        return; /* `bench` lists the loops of each timed program */
    cJSON *loops = json_add_array(object, "slowed_loops");
    for (size_t i = 0; i < gate->slowed.count; i++) {
        const SlowedLoop *slowed = &gate->slowed.items[i];
        cJSON *item = json_add_object(loops, NULL);
        json_add_text(item, "side", side_name(slowed->side));
        view_add_frame(&report->views[slowed->side], item, (Place){slowed->loop->file, slowed->loop->line},
                       slowed->loop->function);
    }
}

static void add_blame_in_phase(const Gate *gate, const PhaseVerdict *verdict, const DiffReport *report, cJSON *object) {
    Comparison view = label_view(report->comparison, gate->phases, verdict->phase);
    view.compared = label_columns(&view);
    DiffReport in_phase = *report;
    in_phase.comparison = &view;
    add_rows(&in_phase, verdict->blame, BY_LINE, json_add_array(object, "blame"));
}

/* The gate's own fields are those of its worst phase. */
static void add_blame_and_phases(const Gate *gate, const DiffReport *report, cJSON *object) {
    if (gate->verdict_count > 0)
        add_blame_in_phase(gate, &gate->verdicts[0], report, object);
    else
        add_rows(report, gate->blame, BY_LINE, json_add_array(object, "blame"));
    json_add_text(object, "phase", gate->verdict_count > 0 ? pair_name(gate->verdicts[0].phase) : NULL);
    cJSON *phases = json_add_array(object, "phases");
    for (const PhaseVerdict *verdict = gate->verdicts; verdict < gate->verdicts + gate->verdict_count; verdict++) {
        cJSON *item = json_add_object(phases, NULL);
        json_add_text(item, "name", pair_name(verdict->phase));
        change_add_json(verdict->change, item);
        json_add_bool(item, "exceeded", verdict->exceeded);
        add_blame_in_phase(gate, verdict, report, item);
    }
}

void gates_add_json(const Gates *gates, const DiffReport *report, cJSON *object) {
    cJSON *array = json_add_array(object, "gates");
    for (const Gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        cJSON *item = json_add_object(array, NULL);
        json_add_text(item, "limit", gate->text);
        json_add_text(item, "column", gate->name);
        change_add_json(gate->change, item);
        json_add_bool(item, "exceeded", gate->exceeded);
        add_slowed_loops(gate, report, item);
        add_blame_and_phases(gate, report, item);
    }
}
