/* Keeps who held the highest peak of the heap. */
#include "profile/import/highest_peak.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/heap_peak.h"
#include "profile/build/portions.h"
#include "profile/node_cost.h"

void highest_peak_offer(HighestPeak *highest, const Process *process, bool is_known, Holding *holdings, size_t count) {
    if (!peak_is_higher(process, &highest->process)) {
        free(holdings);
        return;
    }
    highest_peak_free(highest);
    Process kept = {.id = xstrdup(process->id), .heap_measured = true, .heap_peak = process->heap_peak};
    *highest = (HighestPeak){kept, is_known, holdings, count};
}

void highest_peak_finish(const HighestPeak *highest, Profile *profile) {
    if (!highest->process.id || peak_is_higher(profile_peak_process(profile), &highest->process))
        return;
    profile_forget_peak(profile);
    if (!highest->is_known)
        return;
    profile->measured |= MEASURE_BIT(MEASURE_AT_PEAK_BYTES);
    for (size_t i = 0; i < highest->holding_count; i++) {
        Holding holding = highest->holdings[i];
        Node *node = &profile->nodes[holding.node];
        uint64_t bytes = add_u64(node_value(profile, node, MEASURE_AT_PEAK_BYTES), holding.bytes);
        node_set_value(profile, node, MEASURE_AT_PEAK_BYTES, bytes);
        portions_add(profile,
                     (Portion){TABLE_NODES, MEASURE_AT_PEAK_BYTES, holding.node, holding.slice, holding.bytes});
    }
}

void highest_peak_free(HighestPeak *highest) {
    free(highest->process.id);
    free(highest->holdings);
}
