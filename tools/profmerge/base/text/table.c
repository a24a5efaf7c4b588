/* A text table with aligned columns. */
#include "base/text/table.h"

#include "base/number.h"
#include "base/text/text.h"

#include <limits.h>
#include <stdarg.h>

enum { GAP = 2, NARROWEST_LAST_COLUMN = 24, WANTED_LAST_COLUMN = 40, NARROWEST_CUT_TEXT = 12 };

struct TableCell {
    char *text;
    Color color;
    bool below_headings; /* in the first cell of a row */
};

struct TableColumn {
    struct TableCell heading;
    Align align;
    size_t width;       /* of its widest cell, without the heading */
    unsigned hide_rank; /* 0 if it is never hidden */
    size_t narrowest;   /* 0 if it is never cut */
};

void table_column(Table *table, const char *heading, Align align) {
    *ARRAY_PUSH(table->columns, table->column_count) =
        (struct TableColumn){.heading = {.text = text_safe(heading), .color = COLOR_BOLD}, .align = align};
}

void table_may_hide(Table *table, unsigned rank) {
    table->columns[table->column_count - 1].hide_rank = rank;
}

void table_may_cut(Table *table, size_t narrowest) {
    table->columns[table->column_count - 1].narrowest = narrowest;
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

/* A row that is being printed. Spaces are held back until text follows them, so that no row ends in blanks. */
typedef struct {
    FILE *out;
    bool color;
    size_t terminal_width;
    unsigned highest_rank; /* of the columns that are shown */
    size_t printed, position;
} RowWriter;

/* 0 for a column that is left out. */
static size_t width_of(const struct TableColumn *column, unsigned highest_rank) {
    if (column->width == 0 || column->hide_rank > highest_rank)
        return 0;
    return max_u64(column->width, text_width(column->heading.text));
}

/* A deep indent gives way first, so that some of the text is left. */
static char *cut_to_width(const char *text, size_t width) {
    size_t blanks = strspn(text, " "), rest = text_width(text + blanks);
    size_t indent = min_u64(blanks, subtract_u64(width, min_u64(rest, NARROWEST_CUT_TEXT)));
    char *end = text_shorten_start(text + blanks, width - indent), *cut = xformat("%*s%s", (int)indent, "", end);
    free(end);
    return cut;
}

static void print_cell(RowWriter *row, const struct TableColumn *column, const struct TableCell *cell, bool last) {
    size_t width = width_of(column, row->highest_rank);
    if (width == 0)
        return;
    size_t start = row->position + (column->align == ALIGN_RIGHT ? width - text_width(cell->text) : 0);
    row->position += width + GAP;
    if (!*cell->text)
        return;
    char *shortened = NULL;
    if (column->narrowest > 0)
        shortened = cut_to_width(cell->text, width);
    else if (last && row->terminal_width > 0)
        shortened = text_shorten(cell->text, max_u64(subtract_u64(row->terminal_width, start), NARROWEST_LAST_COLUMN));
    (void)fprintf(row->out, "%*s%s%s%s", (int)(start - row->printed), "", color_start(cell->color, row->color),
                  shortened ? shortened : cell->text, color_end(cell->color, row->color));
    row->printed = start + text_width(shortened ? shortened : cell->text);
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

/* With `cut`, each column is as narrow as table_may_cut allows. */
static size_t wanted_width(const Table *table, unsigned highest_rank, bool cut) {
    size_t sum = table->indent;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct TableColumn *column = &table->columns[i];
        size_t width = width_of(column, highest_rank);
        bool last = i + 1 == table->column_count;
        if (column->narrowest > 0 ? cut : last)
            width = min_u64(width, column->narrowest > 0 ? column->narrowest : WANTED_LAST_COLUMN);
        sum += width + (width > 0 && !last ? GAP : 0);
    }
    return sum;
}

size_t table_width(const Table *table) {
    size_t sum = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        size_t width = width_of(&table->columns[i], UINT_MAX);
        sum += width > 0 && sum > 0 ? GAP + width : width;
    }
    return table->indent + sum;
}

static unsigned highest_rank_that_fits(const Table *table, size_t terminal_width) {
    unsigned rank = 0;
    for (size_t i = 0; i < table->column_count; i++)
        rank = (unsigned)max_u64(rank, table->columns[i].hide_rank);
    while (rank > 0 && terminal_width > 0 && wanted_width(table, rank, true) > terminal_width)
        rank--;
    return rank;
}

/* Narrows the column that has the most to spare, until the table fits or none has any. */
static void cut_columns(Table *table, const RowWriter *row) {
    while (row->terminal_width > 0 && wanted_width(table, row->highest_rank, false) > row->terminal_width) {
        struct TableColumn *widest = NULL;
        for (struct TableColumn *column = table->columns; column < table->columns + table->column_count; column++)
            if (column->narrowest > 0 && column->width > column->narrowest &&
                (!widest || column->width - column->narrowest > widest->width - widest->narrowest))
                widest = column;
        if (!widest)
            return;
        widest->width--;
    }
}

static void print_hidden_headings(const Table *table, const RowWriter *row) {
    Buffer names = {0};
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].width > 0 && table->columns[i].hide_rank > row->highest_rank)
            buffer_format(&names, "%s%s", names.size ? ", " : "", table->columns[i].heading.text);
    if (names.size > 0)
        (void)fprintf(row->out, "%*s%s(hidden to fit the terminal: %s)%s\n", (int)table->indent, "",
                      color_start(COLOR_DIM, row->color), names.data, color_end(COLOR_DIM, row->color));
    buffer_free(&names);
}

void table_print(const Table *table, FILE *out) {
    RowWriter row = {
        .out = out, .color = color_wanted(out), .terminal_width = terminal_width(out), .position = table->indent};
    row.highest_rank = highest_rank_that_fits(table, row.terminal_width);
    Table fitted = *table;
    fitted.columns = xcopy(table->columns, table->column_count, sizeof *table->columns);
    cut_columns(&fitted, &row);
    for (size_t i = 0; i < table->cell_count; i += table->column_count) {
        if ((i == 0 || table->cells[i].below_headings) && has_headings(table))
            print_row(&fitted, row, NULL, table->column_count);
        print_row(&fitted, row, &table->cells[i], min_u64(table->column_count, table->cell_count - i));
    }
    print_hidden_headings(table, &row);
    free(fitted.columns);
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
