/* Text goes through base/text/table.h. In Markdown, words are escaped and code goes in code spans, where GitHub also
 * leaves @names and #numbers alone. */
#include "report/diff/print/page.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text/text.h"
#include "report/view.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

/* A pull request's comment is narrow, and holds 65,536 characters. */
enum { WIDEST_MARKDOWN_CODE = 160 };

struct PageColumn {
    const char *heading;
    Align align;
    bool used;
    unsigned hide_rank;
    TextKind kind;
};

struct PageCell {
    char *text;
    Color color;
    bool code;
    TextKind kind;
};

static size_t longest_backtick_run(const char *text) {
    size_t longest = 0;
    for (text = strchr(text, '`'); text; text = strchr(text + strspn(text, "`"), '`'))
        longest = max_u64(longest, strspn(text, "`"));
    return longest;
}

static void write_backticks(FILE *out, size_t count) {
    while (count-- > 0)
        fputc('`', out);
}

static void write_markdown_words(FILE *out, const char *text) {
    char *safe = text_safe(text);
    for (const char *at = safe; *at; at++) {
        bool within_word = at > safe && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (strchr("\\`*[]<>|&~#@$!", *at) || (*at == '_' && !within_word))
            fputc('\\', out);
        fputc(*at, out);
    }
    free(safe);
}

