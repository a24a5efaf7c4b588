/* The rules for time spent blocked. A wait matters only if it holds the program up. A thread that is kept from its
 * work does so, but a worker that has nothing to do does not. The rules tell the two apart by the call that the
 * thread waits in, and by whether the main thread was waiting for it. */
#include "base/buffer.h"
#include "base/number.h"
#include "profile/node_cost.h"
#include "profile/query.h"
#include "report/advice/library_call.h"
#include "report/advice/rules.h"

#include <string.h>

static const double least_share = 0.1; /* of the wall time */
static const uint64_t shortest_wait_ns = 30000000;

typedef struct {
    Search *search;
    bool *on_main;      /* for each node: its path starts in main */
    uint64_t *parked;   /* for each function: how long it waited for a client or an event */
    uint64_t joined_ns; /* how long the main thread waited for others */
} Waits;

/* What one line waited for, summed over its paths. */
typedef struct {
    uint64_t time_ns, on_main_ns;
    const Node *longest;
} Wait;

static void survey(Waits *waits) {
    const Profile *profile = waits->search->profile;
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        if (node->parent != ROOT_NODE)
            waits->on_main[i] = waits->on_main[node->parent];
        else if (node->function != NO_INDEX)
            waits->on_main[i] = strcmp(profile->functions[node->function].name, "main") == 0;
        if (!node_value(profile, node, MEASURE_WAIT_NS))
            continue;
        CallKind kind = call_kind(node->library);
        uint32_t function = profile->nodes[profile_line_node(profile, i)].function;
        if (waits->on_main[i] && (kind == CALL_JOIN || kind == CALL_PARK))
            waits->joined_ns = add_u64(waits->joined_ns, node_value(profile, node, MEASURE_WAIT_NS));
        if (function != NO_INDEX && kind == CALL_POLL)
            waits->parked[function] = add_u64(waits->parked[function], node_value(profile, node, MEASURE_WAIT_NS));
    }
}

static void sort_waits(const Waits *waits, uint32_t row, Wait by_kind[CALL_LIMIT]) {
    const Search *search = waits->search;
    const Profile *profile = search->profile;
    for (uint32_t index = search->nodes.first[row]; index != NO_INDEX; index = search->nodes.next[index]) {
        const Node *node = &profile->nodes[index];
        CallKind kind = node_value(profile, node, MEASURE_WAIT_NS) || node_value(profile, node, MEASURE_SYSTEM_NS)
                            ? call_kind(node->library)
                            : CALL_OTHER;
        /* A contended lock is slept on, or fought for in the kernel. */
        uint64_t time_ns = add_u64(node_value(profile, node, MEASURE_WAIT_NS),
                                   kind == CALL_LOCK ? node_value(profile, node, MEASURE_SYSTEM_NS) : 0);
        if (!time_ns)
            continue;
        Wait *wait = &by_kind[kind == CALL_OTHER ? CALL_INPUT : kind];
        wait->time_ns = add_u64(wait->time_ns, time_ns);
        wait->on_main_ns = add_u64(wait->on_main_ns, waits->on_main[index] ? time_ns : 0);
        if (!wait->longest ||
            node_value(profile, node, MEASURE_WAIT_NS) > node_value(profile, wait->longest, MEASURE_WAIT_NS))
            wait->longest = node;
    }
}

static bool matters(const Search *search, uint64_t time_ns) {
    return time_ns >= shortest_wait_ns && share_of(time_ns, search->totals.wall_ns) >= least_share;
}

/* The time in which no thread can have been working. */
static uint64_t idle_ns(const Search *search) {
    return subtract_u64(search->totals.wall_ns, search->totals.cpu_ns);
}

/* How long a wait for a lock held the program up. The workers of a server may queue at a lock only to take their
 * turn in accept or poll. So the wait does not count in a function that spent over half of the run in such calls. */
static uint64_t lock_holdup(const Waits *waits, const Line *line, const Wait *wait) {
    bool takes_turns = line->function != NO_INDEX && waits->parked[line->function] > waits->search->totals.wall_ns / 2;
    return takes_turns ? 0 : wait->time_ns;
}

/* How long a wait for input held the program up. The main thread's wait counts in full. A worker may only be waiting
 * for its next job, so its wait counts only as far as the main thread waited for workers while nothing ran.
 *
 * Forked workers also have main on their stacks. They give themselves away by waiting several at a time, for more
 * than the wall time in sum. */
