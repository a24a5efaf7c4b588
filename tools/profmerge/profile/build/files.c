/* Adds source files to a profile. One file may come by several paths, and a partial one in several excerpts. */
#include "base/number.h"
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/build/index.h"

#include <lineprof/source_text.h>
#include <string.h>

void file_free(SourceFile *file) {
    free(file->path);
    strings_free(file->other_paths, file->other_path_count);
    free(file->excerpts);
    for (size_t i = 0; i < file->cleanup_count; i++)
        free(file->cleanups[i].callee);
    free(file->cleanups);
    strings_free(file->text, file->line_count);
    free(file->fingerprints);
}

/* The map's entry for a version of a path. It holds the file's index plus one, or 0 if there is no such file. */
static uint64_t *entry_for(Map *files, const char *path, uint64_t version) {
    Buffer key = {0};
    buffer_add(&key, &version, sizeof version);
    buffer_add_text(&key, path);
    uint64_t *entry = map_put(files, key.data, key.size, NULL);
    buffer_free(&key);
    return entry;
}

static void enter_paths(Map *files, const SourceFile *file, uint32_t index) {
    for (size_t i = 0; i <= file->other_path_count; i++)
        *entry_for(files, file_path_at(file, i), file->version) = index + 1;
}

static Map *files_by_path(Profile *profile) {
    Map *files = index_of_files(profile);
    if (files->count == 0)
        for (uint32_t i = 0; i < profile->file_count; i++)
            enter_paths(files, &profile->files[i], i);
    return files;
}

/* Gives a file all the paths of `other`, and chooses the one to show in a way that does not depend on their order. */
static void merge_paths(SourceFile *kept, const SourceFile *other) {
    char **paths = (char **)xcalloc(kept->other_path_count + other->other_path_count + 2, sizeof *paths);
    size_t count = 0;
    for (size_t i = 0; i <= kept->other_path_count; i++)
        paths[count++] = file_path_at(kept, i);
    int order = compare_u64(other->linked, kept->linked);
    order = order ? order : compare_u64(strlen(other->path), strlen(kept->path));
    const SourceFile *best = order < 0 || (order == 0 && strcmp(other->path, kept->path) < 0) ? other : kept;
    kept->path = xstrdup(best->path);
    kept->linked = best->linked;
    for (size_t i = 0; i <= other->other_path_count; i++)
        paths[count++] = xstrdup(file_path_at(other, i));
    array_sort((void *)paths, count, sizeof *paths, compare_texts_at);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(paths[i], kept->path) == 0 || (distinct > 0 && strcmp(paths[i], paths[distinct - 1]) == 0))
            free(paths[i]);
        else
            paths[distinct++] = paths[i];
    free((void *)kept->other_paths);
    kept->other_paths = paths;
    kept->other_path_count = distinct;
}

static int compare_excerpts(const void *left, const void *right) {
    const Excerpt *a = left, *b = right;
    return a->version != b->version ? compare_u64(a->version, b->version) : compare_u64(a->origin, b->origin);
}

static void merge_excerpts(SourceFile *kept, const SourceFile *other) {
    if (other->excerpt_count == 0)
        return;
    size_t count = kept->excerpt_count + other->excerpt_count;
    kept->excerpts = xreallocarray(kept->excerpts, count, sizeof(Excerpt));
    memcpy(kept->excerpts + kept->excerpt_count, other->excerpts, other->excerpt_count * sizeof(Excerpt));
    array_sort(kept->excerpts, count, sizeof(Excerpt), compare_excerpts);
    kept->excerpt_count = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_excerpts(&kept->excerpts[i], &kept->excerpts[kept->excerpt_count - 1]) != 0)
            kept->excerpts[kept->excerpt_count++] = kept->excerpts[i];
}

