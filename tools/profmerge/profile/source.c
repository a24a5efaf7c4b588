/* Source text for reports, from the profile or from disk. */
#include "profile/source.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text/text.h"
#include "profile/query.h"

#include <lineprof/source_text.h>
#include <unistd.h>

#define MAX_SOURCE_BYTES ((size_t)256 << 20)

typedef struct {
    bool examined;
    DiskState state;
    char **text; /* [line - 1], null where the disk has no such line; null if the profile has the text */
} DiskFile;

struct Sources {
    const Profile *profile;
    const char *const *maps;
    size_t map_count;
    DiskFile *files;
};

Sources *sources_new(const Profile *profile, const char *const *maps, size_t map_count) {
    Sources *sources = xmalloc(sizeof *sources);
    *sources = (Sources){profile, maps, map_count, xcalloc(profile->file_count, sizeof(DiskFile))};
    return sources;
}

void sources_free(Sources *sources) {
    if (!sources)
        return;
    for (size_t i = 0; i < sources->profile->file_count; i++)
        strings_free(sources->files[i].text, sources->profile->files[i].line_count);
    free(sources->files);
    free(sources);
}

/* Applies a map "OLD=NEW" to a path: "/ci=/home/me" turns /ci/a.c into /home/me/a.c. Gives null unless OLD is the path
 * itself or one of its folders. An OLD that is empty or "." matches every relative path. */
static char *apply_map(const char *map, const char *path) {
    size_t size = strcspn(map, "=");
    const char *replacement = map + size + (map[size] == '=');
    if (size == 0 || (size == 1 && map[0] == '.'))
        return path[0] == '/' ? NULL : path_join(replacement, path);
    while (size > 0 && map[size - 1] == '/')
        size--;
    if (strncmp(path, map, size) != 0 || (path[size] != '/' && path[size] != '\0'))
        return NULL;
    return path[size] ? path_join(replacement, path + size + 1) : xstrdup(replacement);
}

char *sources_path(const Sources *sources, uint32_t file) {
    const char *path = sources->profile->files[file].path;
    char *chosen = NULL;
    for (size_t i = 0; i < sources->map_count; i++) {
        char *mapped = apply_map(sources->maps[i], path);
        if (mapped && access(mapped, F_OK) == 0) {
            free(chosen);
            return mapped;
        }
        if (chosen)
            free(mapped);
        else
            chosen = mapped;
    }
    return chosen ? chosen : xstrdup(path);
}

static bool read_source(const Sources *sources, uint32_t file, Buffer *bytes) {
    char *mapped = sources_path(sources, file);
    bool found = file_read(mapped, MAX_SOURCE_BYTES, bytes, NULL) ||
                 file_read(sources->profile->files[file].path, MAX_SOURCE_BYTES, bytes, NULL);
    free(mapped);
    return found;
}

typedef struct {
    const char *bytes;
    size_t size;
    uint32_t fingerprint;
} DiskLine;

static DiskLine *split_lines(const Buffer *bytes, size_t *count) {
    DiskLine *all = NULL;
    DiskLine line = {0};
    struct lineprof_lines lines = lineprof_lines_of(bytes->data, bytes->size);
    while (lineprof_next_line(&lines, &line.bytes, &line.size)) {
        line.fingerprint = lineprof_line_fingerprint(line.bytes, line.size);
        *ARRAY_PUSH(all, *count) = line;
    }
    return all;
}

static void take_line(char **text, const DiskLine *line) {
    if (!*text)
        *text = text_to_utf8(line->bytes, line->size);
}

/* Finds the lines that an edit has moved up or down. A line is taken only if its fingerprint and that of its neighbour
 * both match, with blank lines skipped. One fingerprint alone is short enough for a forged profile to guess. */
static void take_moved_lines(const SourceFile *file, const DiskLine *lines, size_t count, char **text) {
    Map pairs = {0};
    for (size_t i = 1, before = 0; i < count; i++) {
        uint32_t pair[] = {lines[before].fingerprint, lines[i].fingerprint};
        if (pair[0] && pair[1])
            *map_put(&pairs, pair, sizeof pair, NULL) = (uint64_t)before << 32 | i;
        before = pair[1] ? i : before;
    }
    for (size_t i = 1, before = 0; i < file->line_count; i++) {
        uint32_t pair[] = {file->fingerprints[before], file->fingerprints[i]};
        const uint64_t *found = map_find(&pairs, pair, sizeof pair);
        if (found) {
            take_line(&text[before], &lines[*found >> 32]);
            take_line(&text[i], &lines[*found & UINT32_MAX]);
        }
        before = pair[1] ? i : before;
    }
    map_free(&pairs);
}

static char **matching_text(const SourceFile *file, const Buffer *bytes, DiskState state) {
    size_t count = 0;
    DiskLine *lines = split_lines(bytes, &count);
    char **text = (char **)xcalloc(file->line_count, sizeof *text);
    for (size_t i = 0; i < file->line_count; i++) {
        if (i < count && lines[i].fingerprint == file->fingerprints[i])
            take_line(&text[i], &lines[i]);
        else if (file->fingerprints[i] == 0)
            text[i] = xstrdup("");
    }
    if (state == DISK_CHANGED && count > 0)
        take_moved_lines(file, lines, count, text);
    free(lines);
    return text;
}

static const DiskFile *examine(Sources *sources, uint32_t index) {
    DiskFile *disk = &sources->files[index];
    const SourceFile *file = &sources->profile->files[index];
    if (disk->examined)
        return disk;
    *disk = (DiskFile){.examined = true, .state = DISK_MISSING};
    Buffer bytes = {0};
    if (read_source(sources, index, &bytes)) {
        disk->state = lineprof_source_version(bytes.data, bytes.size) == file->version ? DISK_SAME : DISK_CHANGED;
        disk->text = file->text ? NULL : matching_text(file, &bytes, disk->state);
    }
    buffer_free(&bytes);
    return disk;
}

const char *sources_line(Sources *sources, uint32_t file, uint32_t line) {
    const Profile *profile = sources->profile;
    if (file >= profile->file_count || line < 1 || line > profile->files[file].line_count)
        return NULL;
    if (profile->files[file].text)
        return profile_line_text(profile, file, line);
    const DiskFile *disk = examine(sources, file);
    return disk->text ? disk->text[line - 1] : NULL;
}

DiskState sources_disk_state(Sources *sources, uint32_t file) {
    return examine(sources, file)->state;
}
