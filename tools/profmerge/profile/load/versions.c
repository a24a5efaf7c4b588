/* Finds runs that were built from different versions of a file. */
#include "profile/load/versions.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>
#include <time.h>

/* What is known of one path. There is an entry for each file of the profile, and so for each version of a path. Only
 * the entry of the path's first version is filled in whole. */
typedef struct {
    uint32_t first;       /* in every entry: the index of the path's first version */
    uint32_t fullest_run; /* the run with the most versions of it */
    uint32_t most;        /* how many that run has */
} PathUse;

/* Of a partial file, only the lines that #line directives covered are known. Two programs can cover different lines
 * of the same file, so such versions never conflict. */
static bool is_compared(const Profile *profile, uint32_t file) {
    return !profile->files[file].partial;
}

/* A run's files are sorted, so the versions of a path are neighbours. */
static void note_run(const Profile *profile, uint32_t index, PathUse *uses) {
    const Run *run = &profile->runs[index];
    uint32_t versions = 0;
    for (size_t i = 0; i < run->file_count; i++) {
        uint32_t first = uses[run->files[i]].first;
        if (i == 0 || uses[run->files[i - 1]].first != first)
            versions = 0;
        versions += is_compared(profile, run->files[i]);
        if (versions > uses[first].most)
            uses[first] = (PathUse){.first = first, .fullest_run = index, .most = versions};
    }
}

static char *describe_run(const Profile *profile, uint32_t index) {
    const Run *run = &profile->runs[index];
    time_t seconds = (time_t)(run->start_ns / 1000000000);
    struct tm local = {0};
    char when[32] = "";
    if (localtime_r(&seconds, &local))
        (void)strftime(when, sizeof when, "%F %T", &local);
    return xformat("run %s (%s%sstarted %s)", run->id, run->origin ? run->origin : "", run->origin ? ", " : "", when);
}

static bool conflict(const Profile *profile, uint32_t file, uint32_t one, uint32_t other, Error *error) {
    char *first = describe_run(profile, one < other ? one : other);
    char *second = describe_run(profile, one < other ? other : one);
    error_set(error,
              "%s: %s and %s were built from different versions of this file, so their lines cannot be added up; "
              "name runs of one build only, or compare the two with 'profmerge diff'",
              profile->files[file].path, first, second);
    free(first);
    free(second);
    return false;
}

static bool check_run(const Profile *profile, uint32_t index, const PathUse *uses, Error *error) {
    const Run *run = &profile->runs[index];
    for (size_t i = 0; i < run->file_count; i++) {
        uint32_t file = run->files[i];
        if (!is_compared(profile, file))
            continue;
        uint32_t fullest = uses[uses[file].first].fullest_run;
        const Run *other = &profile->runs[fullest];
        if (!bsearch(&file, other->files, other->file_count, sizeof file, compare_u32_at))
            return conflict(profile, file, fullest, index, error);
    }
    return true;
}

bool profile_check_versions(const Profile *profile, Error *error) {
    PathUse *uses = xcalloc(profile->file_count, sizeof *uses);
    for (uint32_t i = 1; i < profile->file_count; i++)
        uses[i].first = strcmp(profile->files[i].path, profile->files[i - 1].path) == 0 ? uses[i - 1].first : i;
    for (uint32_t i = 0; i < profile->run_count; i++)
        note_run(profile, i, uses);
    bool ok = true;
    for (uint32_t i = 0; ok && i < profile->run_count; i++)
        ok = check_run(profile, i, uses, error);
    free(uses);
    return ok;
}
