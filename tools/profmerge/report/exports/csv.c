/* The CSV export (RFC 4180, with LF line ends): one row a line. What was not measured is an empty cell. */
#include "report/exports/export.h"

#include "base/text/text.h"
#include "profile/query.h"

#include <inttypes.h>
#include <string.h>

/* A spreadsheet would take a cell that starts so as a formula. */
static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r\n", first);
}

/* A path that looks like a formula is relative, so "./" can go before it: it then names the same file, and is
 * harmless. Semicolons and tabs are quoted too, since some spreadsheets split at them. */
static char *path_cell(const char *path) {
    bool quoted = strpbrk(path, ",;\"\t\r\n") != NULL;
    Buffer cell = {0};
    buffer_add_text(&cell, quoted ? "\"" : "");
    buffer_add_text(&cell, looks_like_formula(path) ? "./" : "");
    for (const char *at = path; *at; at++)
        buffer_add(&cell, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    buffer_add_text(&cell, quoted ? "\"" : "");
    return buffer_take(&cell);
}

static void write_row(const Profile *profile, const char *path, const Line *row, MeasureSet columns, FILE *out) {
    (void)fprintf(out, "%s,%" PRIu32, path, row->line);
    FOR_EACH_MEASURE (column, columns) {
        (void)fputc(',', out);
        if (profile_line_has(profile, row, column))
            (void)fputs(format_count(row->values[column], true).text, out);
    }
    (void)fputc('\n', out);
}

static bool write_csv(const View *view, Measure metric, Error *error) {
    (void)metric;
    if (!profile_require_code(view->profile, error))
        return false;
    MeasureSet columns = all_columns();
    (void)fputs("file,line", view->out);
    FOR_EACH_MEASURE (column, columns)
        (void)fprintf(view->out, ",%s", measures[column].name);
    (void)fputc('\n', view->out);
    bool terminal = is_terminal(view->out);
    for (size_t i = 0; i < view->profile->file_count; i++) {
        const SourceFile *file = &view->profile->files[i];
        char *path = terminal ? text_safe(file->path) : xstrdup(file->path);
        char *cell = path_cell(path);
        for (uint32_t row = 0; row < file->row_count; row++)
            write_row(view->profile, cell, &view->profile->lines[file->first_row + row], columns, view->out);
        free(cell);
        free(path);
    }
    return true;
}

const ExportFormat csv_format = {
    .name = "csv", .unnumbered_fate = "it has no row here, and 'profmerge top' lists it", .write = write_csv};
