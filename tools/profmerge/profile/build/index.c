/* One map for each table, from a row's identity to its index. */
#include "profile/build/index.h"

#include "base/map.h"

#include <assert.h>

struct ProfileIndex {
    Map maps[TABLE_LIMIT];
    Buffer key;
};

static void make_key(Buffer *key, const TableLayout *layout, const char *row) {
    const char *text = layout->has_text ? *(char *const *)(row + layout->text_at) : NULL;
    buffer_clear(key);
    buffer_add(key, row + layout->key_at, layout->key_end - layout->key_at);
    if (text)
        buffer_add_text(key, text);
}

/* Gives the table's map, after adding the rows that it has not seen yet. */
static Map *current_map(Profile *profile, TableId table) {
    if (!profile->index)
        profile->index = xcalloc(1, sizeof *profile->index);
    Map *map = &profile->index->maps[table];
    Buffer *key = &profile->index->key;
    for (size_t i = map->count; i < table_count(profile, table); i++) {
        make_key(key, &table_layouts[table], table_row(profile, table, i));
        size_t number = map_number(map, key->data, key->size);
        assert(number == i && "no two rows of a table have the same identity");
    }
    return map;
}

bool index_intern(Profile *profile, TableId table, const void *row, uint32_t *at) {
    Map *map = current_map(profile, table);
    Buffer *key = &profile->index->key;
    make_key(key, &table_layouts[table], row);
    *at = (uint32_t)map_number(map, key->data, key->size);
    bool is_new = *at == table_count(profile, table);
    if (is_new)
        table_append(profile, table, row);
    return is_new;
}

uint32_t index_find(Profile *profile, TableId table, const char *text) {
    const uint64_t *at = map_find_text(current_map(profile, table), text);
    return at ? (uint32_t)*at : NO_INDEX;
}

void index_drop(Profile *profile) {
    if (!profile->index)
        return;
    for (size_t i = 0; i < TABLE_LIMIT; i++)
        map_free(&profile->index->maps[i]);
    buffer_free(&profile->index->key);
    free(profile->index);
    profile->index = NULL;
}
