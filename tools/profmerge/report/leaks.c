/* Prints what leak_search.c found. */
#include "report/leaks.h"

#include "base/number.h"
#include "profile/labels.h"
#include "report/analysis/leak_search.h"
#include "report/header.h"
#include "report/sparkline.h"

enum { LEAK_SPARK_WIDTH = 40, WIDTH_BESIDE_LEAK = 40, HELD_SPARK_WIDTH = 16, INDENT = 3 };

static const struct {
    const char *name, *remark;
} kinds[] = {
    [HOLDING_STEADY] = {"steady", ""},
    [HOLDING_LIBRARY] = {"library", "kept by a library"},
    [HOLDING_UNJUDGED] = {"unjudged", "too small to tell"},
};

static const char not_judged[] =
    "leaks are not judged under --thread or --phase, since that needs the lines' timelines, which are of all threads "
    "and phases";

static void print_leak(const View *view, const Holding *leak, size_t number) {
    view_heading(view, "%zu. Leak of %s/s, likelihood %.0f%%", number,
                 format_bytes((uint64_t)leak->rate, view->exact).text, 100 * leak->likelihood);
    view_print_path(view, leak->place, leak->node, INDENT);
    char *bars = sparkline_of_process(leak->timeline, leak->process,
                                      sparkline_width(view->out, LEAK_SPARK_WIDTH, WIDTH_BESIDE_LEAK));
    (void)fprintf(view->out, "%*s|%s|  %s %s in %s block%s", INDENT, "", bars,
                  format_bytes(leak->live_bytes, view->exact).text, view->profile->is_window ? "more" : "live",
                  format_count(leak->live_blocks, view->exact).text, plural(leak->live_blocks));
    free(bars);
    if (leak->node_bytes != leak->live_bytes)
        (void)fprintf(view->out, ", %s by this path", format_bytes(leak->node_bytes, view->exact).text);
    if (leak->process_count > 1)
        (void)fprintf(view->out, "; the rate is that of each of %zu processes", leak->process_count);
    (void)fputc('\n', view->out);
}

static void print_rest(const View *view, size_t count, size_t limit) {
    if (count > limit)
        (void)fprintf(view->out, "  ... and %zu more; -n shows them\n", count - limit);
}

/* Prints one of the two lists after the leaks: the lines that freed their memory at the end, or those that still
 * hold it. The kind of the first item tells which. */
static void print_list(const View *view, const Holding *held, size_t count, size_t limit) {
    if (!count)
        return;
    bool released = held->kind == HOLDING_RELEASED, is_judged = !profile_is_narrowed(view->profile);
    Table table = {.indent = 2};
    table_column(&table, released || view->profile->is_window ? "grew by" : "live", ALIGN_RIGHT);
    table_column(&table, "blocks", ALIGN_RIGHT);
    table_may_hide(&table, 1);
    table_column(&table, "over time", ALIGN_LEFT);
    view_line_columns(&table, "line", "source");
    for (size_t i = 0; i < count && i < limit; i++) {
        view_figure_cell(view, &table, QUANTITY_BYTES, released ? held[i].grown_bytes : held[i].live_bytes);
        view_figure_cell(view, &table, QUANTITY_COUNT, held[i].live_blocks);
        if (held[i].kind != HOLDING_LIBRARY && held[i].timeline) {
            char *bars = sparkline_of_process(held[i].timeline, held[i].process, HELD_SPARK_WIDTH);
            table_format(&table, "|%s|", bars);
            free(bars);
        } else {
            table_cell(&table, is_judged || held[i].kind == HOLDING_LIBRARY ? kinds[held[i].kind].remark : "");
        }
        view_line_cells(view, &table, held[i].place);
    }
    const char *held_heading = is_judged ? "Held, but not growing" : "Held at the end";
    view_finish_table(view, &table, "%s", released ? "Grew through the run, but was freed at its end" : held_heading);
    print_rest(view, count, limit);
}

static void print_text(const View *view, Holdings holdings, size_t limit) {
    size_t first_held = holdings.leak_count + holdings.released_count;
    header_print(view->profile, view->out);
    if (profile_is_narrowed(view->profile)) {
        header_print_note(not_judged, view->out);
        if (!holdings.count)
            (void)fputs("\nNo line holds memory at the end.\n", view->out);
    } else if (!holdings.leak_count) {
        (void)fputs("\nNo leaks: no line's memory grows to the end of the run.\n", view->out);
    }
    for (size_t i = 0; i < holdings.leak_count && i < limit; i++)
        print_leak(view, &holdings.items[i], i + 1);
    print_rest(view, holdings.leak_count, limit);
    print_list(view, holdings.items + holdings.leak_count, holdings.released_count, limit);
    print_list(view, holdings.items + first_held, holdings.count - first_held, limit);
}

static void add_holding(const View *view, cJSON *object, const Holding *holding) {
    view_add_place(view, object, holding->place);
    json_add_u64(object, "live_bytes", holding->live_bytes);
    json_add_u64(object, "live_blocks", holding->live_blocks);
    if (holding->kind == HOLDING_LEAK) {
        json_add_double(object, "likelihood", holding->likelihood);
        json_add_double(object, "bytes_per_s", holding->rate);
        json_add_u64(object, "grown_bytes", holding->grown_bytes);
        json_add_u64(object, "processes", holding->process_count);
    } else if (holding->kind == HOLDING_RELEASED) {
        json_add_u64(object, "grown_bytes", holding->grown_bytes);
    } else {
        json_add_text(object, "kind", kinds[holding->kind].name);
    }
    view_add_path(view, object, "path", holding->node);
    json_add_u64(object, "path_bytes", holding->node_bytes);
    view_add_timeline(object, "timeline", holding->timeline);
}

static void add_list(const View *view, cJSON *array, const Holding *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_holding(view, json_add_object(array, NULL), &items[i]);
}

static void print_json(const View *view, Holdings holdings, size_t limit) {
    cJSON *root = header_new_json(view->profile, "lineprof-leaks");
    size_t first_held = holdings.leak_count + holdings.released_count;
    if (profile_is_narrowed(view->profile)) {
        json_add_text(header_json_warnings(root), NULL, not_judged);
        json_add_null(root, "leaks");
        json_add_null(root, "released");
    } else {
        add_list(view, json_add_array(root, "leaks"), holdings.items, min_u64(holdings.leak_count, limit));
        add_list(view, json_add_array(root, "released"), holdings.items + holdings.leak_count,
                 min_u64(holdings.released_count, limit));
    }
    add_list(view, json_add_array(root, "held"), holdings.items + first_held,
             min_u64(holdings.count - first_held, limit));
    view_print_json(view, root);
}

void leaks_print(const View *view, size_t limit) {
    Holdings holdings = holdings_of(view->profile);
    if (view->json)
        print_json(view, holdings, limit);
    else
        print_text(view, holdings, limit);
    free(holdings.items);
}
