/* From the inputs that a user names to one finished profile. */
#ifndef PROFMERGE_PROFILE_LOAD_LOAD_H
#define PROFMERGE_PROFILE_LOAD_LOAD_H

#include "base/error.h"
#include "profile/model.h"

typedef struct {
    bool skip_bad; /* name unreadable files on stderr and go on */
    const char *const *debug_files;
    size_t debug_file_count;
    const char *only_run; /* of raw profiles, read this run alone; null for all */
} LoadOptions;

/* An input is a raw profile, a folder, a JSON profile or @list. With none it reads the default
 * folder and leaves out older builds. Returns null on failure; release with profile_free. */
Profile *profile_load(const char *const *inputs, size_t count, const LoadOptions *options, Error *error);

/* $LINEPROF_DIR, or "lineprof.out". */
const char *default_folder(void);

#endif
