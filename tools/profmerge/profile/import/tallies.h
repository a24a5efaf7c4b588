/* Adds up the tallies that a process's threads kept for each context, and divides the sum among slices. */
#ifndef PROFMERGE_PROFILE_IMPORT_TALLIES_H
#define PROFMERGE_PROFILE_IMPORT_TALLIES_H

#include "profile/import/labelling.h"

/* In the sums below, `at_mark` is what was live at the heap's peak, and `slice` is the profile's. */
typedef struct lineprof_raw_tally Tally;

/* The entries of a table by their context, as linked lists. A link is an index into the table plus one, or 0 at the end
 * of a list. */
typedef struct {
    uint32_t *first; /* by context */
    uint32_t *next;  /* by entry */
} TallyLists;

typedef struct {
    const Labelling *labelling;
    TallyLists tallies, claims;
    Tally *shares; /* set by tallies_divide */
    size_t share_count;
} Tallies;

Tallies tallies_new(const Labelling *labelling);
void tallies_free(Tallies *tallies);

/* All zeros if the context has no tally. */
Tally tallies_sum(const Tallies *tallies, uint32_t context);

/* Sets `shares`, with one for each slice that has a part in the context's sum. */
void tallies_divide(Tallies *tallies, Tally sum);

#endif
