/* Charges one process's sampled CPU time and its wait time to calling paths, or to the profile's overhead. */
#ifndef PROFMERGE_PROFILE_IMPORT_SAMPLES_H
#define PROFMERGE_PROFILE_IMPORT_SAMPLES_H

#include "profile/import/labelling.h"
#include "profile/import/paths.h"

typedef struct {
    Paths *paths;
    Locator *locator;
    Labelling *labelling;
    Module **modules; /* for each of the process's; null until it is needed */
} Sampler;

Sampler sampler_new(Paths *paths, Locator *locator, Labelling *labelling);
void sampler_free(Sampler *sampler);

/* Also fills the process's `samples` and `mpi_ns`. */
void sampler_add_samples(Sampler *sampler, Process *process);

/* A WaitSink, whose context is a Sampler. */
void sampler_add_wait(void *context, const uint32_t *sites, size_t depth, uint64_t pc, uint64_t wait_ns);

#endif
