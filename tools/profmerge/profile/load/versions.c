/* Finds runs that were built from different versions of a file. */
#include "profile/load/versions.h"

#include "base/file.h"
#include "base/map.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

/* A *subject* is something of which only one version should be in use. Each path of a whole file is one, and so is each
 * origin of a partial file's excerpts. A file makes a *claim* on each of its subjects: that it has this version. */
typedef struct {
    uint64_t subject, version;
} Claim;

typedef struct {
    Claim *items;
    size_t count;
} Claims;

typedef struct {
    uint64_t first_version;
    bool contested;       /* it has more than one version */
    uint32_t fullest_run; /* the run with the most versions of it */
    uint64_t most;        /* how many that run has */
} Subject;

typedef struct {
    const Profile *profile;
    Claims *claims; /* for each file */
    Subject *subjects;
    size_t subject_count;
    Map subject_by_name;
    Map held; /* the contested claims that each run's files make */
} Check;

/* Frees the name. */
static void add_claim(Check *check, Claims *claims, char *name, uint64_t version) {
    size_t subject = map_number(&check->subject_by_name, name, strlen(name));
    if (subject == check->subject_count)
        ARRAY_PUSH(check->subjects, check->subject_count)->first_version = version;
    check->subjects[subject].contested |= version != check->subjects[subject].first_version;
    *ARRAY_PUSH(claims->items, claims->count) = (Claim){subject, version};
    free(name);
}

static void list_claims(Check *check, const SourceFile *file, Claims *claims) {
    for (size_t i = 0; file->partial && i < file->excerpt_count; i++)
        add_claim(check, claims, xformat("%" PRIx64 " %s", file->excerpts[i].origin, file->path),
                  file->excerpts[i].version);
    for (size_t i = 0; !file->partial && !path_is_piped_source(file->path) && i <= file->other_path_count; i++)
        add_claim(check, claims, xformat(" %s", file_path_at(file, i)), file->version);
}

static void note_run(Check *check, uint32_t index) {
    const Run *run = &check->profile->runs[index];
    Map versions_by_subject = {0};
    for (size_t i = 0; i < run->file_count; i++) {
        const Claims *claims = &check->claims[run->files[i]];
        for (size_t k = 0; k < claims->count; k++) {
            Claim claim = claims->items[k];
            Subject *subject = &check->subjects[claim.subject];
            const uint64_t key[] = {index, claim.subject, claim.version};
            if (!subject->contested || !map_add(&check->held, key, sizeof key))
                continue;
            uint64_t versions = ++*map_put(&versions_by_subject, &claim.subject, sizeof claim.subject, NULL);
            if (versions > subject->most) {
                subject->most = versions;
                subject->fullest_run = index;
            }
        }
    }
    map_free(&versions_by_subject);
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

static bool check_run(const Check *check, uint32_t index, Error *error) {
    const Run *run = &check->profile->runs[index];
    for (size_t i = 0; i < run->file_count; i++) {
        const Claims *claims = &check->claims[run->files[i]];
        for (size_t k = 0; k < claims->count; k++) {
            const Subject *subject = &check->subjects[claims->items[k].subject];
            const uint64_t key[] = {subject->fullest_run, claims->items[k].subject, claims->items[k].version};
            if (subject->contested && !map_find(&check->held, key, sizeof key))
                return conflict(check->profile, run->files[i], subject->fullest_run, index, error);
        }
    }
    return true;
}

bool profile_check_versions(const Profile *profile, Error *error) {
    Check check = {profile, .claims = xcalloc(profile->file_count, sizeof(Claims))};
    for (size_t i = 0; i < profile->file_count; i++)
        list_claims(&check, &profile->files[i], &check.claims[i]);
    size_t run_count = check.subjects ? profile->run_count : 0;
    for (uint32_t i = 0; i < run_count; i++)
        note_run(&check, i);
    bool ok = true;
    for (uint32_t i = 0; ok && i < run_count; i++)
        ok = check_run(&check, i, error);
    for (size_t i = 0; i < profile->file_count; i++)
        free(check.claims[i].items);
    free(check.claims);
    free(check.subjects);
    map_free(&check.subject_by_name);
    map_free(&check.held);
    return ok;
}
