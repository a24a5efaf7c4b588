/* Turns the labels and slices of one process into those of the profile. */
#ifndef PROFMERGE_PROFILE_IMPORT_LABELLING_H
#define PROFMERGE_PROFILE_IMPORT_LABELLING_H

#include "profile/import/locator.h"
#include "profile/import/watch_join.h"

typedef struct {
    const ProcessFile *file;
    Profile *profile;
    char **crew_names;
    uint32_t *slices;                              /* the profile's, for each part of the file */
    bool has_unknown_thread, has_unlabelled_waits; /* among the waits */
} Labelling;

/* The file's builds must have been entered into the profile, and its counters evaluated. */
Labelling labelling_new(const ProcessFile *file, Locator *locator, Profile *profile);
void labelling_free(Labelling *labelling);

/* The profile's slice for one of the file's. */
uint32_t labelling_slice(const Labelling *labelling, uint32_t slice);
/* The same for time that the watcher charged. */
uint32_t labelling_slice_of_wait(Labelling *labelling, const WatchedStack *stack);

/* The label of a thread that is still a tenant, or null. */
const char *labelling_thread(const Labelling *labelling, uint32_t tid);

/* Sets the process's `sliced`, thread groups and phases. Its wall time must be final. */
void labelling_describe(const Labelling *labelling, Process *process);

#endif
