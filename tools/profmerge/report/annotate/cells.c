/* The figures beside a line, and the titles above them. */
#include "report/annotate/listing.h"

#include "base/number.h"
#include "base/text/text.h"
#include "profile/columns.h"

/* Share columns stand before the first CPU time and before the total. */
static bool starts_cpu_times(uint32_t columns, Column column) {
    return (COLUMN_BIT(column) & CPU_COLUMNS) && !(columns & CPU_COLUMNS & (COLUMN_BIT(column) - 1));
}

static bool was_asked_for(const Listing *listing, Column column) {
    return listing->options->columns || (!listing->by_cpu && column == listing->heat_column);
}

/* The order in which a narrow terminal hides columns, from the highest. Those asked for stay. */
static unsigned hide_rank(const Listing *listing, Column column) {
    static const unsigned ranks[COLUMN_LIMIT] = {
        [COLUMN_WAIT_NS] = 1,    [COLUMN_ALLOC_BYTES] = 2, [COLUMN_ALLOCS] = 3,     [COLUMN_LIVE_BYTES] = 4,
        [COLUMN_PEAK_BYTES] = 5, [COLUMN_OWN_NS] = 6,      [COLUMN_LIBRARY_NS] = 6, [COLUMN_SYSTEM_NS] = 6,
        [COLUMN_COPY_BYTES] = 7, [COLUMN_TOTAL_NS] = 8,
    };
    return was_asked_for(listing, column) ? 0 : ranks[column];
}

void listing_add_columns(const Listing *listing, uint32_t columns, Table *table) {
    for (Column column = 0; column < COLUMN_LIMIT; column++) {
        if (!(columns & COLUMN_BIT(column)))
            continue;
        if (starts_cpu_times(columns, column))
            table_column(table, "cpu%", ALIGN_RIGHT);
        if (column == COLUMN_TOTAL_NS) {
            table_column(table, "total%", ALIGN_RIGHT);
            table_may_hide(table, was_asked_for(listing, column) ? 0 : hide_rank(listing, COLUMN_ALLOCS));
        }
        table_column(table, column_heading(column), ALIGN_RIGHT);
        table_may_hide(table, hide_rank(listing, column));
    }
}

static void add_share(Table *table, uint64_t part, uint64_t whole, bool colored) {
    table_cell(table, part > 0 ? format_share(share_of(part, whole)).text : "");
    table_color(table, colored ? color_of_heat(share_of(part, whole)) : COLOR_NONE);
}

/* A total that only repeats the line's own time is left blank, so the costly calls stand out. */
static uint64_t shown_value(const Listing *listing, const Line *row, Column column) {
    bool repeats = column == COLUMN_TOTAL_NS && row->values[column] == cost_value(&row->self, column);
    return repeats && !was_asked_for(listing, column) ? 0 : row->values[column];
}

static void add_figure(const Listing *listing, const Line *row, Column column, Table *table) {
    const uint64_t *totals = listing->profile->totals;
    uint64_t value = shown_value(listing, row, column);
    if (value == 0) {
        table_cell(table, column == COLUMN_COUNT && row->has_count ? "never" : "");
        table_color(table, COLOR_CYAN);
        return;
    }
    table_cell(table, format_value(column_quantity(column), value, listing->options->exact).text);
    uint64_t whole = COLUMN_BIT(column) & CPU_COLUMNS ? values_cpu_ns(totals) : totals[column];
    if (column != COLUMN_TOTAL_NS && column != COLUMN_TOTAL_ALLOC_BYTES)
        table_color(table, color_of_heat(share_of(value, whole)));
}

void listing_add_cells(const Listing *listing, uint32_t columns, const Line *row, Table *table) {
    static const Line no_figures;
    const uint64_t *totals = listing->profile->totals;
    row = row ? row : &no_figures;
    for (Column column = 0; column < COLUMN_LIMIT; column++) {
        if (!(columns & COLUMN_BIT(column)))
            continue;
        if (starts_cpu_times(columns, column))
            add_share(table, values_cpu_ns(row->values), values_cpu_ns(totals), true);
        if (column == COLUMN_TOTAL_NS)
            add_share(table, shown_value(listing, row, column), totals[column], false);
        add_figure(listing, row, column, table);
    }
}

void listing_print_title(const Listing *listing, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *title = xvformat(format, values);
    va_end(values);
    bool color = color_wanted(listing->out);
    (void)fprintf(listing->out, "\n%s", color_start(COLOR_BOLD, color));
    text_print(listing->out, title);
    (void)fprintf(listing->out, "%s\n", color_end(COLOR_BOLD, color));
    free(title);
}
