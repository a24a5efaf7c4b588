/* The builder's maps from a row's identity to its index. */
#include "profile/build/index.h"

struct ProfileIndex {
    Map maps[TABLE_LIMIT];
    size_t indexed[TABLE_LIMIT]; /* how many rows each map has seen */
    Buffer key;
};

typedef struct {
    const char *rows;
    size_t count, row_size;
    size_t key_size; /* of the leading fields that belong to the identity */
} TableView;

#define VIEW(rows, count, key_size)                               \
    (TableView) {                                                 \
        (const char *)(rows), (count), sizeof *(rows), (key_size) \
    }

static TableView view_of(const Profile *profile, TableId table) {
    switch (table) {
    case TABLE_FILES:
        return VIEW(profile->files, profile->file_count, 0);
    case TABLE_FUNCTIONS:
        return VIEW(profile->functions, profile->function_count, 0);
    case TABLE_PIECES:
        return VIEW(profile->pieces, profile->piece_count, offsetof(Piece, part) + sizeof(uint32_t));
    case TABLE_LOOPS:
        return VIEW(profile->loops, profile->loop_count, offsetof(Loop, last_line));
    case TABLE_CALLS:
        return VIEW(profile->calls, profile->call_count, offsetof(Call, count));
    case TABLE_FACTS:
        return VIEW(profile->facts, profile->fact_count, offsetof(LineFact, line) + sizeof(uint32_t));
    case TABLE_NODES:
        return VIEW(profile->nodes, profile->node_count, offsetof(Node, library));
    case TABLE_RUNS:
        return VIEW(profile->runs, profile->run_count, 0);
    case TABLE_PROCESSES:
        return VIEW(profile->processes, profile->process_count, 0);
    default:
        return VIEW(profile->warnings, profile->warning_count, 0);
    }
}

static void make_key(Buffer *key, TableId table, const void *row, size_t leading_size) {
    buffer_clear(key);
    buffer_add(key, row, leading_size);
    if (table == TABLE_FILES) {
        const SourceFile *file = row;
        buffer_add(key, &file->version, sizeof file->version);
        buffer_add_text(key, file->path);
    } else if (table == TABLE_FUNCTIONS) {
        const Function *function = row;
        uint64_t identity[] = {function->file, function->line, function->column, function->tag};
        buffer_add(key, identity, sizeof identity);
    } else if (table == TABLE_NODES && ((const Node *)row)->library) {
        buffer_add_text(key, ((const Node *)row)->library);
    } else if (table == TABLE_RUNS) {
        buffer_add_text(key, ((const Run *)row)->id);
    } else if (table == TABLE_PROCESSES) {
        buffer_add_text(key, ((const Process *)row)->id);
    } else if (table == TABLE_WARNINGS) {
        buffer_add_text(key, *(char *const *)row);
    }
}

/* Brings the table's map up to date, and leaves the key of `row` in index->key. */
static struct ProfileIndex *prepare(Profile *profile, TableId table, const void *row) {
    if (!profile->index)
        profile->index = xcalloc(1, sizeof *profile->index);
    struct ProfileIndex *index = profile->index;
    TableView view = view_of(profile, table);
    for (size_t *at = &index->indexed[table]; *at < view.count; ++*at) {
        make_key(&index->key, table, view.rows + (*at * view.row_size), view.key_size);
        *map_put(&index->maps[table], index->key.data, index->key.size, NULL) = *at;
    }
    make_key(&index->key, table, row, view.key_size);
    return index;
}

uint32_t index_intern(Profile *profile, TableId table, const void *row) {
    struct ProfileIndex *index = prepare(profile, table, row);
    bool added = false;
    uint64_t *at = map_put(&index->maps[table], index->key.data, index->key.size, &added);
    if (added)
        *at = index->indexed[table]++;
    return (uint32_t)*at;
}

uint32_t index_find(Profile *profile, TableId table, const void *row) {
    struct ProfileIndex *index = prepare(profile, table, row);
    const uint64_t *at = map_find(&index->maps[table], index->key.data, index->key.size);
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
