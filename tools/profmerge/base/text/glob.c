/* Matching paths against patterns. */
#include "base/text/glob.h"

#include "base/file.h"
#include "base/text/text.h"

#include <fnmatch.h>
#include <string.h>

/* A name such as "a[1].c" is also taken literally. */
static bool matches_at(const char *pattern, const char *path) {
    return fnmatch(pattern, path, FNM_LEADING_DIR) == 0 || strcmp(pattern, path) == 0;
}

static bool matches_a_part(const char *pattern, const char *path) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (matches_at(pattern, slash + 1))
            return true;
    return matches_at(pattern, path);
}

bool glob_matches(const char *pattern, const char *path) {
    char *clean = text_copy_utf8(pattern);
    for (size_t size = strlen(clean); size > 1 && clean[size - 1] == '/'; size--)
        clean[size - 1] = '\0';
    bool matches =
        text_starts_with(clean, "./") ? matches_at(clean + 2, path_shown(path)) : matches_a_part(clean, path);
    free(clean);
    return matches;
}
