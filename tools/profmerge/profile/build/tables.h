/* Describes a profile's stored tables, so that one piece of code can search, sort or copy any of them. */
#ifndef PROFMERGE_PROFILE_BUILD_TABLES_H
#define PROFMERGE_PROFILE_BUILD_TABLES_H

#include "profile/model.h"

/* The first four are the *figure tables*. Their rows only hold figures for a line, and only portions refer to them. */
typedef enum {
    TABLE_PIECES,
    TABLE_LOOPS,
    TABLE_CALLS,
    TABLE_FACTS,
    FIGURE_TABLE_LIMIT,
    TABLE_FILES = FIGURE_TABLE_LIMIT,
    TABLE_COMPILERS,
    TABLE_UNITS,
    TABLE_FUNCTIONS,
    TABLE_NODES,
    TABLE_LIBRARY_COSTS,
    TABLE_SLICES,
    TABLE_RUNS,
    TABLE_PROCESSES,
    TABLE_WARNINGS,
    TABLE_LIMIT
} TableId;

/* A row of any figure table. All four start with the same three fields, and end with their figures as uint64_t. A row
 * that lies in a table is only as large as its own type, so copy it with table_copy_row and not by assignment. */
typedef union {
    struct {
        uint32_t function, file, line;
    };
    Piece piece;
    Loop loop;
    Call call;
    LineFact fact;
} FigureRow;

/* A row's *identity* is what tells it from the table's other rows: a run of fields, a string, or both.
 * Files and nodes have none here, since files.c and nodes.c find them in ways of their own. */
typedef struct {
    size_t rows_at, count_at; /* offsets in Profile */
    size_t row_size;
    size_t key_at, key_end; /* offsets in a row of the identity's fields, which have no padding between them */
    bool has_text;
    size_t text_at;    /* offset of the identity's string, which may be null */
    size_t figures_at; /* in a figure table, offset of the first figure */
} TableLayout;

extern const TableLayout table_layouts[TABLE_LIMIT];

static inline size_t table_count(const Profile *profile, TableId table) {
    return *(const size_t *)((const char *)profile + table_layouts[table].count_at);
}

/* The table's array. It may be null if the table is empty. */
static inline void *table_rows(const Profile *profile, TableId table) {
    return *(void *const *)((const char *)profile + table_layouts[table].rows_at);
}

static inline void *table_row(const Profile *profile, TableId table, size_t index) {
    return (char *)table_rows(profile, table) + (index * table_layouts[table].row_size);
}

void table_append(Profile *profile, TableId table, const void *row);

/* These two are for figure tables only. */
FigureRow table_copy_row(const Profile *profile, TableId table, size_t index);
/* Gives the row's figures as an array, and its length. For a loop, they begin with its entries. */
uint64_t *table_figures(TableId table, FigureRow *row, size_t *count);

#endif
