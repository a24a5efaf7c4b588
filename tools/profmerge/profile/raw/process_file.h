/* Reads and checks one process's raw file, whether the process has ended, was killed or still
 * runs. include/lineprof/raw.h gives the layout. */
#ifndef PROFMERGE_PROFILE_RAW_PROCESS_FILE_H
#define PROFMERGE_PROFILE_RAW_PROCESS_FILE_H

#include "base/error.h"
#include "lineprof/raw.h"
#include "profile/raw/builds.h"

typedef struct {
    const struct lineprof_raw_image *record;
    Build *build;
} RawImage;

typedef struct {
    const struct lineprof_raw_unit *record;
    CodeUnit *unit;
    const Build *build;                     /* of the first image that held it */
    const struct lineprof_raw_pause *pause; /* may be null */
    size_t last_slab;                       /* an index into `slabs` plus one, or 0 */
    UnitValues values;                      /* set by counts_evaluate */
} RawUnit;

typedef struct {
    const uint64_t *counters;
    size_t previous; /* the unit's slab before this one, as in last_slab */
} RawSlab;

/* Every number that refers to an image, unit, module, context or site is in range, except in the
 * stacks of `threads`, and every text is terminated. */
typedef struct {
    const char *path;
    bool running, filtered_out;
    struct lineprof_raw_header header;
    const struct lineprof_raw_command *command;
    const struct lineprof_raw_sampling *sampling; /* null if there is none */
    RawImage *images;
    RawUnit *units;
    RawSlab *slabs;
    const struct lineprof_raw_module **modules;
    const struct lineprof_raw_thread **threads;
    const struct lineprof_raw_timeline **timelines;
    struct lineprof_raw_context *contexts; /* context 0 included */
    struct lineprof_raw_tally *tallies;
    struct lineprof_raw_sample *samples;
    size_t image_count, unit_count, slab_count, module_count, thread_count, timeline_count, context_count, tally_count,
        sample_count;
    Buffer records; /* holds the records that the fields above point to; entries of tables are copied out */
} ProcessFile;

/* Selects the processes of one run, and also any whose nonce is in the map. */
typedef struct {
    const char *run;
    Map nonces;
} ProcessFilter;

/* Start from `ProcessFile file = {0}`. A read replaces the last, and reuses its memory. `path` must
 * outlive the contents. `filter` may be null; of a file that it leaves out, only the header is read. */
bool process_file_read(ProcessFile *file, const char *path, const ProcessFilter *filter, Builds *builds, Error *error);
void process_file_free(ProcessFile *file);

/* Whether some thread may have stopped at an arbitrary instruction. That is also so while the process is running. */
bool process_file_ended_early(const ProcessFile *file);

/* A call that the optimizer left, with the project lines inlined at it. */
typedef struct {
    const RawUnit *owner; /* null if there is no such site */
    const UnitSite *site;
} Site;

Site process_file_site(const ProcessFile *file, uint32_t number);

#endif
