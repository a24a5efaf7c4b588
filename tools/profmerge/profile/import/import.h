/* Turns the files that runs leave behind into the profile model. This is the only header of the
 * folder that the rest of profmerge needs. */
#ifndef PROFMERGE_PROFILE_IMPORT_IMPORT_H
#define PROFMERGE_PROFILE_IMPORT_IMPORT_H

#include "base/error.h"
#include "profile/model.h"

/* Whether a file that starts with these bytes is one that a run wrote, of whatever version. */
#define RAW_HEAD_SIZE 8
bool raw_recognizes(const void *head, size_t size);

/* Whether lineprof gives this name, without a folder, to files in a run's folder. */
bool raw_owns_name(const char *name);

typedef struct {
    bool skip_bad;    /* warn of a bad file and go on without it */
    bool newest_only; /* the default folder: leave out runs of older builds, and count them in older_runs */
    const char *run;  /* if not null, load only this run, and the processes that its watchers saw */
    const char *const *debug_files;
    size_t debug_file_count;
} RawOptions;

/* The raw inputs of one command. They are all named first, and then read together. That way a build file that many runs
 * share is read once, and a process that is named twice counts once. */
typedef struct RawInputs RawInputs;

/* `options` must outlive the result. */
RawInputs *raw_inputs_new(const RawOptions *options);
void raw_inputs_free(RawInputs *inputs);

/* Names one file. For a process's file, the build files and watchers' files that it needs are looked for in the same
 * folder. Naming a build file does no harm and adds nothing, so a shell pattern may name all the files of a folder. */
void raw_inputs_add_file(RawInputs *inputs, const char *path);

/* Names the raw files of a folder. Fails if it has none. */
bool raw_inputs_add_folder(RawInputs *inputs, const char *path, Error *error);

/* Adds all that was named to an unfinished profile. Shows progress if stderr is a terminal. After a
 * failure the profile is fit only to be freed. */
bool raw_inputs_load(RawInputs *inputs, Profile *profile, Error *error);

#endif
