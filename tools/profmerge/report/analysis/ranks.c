/* The processes of an MPI job by rank. */
#include "report/analysis/ranks.h"

#include "base/memory.h"
#include "base/number.h"
#include "report/analysis/totals.h"

#include <math.h>

static int compare_processes(const void *left, const void *right) {
    const Process *a = *(const Process *const *)left, *b = *(const Process *const *)right;
    return a->rank != b->rank ? compare_u64(a->rank, b->rank) : compare_u64(a->start_ns, b->start_ns);
}

/* A rank that waits in MPI often yields its core, and is then sampled less than its CPU time warrants. The samples
 * outside MPI are sound, so they give the rank's work, and all the rest of its CPU time counts as time in MPI. */
static uint64_t time_in_mpi(const Profile *profile, const Process *process) {
    if (!process->mpi_ns)
        return 0;
    uint64_t sampled_ns = process->sampled_ns;
    if (!sampled_ns) /* an older profile, in which all samples are about equally long */
        sampled_ns = (uint64_t)fmin(share_of(process->samples, profile->totals[MEASURE_SAMPLES]) *
                                        (double)profile->totals[MEASURE_CPU_NS],
                                    1e19);
    return subtract_u64(process_cpu_ns(process), subtract_u64(sampled_ns, process->mpi_ns));
}

static Rank rank_of(const Profile *profile, const Process *const *processes, size_t count) {
    Rank rank = {.rank = processes[0]->rank,
                 .first = processes[0],
                 .process_count = count,
                 .wall_ns = wall_time_of(processes, count)};
    for (size_t i = 0; i < count; i++) {
        const Process *process = processes[i];
        rank.cpu_ns = add_u64(rank.cpu_ns, process_cpu_ns(process));
        rank.mpi_ns = add_u64(rank.mpi_ns, time_in_mpi(profile, process));
        rank.alloc_bytes = add_u64(rank.alloc_bytes, process->alloc_bytes);
        rank.heap_peak = max_u64(rank.heap_peak, process->heap_peak);
        rank.rss_peak = max_u64(rank.rss_peak, process->rss.peak);
    }
    rank.work_ns = subtract_u64(rank.cpu_ns, rank.mpi_ns);
    return rank;
}

static void weigh(Ranks *ranks) {
    uint64_t work_ns = 0;
    for (size_t i = 0; i < ranks->count; i++) {
        work_ns = add_u64(work_ns, ranks->items[i].work_ns);
        if (!ranks->busiest || ranks->items[i].work_ns > ranks->busiest->work_ns)
            ranks->busiest = &ranks->items[i];
    }
    ranks->mean_work_ns = ranks->count ? work_ns / ranks->count : 0;
    ranks->imbalance = ranks->mean_work_ns ? share_of(ranks->busiest->work_ns, ranks->mean_work_ns) - 1 : NAN;
}

Ranks ranks_of(const Profile *profile) {
    const Process **processes = xcalloc(profile->process_count, sizeof(const Process *));
    size_t count = 0;
    for (size_t i = 0; i < profile->process_count; i++)
        if (profile->processes[i].rank >= 0)
            processes[count++] = &profile->processes[i];
    array_sort(processes, count, sizeof(const Process *), compare_processes);

    Ranks ranks = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && processes[end]->rank == processes[first]->rank)
            end++;
        *ARRAY_PUSH(ranks.items, ranks.count) = rank_of(profile, processes + first, end - first);
    }
    free(processes);
    weigh(&ranks);
    return ranks;
}
