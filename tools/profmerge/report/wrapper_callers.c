/* The main callers of a wrapper, as text and as JSON. */
#include "report/wrapper_callers.h"

#include "base/buffer.h"
#include "base/text/demangle.h"
#include "report/analysis/wrappers.h"

enum { WIDEST_NAME = 36, WIDEST_PLACE = 40 };

static void add_name(const View *view, Buffer *text, const char *before, uint32_t function) {
    if (function == NO_INDEX)
        return;
    char *name = name_without_details(view->profile->functions[function].name);
    char *shortened = shorten(name, TEXT_NAME, WIDEST_NAME);
    buffer_format(text, "%s%s", before, shortened);
    free(shortened);
    free(name);
}

void wrapper_add_rows(const View *view, Table *table, Place place, Measure measure) {
    Wrapper wrapper = wrapper_at(view->profile, place, measure);
    for (const WrapperCaller *caller = wrapper.callers; caller < wrapper.callers + wrapper.caller_count; caller++) {
        for (size_t i = 2; i < table->column_count; i++)
            table_cell(table, "");
        char *location = view_place(view, caller->place), *shortened = shorten(location, TEXT_PATH, WIDEST_PLACE);
        table_format(table, "  %s", shortened);
        table_color(table, COLOR_DIM);
        Buffer text = {0};
        buffer_format(&text, "  %s", format_share(caller->share).text);
        if (wrapper.measure != measure)
            buffer_format(&text, " of its %s", measures[wrapper.measure].name);
        add_name(view, &text, " from ", caller->function);
        add_name(view, &text, ", through ", caller->through);
        table_cell(table, buffer_text(&text));
        table_cell_kind(table, TEXT_REMARK);
        table_color(table, COLOR_DIM);
        buffer_free(&text);
        free(shortened);
        free(location);
    }
}

char *wrapper_sentence(const View *view, Place place, Measure measure) {
    Wrapper wrapper = wrapper_at(view->profile, place, measure);
    Buffer text = {0};
    for (size_t i = 0; i < wrapper.caller_count; i++) {
        const WrapperCaller *caller = &wrapper.callers[i];
        char *location = view_place(view, caller->place);
        if (i == 0)
            buffer_format(&text, "%s of its %s", format_share(caller->share).text, measures[wrapper.measure].name);
        else
            buffer_format(&text, ", %s", format_share(caller->share).text);
        buffer_format(&text, " from %s", location);
        add_name(view, &text, " in ", caller->function);
        free(location);
    }
    return buffer_take(&text);
}

static void add_wrapper(const View *view, cJSON *parent, const Wrapper *wrapper) {
    cJSON *object = json_add_object(parent, "wrapper");
    json_add_text(object, "measure", measures[wrapper->measure].name);
    cJSON *callers = json_add_array(object, "callers");
    for (const WrapperCaller *caller = wrapper->callers; caller < wrapper->callers + wrapper->caller_count; caller++) {
        cJSON *item = json_add_object(callers, NULL);
        view_add_frame(view, item, caller->place, caller->function);
        json_add_text(item, "through",
                      caller->through == NO_INDEX ? NULL : view->profile->functions[caller->through].name);
        json_add_u64(item, "value", caller->value);
        json_add_double(item, "share", caller->share);
    }
}

void wrapper_add_json(const View *view, cJSON *object, Place place, Measure measure) {
    Wrapper wrapper = wrapper_at(view->profile, place, measure);
    if (wrapper.caller_count > 0)
        add_wrapper(view, object, &wrapper);
    else
        json_add_null(object, "wrapper");
}

void wrapper_add_all_json(const View *view, cJSON *object) {
    cJSON *array = json_add_array(object, "wrappers");
    size_t count = 0;
    WrappedLine *lines = wrapped_lines(view->profile, &count);
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_add_object(array, NULL);
        view_add_place(view, item, lines[i].place);
        json_add_text(item, "column", measures[lines[i].column].name);
        add_wrapper(view, item, &lines[i].wrapper);
    }
    free(lines);
}
