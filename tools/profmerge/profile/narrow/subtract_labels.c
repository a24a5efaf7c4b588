/* The part of --since that concerns threads and phases. */
#include "profile/narrow/subtract_labels.h"

#include "base/memory.h"
#include "profile/build/portions.h"

void subtract_portions(Profile *profile, const Profile *snapshot, const Renumbering *to) {
    for (size_t i = 0; i < snapshot->portion_count && profile->portion_count > 0; i++) {
        Portion then = snapshot->portions[i];
        if (portion_is_of_path(&then, MEASURE_AT_PEAK_BYTES) || !renumber_portion(to, &then))
            continue;
        Portion *now = bsearch(&then, profile->portions, profile->portion_count, sizeof then, portion_compare);
        if (now)
            now->value = subtract_u64(now->value, then.value);
    }
}

static void subtract_phases(Process *process, const Process *then) {
    for (const Phase *earlier = then->phases; earlier && earlier < then->phases + then->phase_count; earlier++) {
        Phase *phase = array_find_named(process->phases, process->phase_count, sizeof *phase, earlier->name);
        if (!phase)
            continue;
        phase->starts = subtract_u64(phase->starts, earlier->starts);
        phase->wall_ns = subtract_u64(phase->wall_ns, earlier->wall_ns);
        phase->work = subtract_u64(phase->work, earlier->work);
    }
    Phase *outside = array_find_named(process->phases, process->phase_count, sizeof *outside, "");
    if (outside && then->phase_count == 0)
        outside->wall_ns = subtract_u64(outside->wall_ns, then->wall_ns);
}

/* It is not known which of a label's threads ran in the window, nor for how long each did. */
void subtract_labels(Process *process, const Process *then) {
    subtract_phases(process, then);
    for (size_t i = 0; i < then->thread_group_count; i++) {
        const ThreadGroup *earlier = &then->thread_groups[i];
        ThreadGroup *group =
            array_find_named(process->thread_groups, process->thread_group_count, sizeof *group, earlier->label);
        process->sliced &= group && group->threads >= earlier->threads;
        if (group)
            *group = (ThreadGroup){.label = group->label};
    }
}