static uint64_t input_holdup(const Waits *waits, const Wait *wait) {
    const Search *search = waits->search;
    uint64_t main_ns = share_of(wait->on_main_ns, search->totals.wall_ns) > 1.2 ? 0 : wait->on_main_ns;
    uint64_t workers_ns = min_u64(wait->time_ns - main_ns, min_u64(waits->joined_ns, idle_ns(search)));
    return main_ns + workers_ns;
}

/* The least wall time that the run could take if this line never waited: the CPU time of all other lines, spread
 * over the cores. It is 0 if the cores are not known, or if the run used several machines. */
static uint64_t shortest_run_ns(const Search *search, const Line *line) {
    uint64_t cpu_ns = subtract_u64(search->totals.cpu_ns, line->values[MEASURE_CPU_NS]);
    bool one_machine = search->totals.cores && search->totals.cores_used <= search->totals.cores;
    return one_machine ? cpu_ns / search->totals.cores : 0;
}

static uint64_t report(const Waits *waits, const Line *line, Rule rule, const Wait *wait, uint64_t holdup_ns) {
    Search *search = waits->search;
    if (!matters(search, holdup_ns))
        return 0;
    uint64_t wall_ns = search->totals.wall_ns, count = known_count(line);
    Buffer evidence = {0};
    buffer_format(&evidence, "It was blocked for %s", format_time(wait->time_ns, false).text);
    if (wait->longest->library)
        buffer_format(&evidence, " in %s", wait->longest->library);
    if (wait->time_ns > wall_ns)
        buffer_format(&evidence, ", %.1f threads at a time on average", share_of(wait->time_ns, wall_ns));
    if (count)
        buffer_format(&evidence, "; it ran %s time%s", format_count(count, false).text, plural(count));
    buffer_add_char(&evidence, '.');

    Finding *finding = add_finding(search, rule, (Place){line->file, line->line}, buffer_take(&evidence));
    finding->node = profile_line_node(search->profile, wait->longest - search->profile->nodes);
    finding->gain_ns = min_u64(holdup_ns, subtract_u64(wall_ns, shortest_run_ns(search, line)));
    finding->gain = xformat("At most %s, %s of the wall time.", format_time(finding->gain_ns, false).text,
                            format_share(share_of(finding->gain_ns, wall_ns)).text);
    return wait->time_ns;
}

static void judge_line(const Waits *waits, uint32_t row) {
    Search *search = waits->search;
    const Line *line = &search->profile->lines[row];
    Wait by_kind[CALL_LIMIT] = {0};
    sort_waits(waits, row, by_kind);
    const Wait *lock = &by_kind[CALL_LOCK], *input = &by_kind[CALL_INPUT], *output = &by_kind[CALL_OUTPUT];

    uint64_t blocked_ns = report(waits, line, RULE_LOCK, lock, lock_holdup(waits, line, lock));
    if (input->time_ns > output->time_ns)
        blocked_ns += report(waits, line, RULE_IO, input, input_holdup(waits, input));
    else
        blocked_ns += report(waits, line, RULE_IO, output, output->time_ns);

    /* A program sleeps on purpose, so a sleep is never a finding. It is listed among the idle lines if the main
     * thread slept while nothing else ran. */
    if (matters(search, min_u64(by_kind[CALL_SLEEP].on_main_ns, idle_ns(search))))
        blocked_ns += by_kind[CALL_SLEEP].on_main_ns;
    blocked_ns = min_u64(blocked_ns, line->values[MEASURE_WAIT_NS]);
    if (blocked_ns)
        *ARRAY_PUSH(search->advice->idle, search->advice->idle_count) =
            (IdleLine){{line->file, line->line}, blocked_ns};
}

void apply_wait_rules(Search *search) {
    const Profile *profile = search->profile;
    Waits waits = {.search = search,
                   .on_main = xcalloc(profile->node_count, sizeof(bool)),
                   .parked = xcalloc(profile->function_count, sizeof(uint64_t))};
    survey(&waits);
    for (uint32_t row = 0; row < profile->line_count; row++)
        if (profile->lines[row].values[MEASURE_WAIT_NS] || profile->lines[row].values[MEASURE_SYSTEM_NS])
            judge_line(&waits, row);
    free(waits.on_main);
    free(waits.parked);
}
