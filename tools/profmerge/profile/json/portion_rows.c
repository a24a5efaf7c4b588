/* Names the figures that portions are parts of, and reads rows of portions. */
#include "profile/json/portion_rows.h"

#include "profile/build/portions.h"
#include "profile/json/row.h"
#include "profile/json/schema.h"

static const struct {
    const char *key;
    const Schema *schema; /* for a figure table whose figures are not measures */
} tables[TABLE_LIMIT] = {
    [TABLE_PIECES] = {"piece", &piece_schema},      [TABLE_LOOPS] = {"loop", &loop_schema},
    [TABLE_CALLS] = {"call", &call_schema},         [TABLE_FACTS] = {"line_figure", NULL},
    [TABLE_FUNCTIONS] = {"function", NULL},         [TABLE_NODES] = {"node", NULL},
    [TABLE_LIBRARY_COSTS] = {"library_cost", NULL},
};

const char *portion_row_key(const Portion *portion) {
    return tables[portion->table].key;
}

/* Null if the table has no such figure, or if that cannot be divided. */
const char *portion_figure_key(const Portion *portion) {
    TableId table = portion->table;
    const MeasureRow *measure = &measures[portion->figure];
    if (table == TABLE_NODES || table == TABLE_FACTS) {
        bool is_stored = measure->owner == (table == TABLE_NODES ? OWNER_PATH : OWNER_LINE);
        return is_stored && measure->merge != MERGE_MAX ? measure->name : NULL;
    }
    const Schema *schema = tables[table].schema;
    if (!schema)
        return portion->figure > 0 ? NULL : measures[portion_measure(portion)].name;
    for (size_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].offset == table_layouts[table].figures_at + (portion->figure * sizeof(uint64_t)))
            return schema->fields[i].name;
    return NULL;
}

/* Gives the member that names a row of another table, or null. */
static const cJSON *find_table(const cJSON *row, Portion *portion) {
    for (const cJSON *member = row->child; member; member = member->next)
        for (portion->table = 0; portion->table < (uint16_t)TABLE_LIMIT; portion->table++)
            if (portion_row_key(portion) && strcmp(portion_row_key(portion), member->string) == 0)
                return member;
    return NULL;
}

static bool find_figure(const char *key, Portion *portion) {
    for (portion->figure = 0; portion->figure < (uint16_t)MEASURE_LIMIT; portion->figure++) {
        const char *name = portion_figure_key(portion);
        if (name && strcmp(name, key) == 0)
            return true;
    }
    return false;
}

bool portion_row_read(Profile *profile, const cJSON *row, Error *error) {
    if (!cJSON_IsObject(row))
        return fail(error, "an object was expected");
    Portion portion = {0};
    const cJSON *slice = cJSON_GetObjectItemCaseSensitive(row, "slice"), *index = find_table(row, &portion);
    if (!index || !row_read_u32(index, 0, table_count(profile, portion.table), &portion.row) ||
        !row_read_u32(slice, 0, profile->slice_count, &portion.slice))
        return fail(error, "a portion does not name a slice and a row of another table");
    for (const cJSON *member = row->child; member; member = member->next) {
        if (member == slice || member == index)
            continue;
        if (!find_figure(member->string, &portion))
            return fail(error, "\"%.60s\" is not a known field", member->string);
        if (!json_to_u64(member, &portion.value))
            return fail(error, "\"%s\" has a wrong value", member->string);
        portions_add(profile, portion);
    }
    return true;
}
