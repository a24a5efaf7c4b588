/* Source text for reports. It comes from the profile if that holds it, and otherwise from the file on disk. A line on
 * disk is used only if it has the fingerprint that the profile recorded. So a profile from someone else cannot make a
 * report show an unrelated file. */
#ifndef PROFMERGE_PROFILE_SOURCE_H
#define PROFMERGE_PROFILE_SOURCE_H

#include "profile/model.h"

typedef struct Sources Sources;

typedef enum {
    DISK_SAME,    /* the file on disk is the one that was compiled */
    DISK_CHANGED, /* it differs; a listing says so */
    DISK_MISSING
} DiskState;

/* Each of `maps` is "OLD=NEW", which replaces the start of a path. The profile and the maps must
 * outlive the result. Files are read when first needed. */
Sources *sources_new(const Profile *profile, const char *const *maps, size_t map_count);
void sources_free(Sources *sources);

/* The text of a line as it was compiled, in UTF-8, or null if it is not known. It lives as long
 * as `sources`. */
const char *sources_line(Sources *sources, uint32_t file, uint32_t line);
DiskState sources_disk_state(Sources *sources, uint32_t file);
/* Where a viewer should look for the file: the first mapped path that exists, else the first
 * mapped path, else the path as compiled. The caller frees it. */
char *sources_path(const Sources *sources, uint32_t file);

#endif