/* Parsers disagree on a backslash before a bar in a table's code span, but not on character references. */
static void write_code_element(FILE *out, const char *text) {
    fputs("<code>", out);
    for (; *text; text++) {
        if (ispunct((unsigned char)*text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
    fputs("</code>", out);
}

static void write_code_span(FILE *out, const char *text, bool in_table) {
    size_t backticks = longest_backtick_run(text);
    const char *padding = backticks > 0 || text_ends_with(text, "\\") ? " " : "";
    write_backticks(out, backticks + 1);
    fputs(padding, out);
    for (; *text; text++) {
        if (*text == '|' && in_table)
            fputc('\\', out);
        fputc(*text, out);
    }
    fputs(padding, out);
    write_backticks(out, backticks + 1);
}

static void write_markdown_code(FILE *out, const char *text, bool in_table) {
    char *shown = text_shorten(text, WIDEST_MARKDOWN_CODE);
    if (in_table && strstr(shown, "\\|"))
        write_code_element(out, shown);
    else if (*shown)
        write_code_span(out, shown, in_table);
    free(shown);
}

void page_block(Page *page) {
    if (page->started)
        fputc('\n', page->out);
    page->started = true;
    page->after_table = false;
}

void page_heading(Page *page, Color color, const char *words, const char *code) {
    page_block(page);
    const char *space = *words && *code ? " " : "";
    if (page->markdown) {
        fputs("### ", page->out);
        write_markdown_words(page->out, words);
        fputs(space, page->out);
        write_markdown_code(page->out, code, false);
        fputs("\n", page->out);
        return;
    }
    bool colored = color_wanted(page->out);
    fprintf(page->out, "%s%s%s", color_start(color, colored), words, space);
    text_print(page->out, code);
    fprintf(page->out, "%s\n", color_end(color, colored));
    page->started = false;
}

void page_line(Page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = xvformat(format, values);
    va_end(values);
    if (page->markdown) {
        if (page->after_table)
            page_block(page);
        fputs("- ", page->out);
        write_markdown_words(page->out, text);
    } else {
        text_print(page->out, text);
    }
    fputc('\n', page->out);
    page->started = true;
    free(text);
}

void page_notes(Page *page, Notes notes) {
    for (size_t i = 0; i < notes.count; i++)
        page_line(page, "%s", notes.sentences[i]);
    notes_free(notes);
}

void page_column(Page *page, const char *heading, Align align) {
    *ARRAY_PUSH(page->columns, page->column_count) = (struct PageColumn){.heading = heading, .align = align};
}

void page_text_column(Page *page, const char *heading, TextKind kind) {
    page_column(page, heading, ALIGN_LEFT);
    page->columns[page->column_count - 1].kind = kind;
}

void page_may_hide(Page *page, unsigned rank) {
    page->columns[page->column_count - 1].hide_rank = rank;
}

void page_cell(Page *page, Color color, const char *text) {
    struct PageColumn *column = &page->columns[page->cell_count % page->column_count];
    column->used |= *text != '\0';
    *ARRAY_PUSH(page->cells, page->cell_count) = (struct PageCell){xstrdup(text), color, false, column->kind};
}

void page_cell_kind(Page *page, TextKind kind) {
    page->cells[page->cell_count - 1].kind = kind;
}

void page_code(Page *page, Color color, const char *text) {
    page_cell(page, color, text);
    page->cells[page->cell_count - 1].code = true;
}

static void write_text_table(const Page *page, FILE *out) {
    Table table = {.last_room = page->is_listing ? screen_width(out) / 2 : 0};
    for (size_t i = 0; i < page->column_count; i++) {
        if (page->columns[i].kind == TEXT_WHOLE)
            table_column(&table, page->columns[i].heading, page->columns[i].align);
        else
            table_text_column(&table, page->columns[i].heading, page->columns[i].kind);
        table_may_hide(&table, page->columns[i].hide_rank);
    }
    for (size_t i = 0; i < page->cell_count; i++) {
        table_cell(&table, page->cells[i].text);
        table_color(&table, page->cells[i].color);
        table_cell_kind(&table, page->cells[i].kind);
    }
    table_print(&table, out);
    table_free(&table);
}

static void write_markdown_row(const Page *page, const struct PageCell *cells) {
    for (size_t i = 0; i < page->column_count; i++) {
        if (!page->columns[i].used)
            continue;
        fputs("| ", page->out);
        if (cells[i].code)
            write_markdown_code(page->out, cells[i].text, true);
        else
            write_markdown_words(page->out, cells[i].text);
        fputc(' ', page->out);
    }
    fputs("|\n", page->out);
}

static void write_markdown_table(const Page *page) {
    for (size_t i = 0; i < page->column_count; i++)
        if (page->columns[i].used)
            fprintf(page->out, "| %s ", page->columns[i].heading);
    fputs("|\n", page->out);
    for (size_t i = 0; i < page->column_count; i++)
        if (page->columns[i].used)
            fputs(page->columns[i].align == ALIGN_RIGHT ? "| ---: " : "| --- ", page->out);
    fputs("|\n", page->out);
    for (size_t i = 0; i < page->cell_count; i += page->column_count)
        write_markdown_row(page, &page->cells[i]);
}

/* The table is laid out in memory, so that a terminal neither colours it nor cuts it. */
static void write_fenced_table(const Page *page) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        die("out of memory while writing a listing");
    write_text_table(page, memory);
    if (fclose(memory) != 0)
        die("out of memory while writing a listing");
    size_t fence = max_u64(3, longest_backtick_run(text) + 1);
    write_backticks(page->out, fence);
    fprintf(page->out, "diff\n%s", text);
    write_backticks(page->out, fence);
    fputc('\n', page->out);
    free(text);
}

static void end_table(Page *page, void (*write_markdown)(const Page *page)) {
    if (page->cell_count > 0) {
        page_block(page);
        if (page->markdown)
            write_markdown(page);
        else
            write_text_table(page, page->out);
    }
    for (size_t i = 0; i < page->cell_count; i++)
        free(page->cells[i].text);
    free(page->cells);
    free(page->columns);
    *page = (Page){page->out, page->markdown, page->legend, .started = true, .after_table = true};
    for (const char *note = legend_next_note(&page->legend); note; note = legend_next_note(&page->legend))
        page_line(page, "Note: %s.", note);
}

void page_end_table(Page *page) {
    end_table(page, write_markdown_table);
}

void page_end_listing(Page *page) {
    page->is_listing = true;
    end_table(page, write_fenced_table);
}
