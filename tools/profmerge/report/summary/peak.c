/* The largest holders at the heap's peak, as text and as JSON. */
#include "report/summary/peak.h"

#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/analysis/peak_holders.h"

enum { NAMED_HOLDERS = 3, JSON_HOLDERS = 10, CALLER_DEPTH = 4, WIDEST_CHAIN = 100, WIDEST_NAMED_PLACE = 40 };
static const double least_named_share = 0.05, least_listed_share = 0.01, dominant_share = 0.5;

static double share_of_peak(const View *view, const PeakHolder *holder) {
    return share_of(holder->bytes, view->profile->totals[MEASURE_AT_PEAK_BYTES]);
}

/* How many holders to show: the largest in any case, and after it those that have the share. */
static size_t shown_count(const View *view, PeakHolders holders, size_t limit, double least_share) {
    size_t count = 0;
    while (count < holders.count && count < limit &&
           (count == 0 || share_of_peak(view, &holders.items[count]) >= least_share))
        count++;
    return count;
}

void peak_name_holders(const View *view, Buffer *sentence) {
    PeakHolders holders = peak_holders_of(view->profile);
    for (size_t i = 0, count = shown_count(view, holders, NAMED_HOLDERS, least_named_share); i < count; i++) {
        char *place = view_place(view, holders.items[i].place), *safe = text_safe(place);
        char *shortened = text_shorten_start(safe, WIDEST_NAMED_PLACE);
        buffer_format(sentence, "%s%s (%s)", i ? ", " : ", held by ",
                      holders.items[i].place.file == NO_INDEX ? "code outside the project" : shortened,
                      format_share(share_of_peak(view, &holders.items[i])).text);
        free(shortened);
        free(safe);
        free(place);
    }
    free(holders.items);
}

static void start_row(const View *view, Table *table, const PeakHolder *holder) {
    view_figure_cell(view, table, QUANTITY_BYTES, holder->bytes);
    table_cell(table, format_share(share_of_peak(view, holder)).text);
    table_color(table, color_of_heat(share_of_peak(view, holder)));
    table_cell(table, "");
}

/* "in add < parse < main" */
static void add_chain_cell(const Profile *profile, Table *table, uint32_t node) {
    Buffer chain = {0};
    for (unsigned depth = 0; depth < CALLER_DEPTH && node != ROOT_NODE; depth++, node = profile->nodes[node].parent) {
        char *name = name_without_details(profile->functions[profile->nodes[node].function].name);
        buffer_format(&chain, "%s%s", depth ? " < " : "in ", name);
        free(name);
    }
    char *text = text_safe_shortened(buffer_text(&chain), WIDEST_CHAIN);
    table_cell(table, text);
    free(text);
    buffer_free(&chain);
}

/* A line that has most of the peak is often the one through which the program allocates everything. */
static void print_callers(const View *view, Place line, size_t limit) {
    PeakHolders callers = peak_callers_of(view->profile, line, CALLER_DEPTH);
    Table table = view_line_table();
    size_t count = shown_count(view, callers, limit, least_listed_share);
    for (size_t i = 0; i < count && callers.count > 1; i++) {
        char *place = view_place(view, callers.items[i].place);
        start_row(view, &table, &callers.items[i]);
        view_location_cell(&table, place);
        add_chain_cell(view->profile, &table, callers.items[i].node);
        free(place);
    }
    char *place = view_place(view, line);
    view_finish_table(view, &table, "What %s held at the peak, by caller", place);
    free(place);
    free(callers.items);
}

void peak_print_holders(const View *view, size_t limit) {
    PeakHolders holders = peak_holders_of(view->profile);
    Table table = view_line_table();
    for (size_t i = 0, count = shown_count(view, holders, limit, least_listed_share); i < count; i++) {
        start_row(view, &table, &holders.items[i]);
        view_line_cells(view, &table, holders.items[i].place);
    }
    view_finish_table(view, &table, "Largest holders at the heap's peak");
    if (holders.count > 0 && share_of_peak(view, &holders.items[0]) >= dominant_share)
        print_callers(view, holders.items[0].place, limit);
    free(holders.items);
}

void peak_add_holders(const View *view, cJSON *heap) {
    if (!profile_measured(view->profile, MEASURE_AT_PEAK_BYTES)) {
        json_add_null(heap, "peak_holders");
        return;
    }
    PeakHolders holders = peak_holders_of(view->profile);
    cJSON *array = json_add_array(heap, "peak_holders");
    for (size_t i = 0; i < holders.count && i < JSON_HOLDERS; i++) {
        const PeakHolder *holder = &holders.items[i];
        cJSON *object = json_add_object(array, NULL);
        view_add_place(view, object, holder->place);
        json_add_u64(object, "at_peak_bytes", holder->bytes);
        json_add_double(object, "share", share_of_peak(view, holder));
        view_add_path(view, object, "path", holder->node);
        json_add_u64(object, "path_bytes", holder->node_bytes);
    }
    free(holders.items);
}
