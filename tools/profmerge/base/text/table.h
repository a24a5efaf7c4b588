/* A text table with aligned columns. Start from `Table table = {0}`, add every column, then add
 * the cells row by row. Cells are copied and made safe for a terminal. */
#ifndef PROFMERGE_BASE_TEXT_TABLE_H
#define PROFMERGE_BASE_TEXT_TABLE_H

#include "base/memory.h"
#include "base/text/color.h"
#include "base/text/shorten.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

typedef struct {
    struct TableColumn *columns;
    size_t column_count;
    struct TableCell *cells;
    size_t cell_count;
    unsigned indent;  /* spaces before each row */
    size_t last_room; /* if not 0, a screen hides columns until so many cells are left for the last one */
} Table;

/* If every heading is empty, no heading row is printed. */
void table_column(Table *table, const char *heading, Align align);
/* The same for a column of text that a narrow screen may shorten. TEXT_PROSE is only for the last column. */
void table_text_column(Table *table, const char *heading, TextKind kind);
/* Lets a narrow screen hide the column that was added last. Those of the highest rank go first, and 0 never does. */
void table_may_hide(Table *table, unsigned rank);
void table_cell(Table *table, const char *text);
PRINTF_LIKE(2, 3) void table_format(Table *table, const char *format, ...);
/* Colours the cell that was added last. */
void table_color(Table *table, Color color);
/* Says that the cell that was added last holds another kind of text than the rest of its column. */
void table_cell_kind(Table *table, TextKind kind);

/* Repeats the headings above the row that the last cell is in. */
void table_repeat_headings(Table *table);

/* The terminal cells that its widest row could take. */
size_t table_width(const Table *table);

/* Prints the table, without the columns whose cells are all empty. On a terminal it uses colour if that is wanted.
 * On a screen that is too narrow (see screen.h), it hides columns until its texts have enough room to be understood,
 * and shortens those to fit. */
void table_print(const Table *table, FILE *out);
void table_free(Table *table);

#endif
