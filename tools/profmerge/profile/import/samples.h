/* Charges one process's sampled CPU time, waiting and blocking to calling paths, or to the profile's overhead. */
#ifndef PROFMERGE_PROFILE_IMPORT_SAMPLES_H
#define PROFMERGE_PROFILE_IMPORT_SAMPLES_H

#include "profile/import/labelling.h"
#include "profile/import/paths.h"
#include "profile/import/watch_join.h"

typedef struct {
    Paths *paths;
    Locator *locator;
    Labelling *labelling;
    Module **modules;                 /* for each of the process's; null until it is needed */
    uint64_t blocking_ns, guessed_ns; /* all that was charged, and the part of it whose line is doubtful */
} Sampler;

Sampler sampler_new(Paths *paths, Locator *locator, Labelling *labelling);
void sampler_free(Sampler *sampler);

/* Also fills the process's `samples` and `mpi_ns`. */
void sampler_add_samples(Sampler *sampler, Process *process);

/* A WaitSink, whose context is a Sampler. */
void sampler_add_wait(void *context, const WatchedStack *stack);
/* Call it after the last wait. It warns if the line of much of the blocking time is doubtful. */
void sampler_warn_of_guesses(const Sampler *sampler);

#endif
