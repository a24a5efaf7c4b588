/* The largest holders at the heap's peak, as text and as JSON. */
#include "report/summary/peak.h"

#include "profile/query.h"
#include "report/analysis/peak_holders.h"
#include "report/wrapper_callers.h"

enum { NAMED_HOLDERS = 3, JSON_HOLDERS = 10, WIDEST_NAMED_PLACE = 40 };
static const double least_named_share = 0.05, least_listed_share = 0.01;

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
        char *place = view_place(view, holders.items[i].place);
        char *shortened = shorten(place, TEXT_PATH, WIDEST_NAMED_PLACE);
        buffer_format(sentence, "%s%s (%s)", i ? ", " : ", held by ",
                      holders.items[i].place.file == NO_INDEX ? "code outside the project" : shortened,
                      format_share(share_of_peak(view, &holders.items[i])).text);
        free(shortened);
        free(place);
    }
    free(holders.items);
}

void peak_print_holders(const View *view, size_t limit) {
    PeakHolders holders = peak_holders_of(view->profile);
    Table table = view_line_table();
    for (size_t i = 0, count = shown_count(view, holders, limit, least_listed_share); i < count; i++) {
        const PeakHolder *holder = &holders.items[i];
        view_figure_cell(view, &table, QUANTITY_BYTES, holder->bytes);
        table_cell(&table, format_share(share_of_peak(view, holder)).text);
        table_color(&table, color_of_heat(share_of_peak(view, holder)));
        table_cell(&table, "");
        view_line_cells(view, &table, holder->place);
        if (holder->place.file != NO_INDEX)
            wrapper_add_rows(view, &table, holder->place, MEASURE_AT_PEAK_BYTES);
    }
    view_finish_table(view, &table, "Largest holders at the heap's peak");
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
