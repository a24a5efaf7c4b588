/* Files that are to be joined are given a path and a version in common. Then the profile is copied, and the builder
 * takes them for one. */
#include "profile/load/join_files.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text/text.h"
#include "profile/build/builder.h"

#include <inttypes.h>

/* The versions of one path. They are neighbours in a finished profile. */
typedef struct {
    SourceFile *first, *end;
} Versions;

static bool has_excerpts(const SourceFile *file) {
    return file->partial && file->excerpt_count > 0;
}

/* Gives the version of the file that the excerpts make together. It depends only on which excerpts there are, and not
 * on which of them were joined before. Fails if there is nothing to join, or if an origin has two versions. */
static bool joined_version(Versions versions, uint64_t *joined) {
    Map version_by_origin = {0}, seen = {0};
    size_t files = 0;
    bool agree = true;
    *joined = 0;
    for (const SourceFile *file = versions.first; file < versions.end; file++) {
        files += has_excerpts(file);
        for (size_t i = 0; has_excerpts(file) && i < file->excerpt_count; i++) {
            Excerpt excerpt = file->excerpts[i];
            bool added = false;
            uint64_t *version = map_put(&version_by_origin, &excerpt.origin, sizeof excerpt.origin, &added);
            agree &= added || *version == excerpt.version;
            *version = excerpt.version;
            if (map_add(&seen, &excerpt.version, sizeof excerpt.version))
                *joined += excerpt.version;
        }
    }
    map_free(&version_by_origin);
    map_free(&seen);
    return agree && files > 1;
}

typedef struct {
    const char *text;
    uint32_t fingerprint;
} Text;

static Text text_at(const SourceFile *file, uint32_t index) {
    if (index >= file->line_count)
        return (Text){"", 0};
    return (Text){file->text ? file->text[index] : "", file->fingerprints[index]};
}

/* Code says more than a directive, such as the #line that ends an excerpt, and that says more than nothing. */
static unsigned worth(Text line) {
    return (line.fingerprint != 0) + (*line.text != '\0') + (*line.text && *text_skip_blanks(line.text) != '#');
}

/* Several excerpts may have text for a line. The choice among them must not depend on their order. */
static bool is_better(Text a, Text b) {
    int order = compare_u64(worth(b), worth(a));
    order = order ? order : strcmp(a.text, b.text);
    return order ? order < 0 : a.fingerprint < b.fingerprint;
}

static void join_text(SourceFile *into, const SourceFile *other) {
    uint32_t count = (uint32_t)max_u64(into->line_count, other->line_count);
    char **text = into->text || other->text ? (char **)xcalloc(count, sizeof *text) : NULL;
    uint32_t *fingerprints = xcalloc(count, sizeof *fingerprints);
    for (uint32_t i = 0; i < count; i++) {
        Text best = text_at(is_better(text_at(other, i), text_at(into, i)) ? other : into, i);
        fingerprints[i] = best.fingerprint;
        if (text)
            text[i] = xstrdup(best.text);
    }
    strings_free(into->text, into->line_count);
    free(into->fingerprints);
    into->text = text;
    into->fingerprints = fingerprints;
    into->line_count = count;
}

/* The first file gets the text of all, since the builder keeps the text that it meets first. */
static void prepare_excerpts(Versions versions) {
    uint64_t version = 0;
    if (versions.end - versions.first < 2 || !joined_version(versions, &version))
        return;
    SourceFile *first = NULL;
    for (SourceFile *file = versions.first; file < versions.end; file++) {
        if (!has_excerpts(file))
            continue;
        file->version = version;
        if (first)
            join_text(first, file);
        else
            first = file;
    }
}

static bool has_repeated_file(const Profile *profile) {
    Map seen = {0};
    bool repeated = false;
    for (const SourceFile *file = profile->files; file < profile->files + profile->file_count; file++) {
        for (size_t i = 0; i <= file->other_path_count; i++) {
            char *key = xformat("%" PRIx64 " %s", file->version, file_path_at(file, i));
            repeated |= !map_add(&seen, key, strlen(key));
            free(key);
        }
    }
    map_free(&seen);
    return repeated;
}

void profile_join_files(Profile *profile) {
    SourceFile *files = profile->files;
    for (size_t first = 0, end = 0; first < profile->file_count; first = end) {
        while (end < profile->file_count && strcmp(files[end].path, files[first].path) == 0)
            end++;
        prepare_excerpts((Versions){files + first, files + end});
    }
    while (profile->file_count > 0 && has_repeated_file(profile)) {
        Profile *joined = profile_new();
        profile_merge(joined, profile);
        profile_replace(profile, joined);
        profile_finish(profile);
    }
}
