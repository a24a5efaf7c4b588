/* Judges from its shape whether a timeline of live bytes keeps growing. */
#ifndef PROFMERGE_REPORT_ANALYSIS_TREND_H
#define PROFMERGE_REPORT_ANALYSIS_TREND_H

#include "profile/model.h"

enum { START_UP_NS = 100000000 };           /* a shorter run may be nothing but start-up */
static const double least_likelihood = 0.5; /* of a timeline that counts as growing */

typedef struct {
    double likelihood; /* that it is a leak, from 0 to 1 */
    double rate;       /* bytes a second while it grew */
    uint64_t grown_bytes;
} Trend;

/* Looks at the time from 0 to `end_ns`. The other figures are 0 where the likelihood is. */
Trend trend_of(const Timeline *timeline, uint64_t end_ns);

#endif
