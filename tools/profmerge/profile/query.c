/* Small questions to a finished profile. */
#include "profile/query.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text/glob.h"
#include "base/text/text.h"
#include "profile/absence.h"

static int compare_line_with_row(const void *line, const void *row) {
    return compare_u64(*(const uint32_t *)line, ((const Line *)row)->line);
}

const Line *profile_line(const Profile *profile, uint32_t file, uint32_t line) {
    if (file >= profile->file_count || profile->files[file].row_count == 0)
        return NULL;
    const SourceFile *source = &profile->files[file];
    return bsearch(&line, profile->lines + source->first_row, source->row_count, sizeof(Line), compare_line_with_row);
}

/* The first row of a file that is at or after a line. */
static size_t row_from(const Profile *profile, const SourceFile *file, uint64_t line) {
    size_t low = file->first_row, high = low + file->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (profile->lines[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

RowRange profile_rows_between(const Profile *profile, uint32_t file, uint32_t line, uint32_t last_line) {
    const SourceFile *source = &profile->files[file];
    return (RowRange){row_from(profile, source, line), row_from(profile, source, max_u64(line, last_line) + 1)};
}

bool profile_line_has(const Profile *profile, const Line *line, Measure column) {
    if (column == MEASURE_COUNT)
        return line->has_count;
    if (column == MEASURE_INSTRUCTIONS && line->values[column] == 0 && line->function != NO_INDEX &&
        profile->functions[line->function].no_instructions)
        return false;
    return profile_measured(profile, column);
}

const char *profile_line_text(const Profile *profile, uint32_t file, uint32_t line) {
    if (file >= profile->file_count)
        return NULL;
    const SourceFile *source = &profile->files[file];
    return source->text && line >= 1 && line <= source->line_count ? source->text[line - 1] : NULL;
}

uint32_t profile_line_node(const Profile *profile, uint32_t node) {
    return profile->nodes[node].library ? profile->nodes[node].parent : node;
}

Place profile_node_place(const Profile *profile, uint32_t node) {
    const Node *charged = &profile->nodes[profile_line_node(profile, node)];
    return (Place){charged->file, charged->line};
}

uint32_t profile_node_row(const Profile *profile, uint32_t node) {
    Place place = profile_node_place(profile, node);
    const Line *line = profile_line(profile, place.file, place.line);
    return line ? (uint32_t)(line - profile->lines) : NO_INDEX;
}

const Line *profile_row_for(const Profile *profile, const Node *node) {
    return node->line ? profile_line(profile, node->file, node->line) : profile_unnumbered_row(profile, node->function);
}

const Line *profile_unnumbered_row(const Profile *profile, uint32_t function) {
    uint32_t row = function == NO_INDEX ? NO_INDEX : profile->functions[function].unnumbered_row;
    return row == NO_INDEX ? NULL : &profile->unnumbered_rows[row];
}

const char *profile_file_name(const Profile *profile, uint32_t file) {
    if (file == NO_INDEX)
        return OUTSIDE_NAME;
    const char *path = profile->files[file].path;
    return profile->root && text_starts_with(path, profile->root) ? path + strlen(profile->root) : path_shown(path);
}

bool file_matches(const SourceFile *file, const char *pattern) {
    for (size_t i = 0; i <= file->other_path_count; i++)
        if (glob_matches(pattern, file_path_at(file, i)))
            return true;
    return false;
}

const char *profile_command(const Profile *profile) {
    uint64_t *cpu_ns = xcalloc(profile->run_count, sizeof *cpu_ns);
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *process = &profile->processes[i];
        cpu_ns[process->run] = add_u64(cpu_ns[process->run], add_u64(process->user_ns, process->system_ns));
    }
    const Process *best = NULL;
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *process = &profile->processes[i];
        if (!best ||
            (process->run == best->run ? process->start_ns < best->start_ns : cpu_ns[process->run] > cpu_ns[best->run]))
            best = process;
    }
    free(cpu_ns);
    return best ? best->command : NULL;
}

bool profile_has_time(const Profile *profile) {
    return profile_measured(profile, MEASURE_OWN_NS);
}

size_t profile_functions_lacking(const Profile *profile, Measure measure) {
    size_t count = 0;
    for (size_t i = 0; i < profile->function_count; i++)
        count += set_has(function_lacks(&profile->functions[i]), measure);
    return count;
}

bool loop_is_slowed(const Profile *profile, const Loop *loop) {
    bool never_ran = loop->entries == 0 && loop->passes == 0 && !profile->functions[loop->function].no_counts;
    return !never_ran && (loop->lost > 0 || loop->added > loop->own / 2);
}

bool profile_has_code(const Profile *profile) {
    return profile->measured != 0 || profile->function_count > 0;
}

bool profile_require(const Profile *profile, Measure measure, Error *error) {
    const MeasureRow *row = &measures[measure];
    Origin origin = row->parts ? measures[set_next(row->parts, 0)].origin : row->origin;
    if (profile_measured(profile, measure))
        return true;
    const char *cause = absence_by_option(profile, measure, origin);
    return cause ? fail(error, "%s is absent %s", row->name, cause)
                 : fail(error, "%s was not measured in this profile; %s", row->name, absence_remedy(profile, origin));
}

bool profile_require_code(const Profile *profile, Error *error) {
    return profile_has_code(profile) || profile_require(profile, MEASURE_COUNT, error);
}

int place_compare(Place a, Place b) {
    return a.file != b.file ? compare_u64(a.file, b.file) : compare_u64(a.line, b.line);
}

uint32_t *unset_indexes(size_t count) {
    uint32_t *indexes = xcalloc(count, sizeof *indexes);
    for (size_t i = 0; i < count; i++)
        indexes[i] = NO_INDEX;
    return indexes;
}
