/* Gathers the slices of one raw file, which are also by thread record, into fewer *parts*: one for each crew and phase.
 *
 * A *crew* is some threads that will get one label. That is all the threads of a name, or all the departed ones of a
 * start function. A tenant that has no name is a crew by itself, since one start function of a library can go on to
 * different functions of the project. */
#ifndef PROFMERGE_PROFILE_RAW_PARTS_H
#define PROFMERGE_PROFILE_RAW_PARTS_H

#include "profile/model.h"

#define PAUSED_PART NO_INDEX

typedef struct {
    uint32_t label;   /* in the file; 0 if it is not known */
    uint64_t threads; /* how many it has */
} Crew;

typedef struct {
    uint32_t crew;
    uint32_t phase; /* a label in the file; 0 if it is not known */
} Part;

typedef struct {
    Crew *crews;
    size_t crew_count;
    Part *items; /* sorted by crew */
    size_t count;
    /* For each slice of the file, its part or PAUSED_PART. Slice 0 is in the first thread's first part. */
    uint32_t *of_slice;
    uint32_t *crew_of_tenant; /* by the tenant's number less 1 */
    uint32_t *crew_of_label;  /* the same; that of its departed threads, or NO_INDEX */
} Parts;

struct ProcessFile;

/* The file's references must have been checked. The result has at least one part. */
Parts parts_of(const struct ProcessFile *file);
void parts_free(Parts *parts);

#endif
