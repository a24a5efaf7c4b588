/* What each line was called from and what it called, with the cost that passed between the two. */
#ifndef PROFMERGE_REPORT_ANALYSIS_NEIGHBOURS_H
#define PROFMERGE_REPORT_ANALYSIS_NEIGHBOURS_H

#include "profile/model.h"

/* One line's calls of one thing, summed over all calling paths. Recursion counts once. */
typedef struct {
    uint32_t node; /* the first node that was called so. Its parent is the line that called */
    Amounts values;
} Link;

/* What tells the links from one line apart: the line that was reached, or the function, of the project or a library. */
typedef enum { LINK_TO_LINE, LINK_TO_FUNCTION } LinkTarget;

/* The links that carried any cost. Only the wanted measures are filled in. The caller frees them. */
Link *links_of(const Profile *profile, LinkTarget target, MeasureSet wanted, size_t *count);

#endif
