/* Small questions to a finished profile. */
#include "profile/query.h"

#include "base/file.h"
#include "base/number.h"

static int compare_line_with_row(const void *line, const void *row) {
    return compare_u64(*(const uint32_t *)line, ((const Line *)row)->line);
}

const Line *profile_line(const Profile *profile, uint32_t file, uint32_t line) {
    if (file >= profile->file_count || profile->files[file].row_count == 0)
        return NULL;
    const SourceFile *source = &profile->files[file];
    return bsearch(&line, profile->lines + source->first_row, source->row_count, sizeof(Line), compare_line_with_row);
}

const char *profile_line_text(const Profile *profile, uint32_t file, uint32_t line) {
    if (file >= profile->file_count)
        return NULL;
    const SourceFile *source = &profile->files[file];
    return source->text && line >= 1 && line <= source->line_count ? source->text[line - 1] : NULL;
}

Place profile_node_place(const Profile *profile, uint32_t node) {
    const Node *charged = &profile->nodes[profile->nodes[node].library ? profile->nodes[node].parent : node];
    return (Place){charged->file, charged->line};
}

const char *profile_file_name(const Profile *profile, uint32_t file) {
    return file == NO_INDEX ? OUTSIDE_NAME : path_shown(profile->files[file].path);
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
    return profile_measured(profile, COLUMN_OWN_NS);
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
