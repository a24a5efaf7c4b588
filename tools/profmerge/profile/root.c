/* Finds the project's root. */
#include "profile/root.h"

#include "base/file.h"
#include "base/map.h"

#include <string.h>

/* The size of "/home/" in "/home/me/a.c". It is 0 for a relative path, and for a file in / itself. */
static size_t top_folder_size(const char *path) {
    const char *slash = *path == '/' ? strchr(path + 1, '/') : NULL;
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* A path in the top folder that has the most files, or null. */
static const char *typical_path(const Profile *profile) {
    const char *best = NULL;
    uint64_t most = 0;
    Map counts = {0};
    for (size_t i = 0; i < profile->file_count; i++) {
        const char *path = profile->files[i].path;
        uint64_t count = top_folder_size(path) > 0 ? ++*map_put(&counts, path, top_folder_size(path), NULL) : 0;
        best = count > most ? path : best;
        most = max_u64(most, count);
    }
    map_free(&counts);
    return best;
}

void profile_shorten_paths(Profile *profile) {
    const char *typical = typical_path(profile);
    if (!typical || profile->root)
        return;
    size_t size = (size_t)(path_base(typical) - typical);
    bool any_elsewhere = false;
    for (size_t i = 0; i < profile->file_count; i++) {
        const char *path = profile->files[i].path;
        if (strncmp(path, typical, top_folder_size(typical)) != 0)
            continue;
        any_elsewhere |= path_shown(path) == path;
        while (typical[size - 1] != '/' || strncmp(path, typical, size) != 0)
            size--;
    }
    if (any_elsewhere)
        profile->root = xstrndup(typical, size);
}
