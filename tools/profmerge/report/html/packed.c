/* A large table in little JSON. */
#include "report/html/packed.h"

#include <inttypes.h>

Packed packed_begin(const char *fields, MeasureSet set) {
    Packed table = {.measures = set};
    buffer_add_text(&table.json, "{\"fields\":[\"");
    for (; *fields; fields++) {
        if (*fields == ' ')
            buffer_add_text(&table.json, "\",\"");
        else
            buffer_add_char(&table.json, *fields);
    }
    FOR_EACH_MEASURE (column, set)
        buffer_format(&table.json, "\",\"%s", measures[column].name);
    buffer_add_text(&table.json, "\"],\"rows\":[");
    return table;
}

void packed_finish(Packed *table, cJSON *object, const char *key) {
    buffer_add_text(&table->json, "]}");
    json_add_raw(object, key, buffer_text(&table->json));
    buffer_free(&table->json);
}

static void begin_cell(Packed *table) {
    if (table->cells++ > 0) {
        buffer_add_char(&table->json, ',');
        return;
    }
    buffer_add_text(&table->json, table->rows++ > 0 ? ",[" : "[");
    table->row_end = table->json.size;
}

void packed_number(Packed *table, uint64_t value) {
    begin_cell(table);
    if (value == 0) {
        buffer_add_char(&table->json, '0');
        return;
    }
    buffer_format(&table->json, "%" PRIu64, value);
    table->row_end = table->json.size;
}

void packed_json(Packed *table, const char *json) {
    begin_cell(table);
    buffer_add_text(&table->json, json);
    table->row_end = table->json.size;
}

void packed_known(Packed *table, bool known, uint64_t value) {
    if (known)
        packed_number(table, value);
    else
        packed_json(table, "null");
}

void packed_index(Packed *table, uint32_t index) {
    if (index == NO_INDEX)
        packed_json(table, "-1");
    else
        packed_number(table, index);
}

void packed_text(Packed *table, const char *text) {
    if (!text) {
        packed_json(table, "null");
        return;
    }
    cJSON *string = cJSON_CreateStringReference(text);
    char *json = cJSON_PrintUnformatted(string);
    packed_json(table, json);
    cJSON_free(json);
    cJSON_Delete(string);
}

void packed_amounts(Packed *table, const Amounts values) {
    FOR_EACH_MEASURE (column, table->measures)
        packed_number(table, values[column]);
}

void packed_end_row(Packed *table) {
    table->json.size = table->row_end;
    buffer_add_char(&table->json, ']');
    table->cells = 0;
}
