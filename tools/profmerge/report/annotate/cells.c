/* The figures beside a line, and the titles above them. */
#include "report/annotate/listing.h"

#include "base/number.h"

/* The "cpu%" column stands before the first of the own, library and system times that is shown. */
static bool starts_cpu_times(MeasureSet columns, Measure column) {
    return column == set_next(columns & measures[MEASURE_CPU_NS].parts, 0);
}

/* The mark of a slowed loop stands after the first share of time. */
static bool has_slowed_mark(MeasureSet columns, Measure column) {
    return column == set_next(columns & (measures[MEASURE_CPU_NS].parts | MEASURE_BIT(MEASURE_TOTAL_NS)), 0);
}

static bool was_asked_for(const Listing *listing, Measure column) {
    return listing->options->columns || column == listing->heat;
}

/* A narrow terminal hides no column that was asked for. */
static unsigned hide_rank(const Listing *listing, Measure column) {
    return was_asked_for(listing, column) ? 0 : measures[column].hide_rank;
}

void listing_add_columns(const Listing *listing, MeasureSet columns, Table *table) {
    FOR_EACH_MEASURE (column, columns) {
        if (starts_cpu_times(columns, column))
            table_column(table, "cpu%", ALIGN_RIGHT);
        if (column == MEASURE_TOTAL_NS) {
            table_column(table, "total%", ALIGN_RIGHT);
            table_may_hide(table, was_asked_for(listing, column) ? 0 : hide_rank(listing, MEASURE_ALLOCS));
        }
        if (has_slowed_mark(columns, column))
            legend_add_slowed_column(table);
        table_column(table, measures[column].heading, ALIGN_RIGHT);
        table_may_hide(table, hide_rank(listing, column));
    }
}

static void add_share(Table *table, uint64_t part, uint64_t whole, bool colored) {
    table_cell(table, part > 0 ? format_share(share_of(part, whole)).text : "");
    table_color(table, colored ? color_of_heat(share_of(part, whole)) : COLOR_NONE);
}

/* A total that only repeats the line's own time is left blank, so the costly calls stand out. */
static uint64_t shown_value(const Listing *listing, const Line *row, Measure column) {
    bool repeats = column == MEASURE_TOTAL_NS && row->values[column] == amount_without_callees(row->values, column);
    return repeats && !was_asked_for(listing, column) ? 0 : row->values[column];
}

static void add_figure(const Listing *listing, const Line *row, Measure column, Table *table) {
    const uint64_t *totals = listing->profile->totals;
    uint64_t value = shown_value(listing, row, column);
    if (column == MEASURE_COUNT && row->count_unsure) {
        table_format(table, "%s%s", format_count(value, true).text, legend_mark(listing->legend, MARK_UNSURE, true));
        return;
    }
    if (value == 0) {
        table_cell(table, column == MEASURE_COUNT && line_never_ran(row) ? "never" : "");
        table_color(table, COLOR_CYAN);
        return;
    }
    table_cell(table, format_value(measures[column].quantity, value, listing->view->exact).text);
    uint64_t whole = totals[set_has(measures[MEASURE_CPU_NS].parts, column) ? MEASURE_CPU_NS : column];
    if (!measures[column].with_callees)
        table_color(table, color_of_heat(share_of(value, whole)));
}

void listing_add_cells(const Listing *listing, MeasureSet columns, const Line *row, Table *table) {
    static const Line no_figures;
    const uint64_t *totals = listing->profile->totals;
    row = row ? row : &no_figures;
    FOR_EACH_MEASURE (column, columns) {
        if (starts_cpu_times(columns, column))
            add_share(table, row->values[MEASURE_CPU_NS], totals[MEASURE_CPU_NS], true);
        if (column == MEASURE_TOTAL_NS)
            add_share(table, shown_value(listing, row, column), totals[column], false);
        if (has_slowed_mark(columns, column))
            legend_add_slowed_cell(listing->legend, table, row->slowed);
        add_figure(listing, row, column, table);
    }
}
