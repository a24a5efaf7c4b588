/* Headings, sentences and tables, written as plain text or as GitHub's Markdown. Either way, what is passed in comes
 * out as text and never as markup. Start from `Page page = {.out = out, .markdown = wanted}`. */
#ifndef PROFMERGE_REPORT_DIFF_PRINT_PAGE_H
#define PROFMERGE_REPORT_DIFF_PRINT_PAGE_H

#include "base/text/table.h"
#include "report/legend.h"
#include "report/notes.h"

typedef struct {
    FILE *out;
    bool markdown;
    Legend legend; /* for the marks in its tables. Their notes follow the first table that has one */

    /* The rest is the page's own. */
    bool started;
    bool after_table;
    bool is_listing;
    struct PageColumn *columns;
    size_t column_count;
    struct PageCell *cells;
    size_t cell_count;
} Page;

/* A block is set off from what came before. A heading or a table starts its own. */
void page_block(Page *page);
void page_heading(Page *page, Color color, const char *words, const char *code);
/* A sentence on a line of its own, which Markdown lists. */
PRINTF_LIKE(2, 3) void page_line(Page *page, const char *format, ...);
/* Writes each note as such a line, and releases them. */
void page_notes(Page *page, Notes notes);

/* Add every column, then the cells row by row, then end the table. Columns with only empty cells are left out. */
void page_column(Page *page, const char *heading, Align align);
/* As their namesakes in table.h. Markdown hides and shortens nothing. */
void page_text_column(Page *page, const char *heading, TextKind kind);
void page_cell_kind(Page *page, TextKind kind);
void page_may_hide(Page *page, unsigned rank);
void page_cell(Page *page, Color color, const char *text);
/* A cell of source text, a name or a path. */
void page_code(Page *page, Color color, const char *text);
void page_end_table(Page *page);
/* The same, but keeps each cell's indentation in Markdown too, and gives the last column half of a screen. */
void page_end_listing(Page *page);

#endif
