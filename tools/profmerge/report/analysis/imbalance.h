/* Finds threads that do the same job, but very different amounts of it. */
#ifndef PROFMERGE_REPORT_ANALYSIS_IMBALANCE_H
#define PROFMERGE_REPORT_ANALYSIS_IMBALANCE_H

#include "profile/model.h"

/* The threads of one process are *peers* if their labels are the same but for numbers, as "worker-1" and "worker-12"
 * are. This describes one set of peers, and points into the profile. */
typedef struct {
    const Process *process; /* null if there is no large imbalance */
    uint64_t threads, cpu_ns;
    const ThreadGroup *busiest, *idlest; /* the groups that have the highest most_ns and the lowest least_ns */
} Imbalance;

/* Of the large imbalances, the one with the widest gap in CPU time. */
Imbalance imbalance_of(const Profile *profile);
/* A sentence about it, or null if there is none. The caller frees it. */
char *imbalance_text(const Profile *profile, const Imbalance *imbalance);

#endif
