/* The lcov tracefile, as geninfo(1) describes it: counts of lines and calls of functions. */
#include "profile/query.h"
#include "report/exports/export.h"
#include "report/exports/names.h"

#include <inttypes.h>

/* lcov 1 cuts a name at its first comma. */
static void write_function_record(FILE *out, const char *kind, uint64_t number, const char *name) {
    char *whole = name_without(name, ',');
    (void)fprintf(out, "%s:%" PRIu64 ",%s\n", kind, number, whole);
    free(whole);
}

/* A reader takes 0 for code that never ran. So code is left out if it has 0 but may have run. */
static bool has_line_record(const Line *line) {
    return line->values[MEASURE_COUNT] > 0 || line_never_ran(line);
}

static bool has_function_record(const Function *function) {
    return function->has_calls && !function->calls_unsure;
}

/* Writes the functions from `first` up to `end`. */
static void write_functions(const Profile *profile, const Names *names, uint32_t first, uint32_t end, FILE *out) {
    const Function *functions = profile->functions;
    size_t found = 0, hit = 0;
    for (uint32_t i = first; i < end; i++)
        if (has_function_record(&functions[i]))
            write_function_record(out, "FN", functions[i].line, names_function(names, i));
    for (uint32_t i = first; i < end; i++) {
        if (!has_function_record(&functions[i]))
            continue;
        write_function_record(out, "FNDA", functions[i].calls, names_function(names, i));
        found++;
        hit += functions[i].calls > 0;
    }
    (void)fprintf(out, "FNF:%zu\nFNH:%zu\n", found, hit);
}

static void write_lines(const Profile *profile, const SourceFile *file, FILE *out) {
    size_t found = 0, hit = 0;
    for (size_t i = 0; i < file->row_count; i++) {
        const Line *row = &profile->lines[file->first_row + i];
        if (!has_line_record(row))
            continue;
        (void)fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", row->line, row->values[MEASURE_COUNT]);
        found++;
        hit += row->values[MEASURE_COUNT] > 0;
    }
    (void)fprintf(out, "LF:%zu\nLH:%zu\n", found, hit);
}

static bool has_counted_line(const Profile *profile, const SourceFile *file) {
    for (size_t i = 0; i < file->row_count; i++)
        if (has_line_record(&profile->lines[file->first_row + i]))
            return true;
    return false;
}

static bool write_lcov(const View *view, Measure metric, Error *error) {
    (void)metric;
    if (!profile_require(view->profile, MEASURE_COUNT, error))
        return false;
    warn_of_changed_sources(view->profile, view->sources);
    Names names = names_of(view->profile, view->sources, NAMES_DISTINCT_IN_FILE);
    uint32_t end = 0; /* functions are sorted by file */
    for (uint32_t file = 0; file < view->profile->file_count; file++) {
        uint32_t first = end;
        while (end < view->profile->function_count && view->profile->functions[end].file == file)
            end++;
        if (!has_counted_line(view->profile, &view->profile->files[file]))
            continue;
        (void)fprintf(view->out, "TN:\nSF:%s\n", names_file(&names, file));
        write_functions(view->profile, &names, first, end, view->out);
        write_lines(view->profile, &view->profile->files[file], view->out);
        (void)fputs("end_of_record\n", view->out);
    }
    names_free(&names);
    return true;
}

const ExportFormat lcov_format = {.name = "lcov", .write = write_lcov};
