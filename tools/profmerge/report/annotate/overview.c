/* The top of the listing: the totals, the hottest lines, and those that allocate most. */
#include "report/annotate/listing.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/columns.h"
#include "profile/query.h"

#include <inttypes.h>

enum { ALLOCATING_ROWS = 5, PATH_WIDTH = 40, NAME_WIDTH = 32, SOURCE_WIDTH = 100 };

/* Adds "4.00 ms own" to a list, unless the figure is zero or was not measured. */
static void add_part(const Listing *listing, Buffer *list, Column column, uint64_t value, const char *words) {
    if (value > 0 && profile_measured(listing->profile, column))
        buffer_format(list, "%s%s %s", list->size ? ", " : "",
                      format_value(column_quantity(column), value, listing->options->exact).text, words);
}

static void add_time_parts(const Listing *listing, Buffer *list, const Cost *cost) {
    for (Column column = COLUMN_OWN_NS; column <= COLUMN_SYSTEM_NS; column++) {
        uint64_t value = cost_value(cost, column);
        add_part(listing, list, column, value, column_heading(column));
        if (value > 0 && profile_measured(listing->profile, column))
            buffer_format(list, " (%s)", format_share(share_of(value, values_cpu_ns(listing->profile->totals))).text);
    }
}

static void add_heap_parts(const Listing *listing, Buffer *list, const Cost *cost, uint64_t peak) {
    add_part(listing, list, COLUMN_ALLOCS, cost->allocs, cost->allocs == 1 ? "allocation" : "allocations");
    add_part(listing, list, COLUMN_ALLOC_BYTES, cost->alloc_bytes, "allocated");
    add_part(listing, list, COLUMN_PEAK_BYTES, peak, "at the peak");
    add_part(listing, list, COLUMN_LIVE_BYTES, cost->live_bytes, "live at the end");
}

/* Adds a row unless the text is empty, and empties it. */
static void add_total(Table *table, const char *label, Buffer *text) {
    if (text->size > 0) {
        table_cell(table, label);
        table_cell(table, text->data);
    }
    buffer_clear(text);
}

static void add_coverage(const Listing *listing, Buffer *text) {
    const Profile *profile = listing->profile;
    size_t counted = 0;
    size_t ran = 0;
    for (size_t i = 0; i < profile->line_count; i++) {
        counted += profile->lines[i].has_count;
        ran += profile->lines[i].values[COLUMN_COUNT] > 0;
    }
    buffer_format(text, "%zu of %zu ran", ran, counted);
    add_part(listing, text, COLUMN_COUNT, profile->totals[COLUMN_COUNT], "executions in all");
}

static void print_totals(const Listing *listing) {
    const Profile *profile = listing->profile;
    const Cost *all = &profile->nodes[ROOT_NODE].total;
    Table table = {.indent = 2};
    table_column(&table, "", ALIGN_LEFT);
    table_column(&table, "", ALIGN_LEFT);
    Buffer text = {0};
    add_coverage(listing, &text);
    add_total(&table, "lines", &text);
    add_part(listing, &text, COLUMN_OWN_NS, cost_cpu_ns(all), "in all");
    add_time_parts(listing, &text, all);
    add_total(&table, "CPU time", &text);
    add_part(listing, &text, COLUMN_WAIT_NS, all->wait_ns, "over all threads");
    add_total(&table, "waiting", &text);
    add_heap_parts(listing, &text, all, profile->totals[COLUMN_PEAK_BYTES]);
    add_total(&table, "heap", &text);
    add_part(listing, &text, COLUMN_COPY_BYTES, profile->totals[COLUMN_COPY_BYTES], "copied");
    add_total(&table, "copying", &text);
    add_time_parts(listing, &text, &profile->outside);
    add_part(listing, &text, COLUMN_WAIT_NS, profile->outside.wait_ns, "waiting");
    add_heap_parts(listing, &text, &profile->outside, 0);
    add_total(&table, OUTSIDE_NAME, &text);
    listing_print_title(listing, "Totals");
    table_print(&table, listing->out);
    table_free(&table);
    buffer_free(&text);
}

typedef struct {
    const char *name;
    uint64_t cpu_ns;
} LibraryUse;