size_t file_find_cleanup(const SourceFile *file, uint32_t line, const char *callee) {
    size_t low = 0, high = file->cleanup_count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        const Cleanup *at = &file->cleanups[middle];
        if (at->line != line ? at->line < line : strcmp(at->callee, callee) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void file_add_cleanup(SourceFile *file, uint32_t line, const char *callee) {
    char *name = text_copy_utf8(callee);
    size_t at = file_find_cleanup(file, line, name);
    if (at < file->cleanup_count && file->cleanups[at].line == line && strcmp(file->cleanups[at].callee, name) == 0) {
        free(name);
        return;
    }
    (void)ARRAY_PUSH(file->cleanups, file->cleanup_count);
    memmove(file->cleanups + at + 1, file->cleanups + at, (file->cleanup_count - 1 - at) * sizeof(Cleanup));
    file->cleanups[at] = (Cleanup){line, name};
}

/* Finds or adds the file's row. A new row has neither text nor fingerprints: the caller fills them in. If the paths
 * lead to two rows, one is chosen, and profile_join_files joins them later. */
static uint32_t intern_file(Profile *profile, const SourceFile *file) {
    SourceFile valid = {.path = text_copy_utf8(file->path), .linked = file->linked};
    for (size_t i = 0; i < file->other_path_count; i++)
        *ARRAY_PUSH(valid.other_paths, valid.other_path_count) = text_copy_utf8(file->other_paths[i]);
    Map *files = files_by_path(profile);
    uint64_t entry = 0;
    for (size_t i = 0; i <= valid.other_path_count && entry == 0; i++)
        entry = *entry_for(files, file_path_at(&valid, i), file->version);
    if (entry == 0) {
        *ARRAY_PUSH(profile->files, profile->file_count) = (SourceFile){
            .path = xstrdup(valid.path), .linked = file->linked, .version = file->version, .partial = true};
        entry = profile->file_count;
    }
    SourceFile *kept = &profile->files[entry - 1];
    kept->partial &= file->partial;
    merge_paths(kept, &valid);
    merge_excerpts(kept, file);
    for (size_t i = 0; i < file->cleanup_count; i++)
        file_add_cleanup(kept, file->cleanups[i].line, file->cleanups[i].callee);
    enter_paths(files, kept, (uint32_t)(entry - 1));
    file_free(&valid);
    return (uint32_t)(entry - 1);
}

uint32_t profile_add_source(Profile *profile, const SourceFile *source, const char *bytes, size_t size) {
    uint32_t at = intern_file(profile, source);
    SourceFile *file = &profile->files[at];
    if (file->text)
        return at;
    const char *line = NULL;
    size_t length = 0;
    file->line_count = 0;
    for (struct lineprof_lines lines = lineprof_lines_of(bytes, size); lineprof_next_line(&lines, &line, &length);)
        file->line_count++;
    file->text = (char **)xcalloc(file->line_count, sizeof *file->text);
    file->fingerprints = xreallocarray(file->fingerprints, file->line_count, sizeof *file->fingerprints);
    struct lineprof_lines lines = lineprof_lines_of(bytes, size);
    for (uint32_t i = 0; lineprof_next_line(&lines, &line, &length); i++) {
        file->text[i] = text_to_utf8(line, length);
        file->fingerprints[i] = lineprof_line_fingerprint(line, length);
    }
    return at;
}

uint32_t profile_add_file(Profile *profile, const SourceFile *file) {
    uint32_t at = intern_file(profile, file);
    SourceFile *kept = &profile->files[at];
    if (kept->text || (kept->fingerprints && !file->text))
        return at;
    free(kept->fingerprints);
    kept->line_count = file->line_count;
    kept->fingerprints = xcopy(file->fingerprints, file->line_count, sizeof *file->fingerprints);
    if (file->text) {
        kept->text = (char **)xcalloc(file->line_count, sizeof *kept->text);
        for (uint32_t i = 0; i < file->line_count; i++)
            kept->text[i] = text_copy_utf8(file->text[i]);
    }
    return at;
}
