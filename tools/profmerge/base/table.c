/* A text table with aligned columns. */
#include "base/table.h"

#include "base/number.h"
#include "base/text.h"

#include <stdarg.h>

enum { GAP = 2, NARROWEST_LAST_COLUMN = 24 };

struct TableCell {
    char *text;
    Color color;
    bool below_headings; /* in the first cell of a row */
};

struct TableColumn {
    struct TableCell heading;
    Align align;
    size_t width; /* of its widest cell, without the heading */
};

void table_column(Table *table, const char *heading, Align align) {
    *ARRAY_PUSH(table->columns, table->column_count) =
        (struct TableColumn){.heading = {.text = text_safe(heading), .color = COLOR_BOLD}, .align = align};
}

void table_cell(Table *table, const char *text) {
    struct TableColumn *column = &table->columns[table->cell_count % table->column_count];
    char *safe = text_safe(text);
    column->width = max_u64(column->width, text_width(safe));
    ARRAY_PUSH(table->cells, table->cell_count)->text = safe;
}

void table_format(Table *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = xvformat(format, values);
    va_end(values);
    table_cell(table, text);
    free(text);
}

void table_color(Table *table, Color color) {
    table->cells[table->cell_count - 1].color = color;
}

void table_repeat_headings(Table *table) {
    size_t last = table->cell_count - 1;
    table->cells[last - (last % table->column_count)].below_headings = true;
}

/* A row being printed. Spaces wait until there is text after them, so no row ends in blanks. */
typedef struct {
    FILE *out;
    bool color;
    size_t terminal_width;
    size_t printed, position;
} RowWriter;

static void print_cell(RowWriter *row, const struct TableColumn *column, const struct TableCell *cell, bool last) {
    if (column->width == 0)
        return;
    size_t width = max_u64(column->width, text_width(column->heading.text));
    size_t start = row->position + (column->align == ALIGN_RIGHT ? width - text_width(cell->text) : 0);
    row->position += width + GAP;
    if (!*cell->text)
        return;
    char *shortened = NULL;
    if (last && row->terminal_width > 0)
        shortened = text_shorten(cell->text, max_u64(subtract_u64(row->terminal_width, start), NARROWEST_LAST_COLUMN));
    (void)fprintf(row->out, "%*s%s%s%s", (int)(start - row->printed), "", color_start(cell->color, row->color),
                  shortened ? shortened : cell->text, color_end(cell->color, row->color));
    row->printed = start + text_width(cell->text);
    free(shortened);
}

static bool has_headings(const Table *table) {
    for (size_t i = 0; i < table->column_count; i++)
        if (*table->columns[i].heading.text)
            return true;
    return false;
}

/* Prints the headings if `cells` is null. */
static void print_row(const Table *table, RowWriter row, const struct TableCell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct TableColumn *column = &table->columns[i];
        print_cell(&row, column, cells ? &cells[i] : &column->heading, i + 1 == table->column_count);
    }
    (void)fputc('\n', row.out);
}

void table_print(const Table *table, FILE *out) {
    RowWriter row = {
        .out = out, .color = color_wanted(out), .terminal_width = terminal_width(out), .position = table->indent};
    for (size_t i = 0; i < table->cell_count; i += table->column_count) {
        if ((i == 0 || table->cells[i].below_headings) && has_headings(table))
            print_row(table, row, NULL, table->column_count);
        print_row(table, row, &table->cells[i], min_u64(table->column_count, table->cell_count - i));
    }
}

void table_free(Table *table) {
    for (size_t i = 0; i < table->column_count; i++)
        free(table->columns[i].heading.text);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i].text);
    free(table->columns);
    free(table->cells);
    *table = (Table){0};
}
