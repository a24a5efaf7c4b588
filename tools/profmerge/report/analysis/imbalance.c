/* Compares the CPU times of peers. docs/threads-and-phases.md states the rule for users. */
#include "report/analysis/imbalance.h"

#include "base/map.h"
#include "base/text/text.h"

#include <ctype.h>
#include <inttypes.h>

enum { LEAST_RATIO = 4, WIDEST_LABEL = 40 };
static const uint64_t least_busy_ns = 50000000;
static const double least_share = 0.1; /* of the CPU time of the process's threads */

static size_t peers_index(Map *by_stem, const char *label) {
    Buffer stem = {0};
    for (; *label; label++)
        if (!isdigit((unsigned char)*label))
            buffer_add_char(&stem, *label);
    size_t index = map_number(by_stem, buffer_text(&stem), stem.size + 1);
    buffer_free(&stem);
    return index;
}

static void add_group(Imbalance *peers, const ThreadGroup *group) {
    peers->threads = add_u64(peers->threads, group->threads);
    peers->cpu_ns = add_u64(peers->cpu_ns, group->cpu_ns);
    if (!peers->busiest || group->most_ns > peers->busiest->most_ns)
        peers->busiest = group;
    if (!peers->idlest || group->least_ns < peers->idlest->least_ns)
        peers->idlest = group;
}

static bool is_large(const Imbalance *peers, uint64_t process_ns) {
    return peers->threads > 1 && peers->busiest->most_ns >= least_busy_ns &&
           peers->busiest->most_ns / LEAST_RATIO >= peers->idlest->least_ns &&
           share_of(peers->cpu_ns, process_ns) >= least_share;
}

static uint64_t gap_ns(const Imbalance *peers) {
    return peers->process ? subtract_u64(peers->busiest->most_ns, peers->idlest->least_ns) : 0;
}

static void search_process(const Process *process, Imbalance *worst) {
    Imbalance *sets = NULL;
    size_t count = 0;
    Map by_stem = {0};
    uint64_t process_ns = 0;
    for (size_t i = 0; i < process->thread_group_count; i++) {
        const ThreadGroup *group = &process->thread_groups[i];
        if (!group->timed)
            continue;
        size_t index = peers_index(&by_stem, group->label);
        while (index >= count)
            ARRAY_PUSH(sets, count)->process = process;
        add_group(&sets[index], group);
        process_ns = add_u64(process_ns, group->cpu_ns);
    }
    for (size_t i = 0; i < count; i++)
        if (is_large(&sets[i], process_ns) && gap_ns(&sets[i]) > gap_ns(worst))
            *worst = sets[i];
    map_free(&by_stem);
    free(sets);
}

Imbalance imbalance_of(const Profile *profile) {
    Imbalance worst = {0};
    for (size_t i = 0; i < profile->process_count; i++)
        search_process(&profile->processes[i], &worst);
    return worst;
}

char *imbalance_text(const Profile *profile, const Imbalance *imbalance) {
    if (!imbalance->process)
        return NULL;
    char *busiest = text_shorten(imbalance->busiest->label, WIDEST_LABEL);
    char *idlest = text_shorten(imbalance->idlest->label, WIDEST_LABEL);
    Figure most = format_time(imbalance->busiest->most_ns, false);
    Figure least = format_time(imbalance->idlest->least_ns, false);
    Buffer text = {0};
    buffer_add_text(&text, "Imbalance");
    if (profile->process_count > 1)
        buffer_format(&text, " in process %" PRIu32, imbalance->process->pid);
    if (imbalance->busiest == imbalance->idlest)
        buffer_format(&text, ": one '%s' thread took %s of CPU time, and another only %s.", busiest, most.text,
                      least.text);
    else
        buffer_format(&text, ": thread '%s' took %s of CPU time, and '%s' only %s.", busiest, most.text, idlest,
                      least.text);
    free(busiest);
    free(idlest);
    return buffer_take(&text);
}
