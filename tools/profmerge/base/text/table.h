/* A text table with aligned columns. Start from `Table table = {0}`, add every column, then add
 * the cells row by row. Cells are copied and made safe for a terminal. */
#ifndef PROFMERGE_BASE_TEXT_TABLE_H
#define PROFMERGE_BASE_TEXT_TABLE_H

#include "base/memory.h"
#include "base/text/color.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

typedef struct {
    struct TableColumn *columns;
    size_t column_count;
    struct TableCell *cells;
    size_t cell_count;
    unsigned indent; /* spaces before each row */
} Table;

/* If every heading is empty, no heading row is printed. */
void table_column(Table *table, const char *heading, Align align);
/* Lets a narrow terminal hide the column that was added last. Those of the highest rank go first. */
void table_may_hide(Table *table, unsigned rank);
/* Lets a narrow terminal cut the cells of that column, down to `narrowest`. They keep their indent and their end. */
void table_may_cut(Table *table, size_t narrowest);
void table_cell(Table *table, const char *text);
PRINTF_LIKE(2, 3) void table_format(Table *table, const char *format, ...);
/* Colours the cell that was added last. */
void table_color(Table *table, Color color);

/* Repeats the headings above the row that the last cell is in. */
void table_repeat_headings(Table *table);

/* The terminal cells that its widest row could take. */
size_t table_width(const Table *table);

/* Prints the table, without the columns whose cells are all empty. On a terminal it uses colour if that is wanted.
 * If the terminal is too narrow, it hides columns that table_may_hide allows, cuts those that table_may_cut allows,
 * and then shortens the last column to fit. */
void table_print(const Table *table, FILE *out);
void table_free(Table *table);

#endif
