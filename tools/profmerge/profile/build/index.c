/* One map for each table, from a row's identity to its index. */
#include "profile/build/index.h"

#include <assert.h>

struct ProfileIndex {
    Map maps[TABLE_LIMIT];
    NodeIndex nodes;
    Buffer key;
};

/* Looks up the row's identity in the table's map, and gives it the next number if it is new. */
static size_t number_of(struct ProfileIndex *index, TableId table, const char *row) {
    const TableLayout *layout = &table_layouts[table];
    const char *text = layout->has_text ? *(char *const *)(row + layout->text_at) : NULL;
    size_t fields_size = layout->key_end - layout->key_at;
    if (!text)
        return map_number(&index->maps[table], row + layout->key_at, fields_size);
    buffer_clear(&index->key);
    buffer_add(&index->key, row + layout->key_at, fields_size);
    buffer_add_text(&index->key, text);
    return map_number(&index->maps[table], index->key.data, index->key.size);
}

static struct ProfileIndex *index_of(Profile *profile) {
    if (!profile->index)
        profile->index = xcalloc(1, sizeof *profile->index);
    return profile->index;
}

/* Enters the rows that the table's map has not seen yet. */
static void update_map(Profile *profile, TableId table) {
    for (size_t i = index_of(profile)->maps[table].count; i < table_count(profile, table); i++) {
        size_t number = number_of(profile->index, table, table_row(profile, table, i));
        assert(number == i && "no two rows of a table have the same identity");
    }
}

bool index_intern(Profile *profile, TableId table, const void *row, uint32_t *at) {
    update_map(profile, table);
    *at = (uint32_t)number_of(profile->index, table, row);
    bool is_new = *at == table_count(profile, table);
    if (is_new)
        table_append(profile, table, row);
    return is_new;
}

uint32_t index_find(Profile *profile, TableId table, const char *text) {
    update_map(profile, table);
    const uint64_t *at = map_find_text(&profile->index->maps[table], text);
    return at ? (uint32_t)*at : NO_INDEX;
}

Map *index_of_files(Profile *profile) {
    return &index_of(profile)->maps[TABLE_FILES];
}

NodeIndex *index_of_nodes(Profile *profile) {
    return &index_of(profile)->nodes;
}

void index_drop(Profile *profile) {
    if (!profile->index)
        return;
    for (size_t i = 0; i < TABLE_LIMIT; i++)
        map_free(&profile->index->maps[i]);
    free(profile->index->nodes.links);
    map_free(&profile->index->nodes.unlisted);
    map_free(&profile->index->nodes.names);
    buffer_free(&profile->index->key);
    free(profile->index);
    profile->index = NULL;
}
