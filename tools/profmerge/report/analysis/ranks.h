/* The processes of an MPI job by rank, and how unevenly they share the work. */
#ifndef PROFMERGE_REPORT_ANALYSIS_RANKS_H
#define PROFMERGE_REPORT_ANALYSIS_RANKS_H

#include "profile/model.h"

/* All the processes that have one rank number. Those include the children of the rank's process, and the processes
 * with that number in other jobs of the profile. */
typedef struct {
    int32_t rank;
    const Process *first; /* the earliest */
    size_t process_count;
    uint64_t wall_ns, cpu_ns, mpi_ns;
    uint64_t work_ns; /* CPU time outside MPI calls. Time inside them is mostly busy waiting */
    uint64_t alloc_bytes, heap_peak, rss_peak;
} Rank;

typedef struct {
    Rank *items; /* in order */
    size_t count;
    const Rank *busiest; /* null without ranks */
    uint64_t mean_work_ns;
    double imbalance; /* the busiest rank's work over the mean, less 1; NAN without any work */
} Ranks;

/* The caller frees `items`. */
Ranks ranks_of(const Profile *profile);

#endif