/* For each row, the library function in which it spent most. The caller frees the array. */
static LibraryUse *main_library_uses(const Profile *profile) {
    LibraryUse *uses = xcalloc(profile->line_count, sizeof *uses);
    Map sums = {0};
    Buffer key = {0};
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        Place place = profile_node_place(profile, i);
        const Line *row = node->library ? profile_line(profile, place.file, place.line) : NULL;
        if (!row)
            continue;
        buffer_clear(&key);
        buffer_add(&key, &place, sizeof place);
        buffer_add_text(&key, node->library);
        uint64_t *sum = map_put(&sums, key.data, key.size, NULL);
        *sum = add_u64(*sum, cost_cpu_ns(&node->self));
        if (*sum > uses[row - profile->lines].cpu_ns)
            uses[row - profile->lines] = (LibraryUse){node->library, *sum};
    }
    map_free(&sums);
    buffer_free(&key);
    return uses;
}

static void add_name_cell(Table *table, const char *full_name) {
    char *name = name_without_details(full_name);
    char *shortened = text_shorten_start(name, NAME_WIDTH);
    table_cell(table, shortened);
    free(shortened);
    free(name);
}

/* Names the library function only if it has most of the line's CPU time. */
static void add_name_cells(const Profile *profile, const Line *row, LibraryUse use, Table *table) {
    add_name_cell(table, use.cpu_ns > cost_cpu_ns(&row->self) / 2 ? use.name : "");
    add_name_cell(table, row->function == NO_INDEX ? "" : profile->functions[row->function].name);
}

static void add_place_cells(const Listing *listing, const Line *row, Table *table) {
    char *path = text_shorten_start(profile_file_name(listing->profile, row->file), PATH_WIDTH);
    table_format(table, "%s:%" PRIu32, path, row->line);
    const char *text = sources_line(listing->sources, row->file, row->line);
    char *source = text_shorten(text ? text_skip_blanks(text) : "", SOURCE_WIDTH);
    table_cell(table, source);
    free(source);
    free(path);
}

static int compare_rows(const void *left, const void *right, void *listing) {
    const Line *a = *(const Line *const *)left, *b = *(const Line *const *)right;
    int order = compare_u64(listing_heat(listing, b->values), listing_heat(listing, a->values));
    order = order ? order : compare_u64(b->values[COLUMN_COUNT], a->values[COLUMN_COUNT]);
    return order ? order : (a > b) - (a < b);
}

/* The rows that have any heat, hottest first. The caller frees the array. */
static const Line **ranked_rows(const Listing *listing, size_t *count) {
    const Line **rows = (const Line **)xcalloc(listing->row_count, sizeof *rows);
    for (size_t i = 0; i < listing->row_count; i++)
        if (listing_heat(listing, listing->rows[i]->values) > 0)
            rows[(*count)++] = listing->rows[i];
    qsort_r((void *)rows, *count, sizeof *rows, compare_rows, (void *)listing);
    return rows;
}

static void print_ranking(const Listing *listing, const char *title, uint32_t columns, size_t limit) {
    const Profile *profile = listing->profile;
    size_t count = 0;
    const Line **rows = ranked_rows(listing, &count);
    LibraryUse *uses = listing->by_cpu ? main_library_uses(profile) : NULL;
    Table table = {.indent = 2};
    columns &= profile->measured;
    listing_add_columns(listing, columns, &table);
    table_column(&table, "mostly in", ALIGN_LEFT);
    table_may_hide(&table, 1);
    table_column(&table, "function", ALIGN_LEFT);
    table_may_hide(&table, COLUMN_LIMIT); /* before any figure */
    table_column(&table, "where", ALIGN_LEFT);
    table_column(&table, "source", ALIGN_LEFT);
    for (size_t i = 0; i < count && i < limit; i++) {
        listing_add_cells(listing, columns, rows[i], &table);
        add_name_cells(profile, rows[i], uses ? uses[rows[i] - profile->lines] : (LibraryUse){0}, &table);
        add_place_cells(listing, rows[i], &table);
    }
    if (count > 0 && limit > 0)
        listing_print_title(listing, "%s, by %s", title, listing_heat_name(listing));
    table_print(&table, listing->out);
    table_free(&table);
    free(uses);
    free((void *)rows);
}

void listing_print_overview(const Listing *listing) {
    const AnnotateOptions *options = listing->options;
    print_totals(listing);
    uint32_t heat_columns = listing->by_cpu ? CPU_COLUMNS : COLUMN_BIT(listing->heat_column);
    print_ranking(listing, "Hottest lines", COLUMN_BIT(COLUMN_COUNT) | heat_columns, options->rows);
    if (options->has_sort)
        return;
    Listing by_bytes = *listing;
    by_bytes.by_cpu = false;
    by_bytes.heat_column = COLUMN_ALLOC_BYTES;
    print_ranking(&by_bytes, "Most allocation", HEAP_COLUMNS & ~COLUMN_BIT(COLUMN_TOTAL_ALLOC_BYTES),
                  min_u64(options->rows, ALLOCATING_ROWS));
}
