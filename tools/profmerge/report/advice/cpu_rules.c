/* The rules for wasted CPU time. A rule reports a line only if two things hold. The exact figures must show the
 * pattern, such as thousands of allocations. And the cost must be a fair share of the CPU time, either by the
 * samples or, in a run too short for those, by an estimate from the exact figures. */
#include "base/buffer.h"
#include "base/number.h"
#include "base/text/demangle.h"
#include "profile/node_cost.h"
#include "profile/query.h"
#include "report/advice/library_call.h"
#include "report/advice/rules.h"

#include <string.h>

enum {
    FEWEST_SAMPLES = 3,
    MANY_ALLOCS = 5000,
    MANY_PASSES = 100,
    MANY_RESIZES = 200,
    MANY_SYSTEM_CALLS = 1000,
    MANY_RESIZED_BYTES = 1 << 20,
    MANY_COPIED_BYTES = 32 << 20,
    LONG_COPYING_NS = 40000000,
    /* What these operations cost on a fast machine. They only serve to estimate whether a line matters, and are
     * never shown. */
    NS_PER_ALLOC = 15,
    NS_PER_SYSTEM_CALL = 100,
    COPIED_BYTES_PER_NS = 20,
    SHORTEST_SYSTEM_CALL_NS = 20,
    LONGEST_SMALL_CALL_NS = 10000,
};
static const double least_share = 0.03;

/* A line, and its sampled time by what it was spent in. */
typedef struct {
    const Line *line;
    uint32_t row;
    uint64_t called_ns;    /* in library code and the kernel */
    uint64_t unrelated_ns; /* of that, in functions that have nothing to do with the heap */
    uint64_t kind_ns[CALL_LIMIT];
    uint64_t kernel_ns;      /* in functions that enter the kernel */
    const char *kernel_call; /* the one of those with the most time */
} Suspect;

static bool enters_kernel(const Profile *profile, const Node *node, CallKind kind) {
    if (kind == CALL_INPUT || kind == CALL_OUTPUT || kind == CALL_POLL)
        return node_value(profile, node, MEASURE_SYSTEM_NS) > 0;
    /* A C++ library function, which has "::" in its name, seldom makes system calls: its system time is page faults. */
    return kind == CALL_OTHER && !strstr(node->library, "::") &&
           node_value(profile, node, MEASURE_SYSTEM_NS) > node_value(profile, node, MEASURE_LIBRARY_NS) / 4;
}

static Suspect examine(const Search *search, uint32_t row) {
    const Profile *profile = search->profile;
    const Line *line = &profile->lines[row];
    Suspect suspect = {.line = line,
                       .row = row,
                       .called_ns = add_u64(line->values[MEASURE_LIBRARY_NS], line->values[MEASURE_SYSTEM_NS])};
    uint64_t foremost_ns = 0;
    for (uint32_t index = search->nodes.first[row]; index != NO_INDEX; index = search->nodes.next[index]) {
        const Node *node = &profile->nodes[index];
        uint64_t cpu_ns = node_value(profile, node, MEASURE_CPU_NS);
        if (!node->library || !cpu_ns)
            continue;
        CallKind kind = call_kind(node->library);
        suspect.kind_ns[kind] = add_u64(suspect.kind_ns[kind], cpu_ns);
        if (kind == CALL_OTHER && !node_value(profile, node, MEASURE_ALLOCS))
            suspect.unrelated_ns = add_u64(suspect.unrelated_ns, node_value(profile, node, MEASURE_LIBRARY_NS));
        if (!enters_kernel(profile, node, kind))
            continue;
        suspect.kernel_ns = add_u64(suspect.kernel_ns, cpu_ns);
        if (cpu_ns > foremost_ns) {
            foremost_ns = cpu_ns;
            suspect.kernel_call = node->library;
        }
    }
    return suspect;
}

/* The CPU time that the program would have taken without lineprof's hooks. */
static uint64_t program_cpu_ns(const Search *search) {
    return subtract_u64(search->totals.cpu_ns, search->profile->overhead.cpu_ns);
}

static bool sampled_matters(const Search *search, const Suspect *suspect, uint64_t time_ns) {
    return suspect->line->values[MEASURE_SAMPLES] >= FEWEST_SAMPLES &&
           share_of(time_ns, program_cpu_ns(search)) >= least_share;
}

static bool estimate_matters(const Search *search, double estimate_ns) {
    return estimate_ns >= least_share * (double)program_cpu_ns(search);
}

static uint32_t heaviest_path(const Search *search, const Suspect *suspect, Measure column) {
    uint32_t best = NO_INDEX;
    uint64_t most = 0;
    for (uint32_t node = search->nodes.first[suspect->row]; node != NO_INDEX; node = search->nodes.next[node]) {
        uint64_t value = node_value(search->profile, &search->profile->nodes[node], column);
        if (value > most) {
            most = value;
            best = profile_line_node(search->profile, node);
        }
    }
    return best;
}

static void report(Search *search, const Suspect *suspect, Rule rule, char *evidence, uint64_t gain_ns) {
    const Profile *profile = search->profile;
    Finding *finding = add_finding(search, rule, (Place){suspect->line->file, suspect->line->line}, evidence);
    bool allocates = rule == RULE_ALLOCATION || rule == RULE_REALLOCATION;
    finding->node = heaviest_path(search, suspect, allocates ? MEASURE_ALLOCS : MEASURE_TOTAL_NS);
    finding->gain_ns = gain_ns;
    if (gain_ns)
        finding->gain = xformat("At most %s, %s of the CPU time.", format_time(gain_ns, false).text,
                                format_share(share_of(gain_ns, profile->totals[MEASURE_CPU_NS])).text);
    else
        finding->gain = xstrdup(profile->sampling ? "Too little time to be sampled." : "Not known without sampling.");
}

/* The time that a line's allocations cost. That is its own time in the allocator, and a part of the time that other
 * lines spent freeing. The part is the line's share of all allocations. */
static uint64_t allocation_ns(const Search *search, const Suspect *suspect, uint64_t free_ns) {
    double share = share_of(suspect->line->values[MEASURE_ALLOCS], search->profile->totals[MEASURE_ALLOCS]);
    uint64_t elsewhere_ns = subtract_u64(free_ns, suspect->kind_ns[CALL_FREE]);
    return add_u64(subtract_u64(suspect->called_ns, suspect->unrelated_ns),
                   (uint64_t)((long double)elsewhere_ns * share));
}

static bool grows_container(const Profile *profile, const Line *line) {
    static const char *const calls[] = {"push_back(", "emplace_back(", ".append(", "->append(", "reserve(", "resize("};
    const char *text = profile_line_text(profile, line->file, line->line);
    for (size_t i = 0; text && i < COUNT_OF(calls); i++)
        if (strstr(text, calls[i]) && line->values[MEASURE_ALLOCS] > line->values[MEASURE_REALLOCS])
            return true;
    return false;
}

/* Whether the line enlarges one buffer in small steps. The sign is its *fullness*: the mean size of its allocations
 * over the most bytes that it held at once.
 *
 * - With realloc, small steps give about 1/2, and doubling gives far less.
 *
 * - Without realloc, the old and the new block are live together, so small steps give about 1/4. A line that
 * allocates one size afresh gives 1, or 1/2 if two blocks are live at a time. */
static bool grows_by_steps(const Profile *profile, const Line *line) {
    const uint64_t *cost = line->values;
    if (cost[MEASURE_ALLOCS] < MANY_RESIZES || cost[MEASURE_ALLOC_BYTES] < MANY_RESIZED_BYTES)
        return false;
    double fullness = share_of(cost[MEASURE_ALLOC_BYTES] / cost[MEASURE_ALLOCS], cost[MEASURE_PEAK_BYTES]);
    if (cost[MEASURE_REALLOCS] >= MANY_RESIZES)
        return fullness >= 0.25;
    bool copied = line->function != NO_INDEX &&
                  profile->functions[line->function].values[MEASURE_COPY_BYTES] >= cost[MEASURE_ALLOC_BYTES] / 2;
    return fullness >= 0.2 && fullness <= 0.3 && (copied || grows_container(profile, line));
}

static bool finds_reallocation(Search *search, const Suspect *suspect, uint64_t free_ns) {
    const Line *line = suspect->line;
    const uint64_t *cost = line->values;
    double estimate_ns = (double)cost[MEASURE_ALLOCS] * NS_PER_ALLOC;
    bool matters = sampled_matters(search, suspect, suspect->called_ns) || estimate_matters(search, estimate_ns);
    bool resizes = cost[MEASURE_REALLOCS] >= MANY_RESIZES && cost[MEASURE_REALLOCS] >= cost[MEASURE_ALLOCS] / 2;
    /* A container that allocates on only some of its insertions is moving to larger blocks. */
    bool outgrows = grows_container(search->profile, line) && cost[MEASURE_ALLOCS] >= 10 &&
                    cost[MEASURE_ALLOCS] < cost[MEASURE_COUNT] && cost[MEASURE_ALLOC_BYTES] >= MANY_RESIZED_BYTES;
    /* The allocator may or may not move a block that grows. The estimate assumes that every step copies it. */
    bool steps = grows_by_steps(search->profile, line) &&
                 (matters || estimate_matters(search, (double)cost[MEASURE_ALLOC_BYTES] / COPIED_BYTES_PER_NS));
    if (!steps && !(matters && (resizes || outgrows)))
        return false;

    Buffer evidence = {0};
    buffer_format(&evidence, "%s reallocations asked for %s in all",
                  format_count(resizes ? cost[MEASURE_REALLOCS] : cost[MEASURE_ALLOCS], false).text,
                  format_bytes(resizes ? cost[MEASURE_REALLOC_BYTES] : cost[MEASURE_ALLOC_BYTES], false).text);
    if (profile_measured(search->profile, MEASURE_PEAK_BYTES))
        buffer_format(&evidence, ", to hold at most %s", format_bytes(cost[MEASURE_PEAK_BYTES], false).text);
    buffer_add_char(&evidence, '.');
    report(search, suspect, RULE_REALLOCATION, buffer_take(&evidence),
           resizes ? suspect->called_ns : allocation_ns(search, suspect, free_ns));
    return true;
}

static char *copied_bytes_evidence(uint64_t bytes, uint64_t count) {
    if (count == 0)
        return xformat("It copied %s.", format_bytes(bytes, false).text);
    return xformat("It copied %s, %s each time that it ran.", format_bytes(bytes, false).text,
                   format_bytes(bytes / count, false).text);
}

/* The time of a slowed loop is not the program's fault, so there only the time in copying functions is blamed. */
static bool finds_copying(Search *search, const Suspect *suspect) {
    const Line *line = suspect->line;
    uint64_t bytes = line->values[MEASURE_COPY_BYTES];
    uint64_t suspected_ns = line->slowed ? suspect->kind_ns[CALL_COPY] : suspect->called_ns;
    double estimate_ns = (double)bytes / COPIED_BYTES_PER_NS;
    if (estimate_ns < (double)line->values[MEASURE_ALLOCS] * NS_PER_ALLOC &&
        suspect->kind_ns[CALL_COPY] < suspect->called_ns / 2)
        return false;

    char *evidence = NULL;
    if (bytes >= MANY_COPIED_BYTES &&
        (sampled_matters(search, suspect, suspected_ns) || estimate_matters(search, estimate_ns)))
        evidence = copied_bytes_evidence(bytes, known_count(line));
    /* copy_bytes counts only the project's own calls, so copies inside a library show only in the samples. */
    else if (suspect->kind_ns[CALL_COPY] >= LONG_COPYING_NS &&
             sampled_matters(search, suspect, suspect->kind_ns[CALL_COPY] / 3))
        evidence = xformat("The library code that it called spent %s copying memory.",
                           format_time(suspect->kind_ns[CALL_COPY], false).text);
    if (evidence)
        report(search, suspect, RULE_COPYING, evidence, line->slowed ? suspected_ns : line->values[MEASURE_CPU_NS]);
    return evidence != NULL;
}

static void check_allocation(Search *search, const Suspect *suspect, uint64_t free_ns) {
    const uint64_t *cost = suspect->line->values;
    uint64_t allocator_ns = add_u64(suspect->kind_ns[CALL_ALLOCATE], suspect->kind_ns[CALL_FREE]);
    bool in_loop = cost[MEASURE_COUNT] >= MANY_PASSES || !profile_measured(search->profile, MEASURE_COUNT);
    bool sampled = cost[MEASURE_ALLOCS] >= MANY_ALLOCS / 5 && in_loop && sampled_matters(search, suspect, allocator_ns);
    if (!sampled &&
        (cost[MEASURE_ALLOCS] < MANY_ALLOCS || !estimate_matters(search, (double)cost[MEASURE_ALLOCS] * NS_PER_ALLOC)))
        return;
    uint64_t freed = subtract_u64(cost[MEASURE_ALLOCS], cost[MEASURE_LIVE_BLOCKS]);
    char *evidence = xformat("%s allocations of %s on average, %s of all; %s of them were freed again.",
                             format_count(cost[MEASURE_ALLOCS], false).text,
                             format_bytes(cost[MEASURE_ALLOC_BYTES] / cost[MEASURE_ALLOCS], false).text,
                             format_share(share_of(cost[MEASURE_ALLOCS], search->profile->totals[MEASURE_ALLOCS])).text,
                             format_share(share_of(freed, cost[MEASURE_ALLOCS])).text);
    report(search, suspect, RULE_ALLOCATION, evidence, allocation_ns(search, suspect, free_ns));
}

/* Buffered output such as fprintf also enters the kernel, but spends most of its time outside it. So very short
 * calls count only if most of the line's library time is in functions that enter the kernel. */
static bool finds_system_calls(Search *search, const Suspect *suspect) {
    uint64_t count = suspect->line->values[MEASURE_COUNT];
    if (count < MANY_SYSTEM_CALLS || !sampled_matters(search, suspect, suspect->kernel_ns))
        return false;
    uint64_t each_ns = suspect->kernel_ns / count;
    if (each_ns < SHORTEST_SYSTEM_CALL_NS || each_ns > LONGEST_SMALL_CALL_NS ||
        (each_ns < LONGEST_SMALL_CALL_NS / 50 && share_of(suspect->kernel_ns, suspect->called_ns) < 0.7))
        return false;
    uint64_t system_ns = min_u64(suspect->line->values[MEASURE_SYSTEM_NS], suspect->kernel_ns);
    char *evidence = xformat("It ran %s times and spent %s each time in %s, %s of that in the kernel.",
                             format_count(count, false).text, format_time(each_ns, false).text, suspect->kernel_call,
                             format_share(share_of(system_ns, suspect->kernel_ns)).text);
    report(search, suspect, RULE_SYSTEM_CALLS, evidence, suspect->called_ns);
    return true;
}

/* The name of a call such as read or write that the line's text makes every time that the line runs, or null. */
static const char *plain_transfer(const Profile *profile, const Line *line) {
    static const char *const calls[] = {"read", "write", "pread", "pwrite", "send", "recv"};
    const char *text = profile_line_text(profile, line->file, line->line);
    for (size_t i = 0; text && i < COUNT_OF(calls); i++) {
        const char *call = strstr(text, calls[i]);
        bool is_whole_name = call && call > text && strchr(" \t(=!", call[-1]) && call[strlen(calls[i])] == '(';
        /* If one of these characters comes before the call, it may be conditional, or in a string or a comment. */
        if (is_whole_name && strcspn(text, ")?&|\"/") > (size_t)(call - text))
            return calls[i];
    }
    return NULL;
}

static bool project_defines(const Profile *profile, const char *call) {
    for (size_t i = 0; i < profile->function_count; i++)
        if (name_matches(call, profile->functions[i].name))
            return true;
    return false;
}

/* With too few samples, the count and the text still show plain reads and writes. */
static bool finds_unsampled_system_calls(Search *search, const Suspect *suspect) {
    uint64_t count = suspect->line->values[MEASURE_COUNT];
    if (count < 10 * MANY_SYSTEM_CALLS || suspect->line->values[MEASURE_SAMPLES] >= FEWEST_SAMPLES ||
        search->totals.system_ns / count > LONGEST_SMALL_CALL_NS ||
        !estimate_matters(search, (double)count * NS_PER_SYSTEM_CALL))
        return false;
    const char *call = plain_transfer(search->profile, suspect->line);
    if (!call || project_defines(search->profile, call))
        return false;
    report(search, suspect, RULE_SYSTEM_CALLS, xformat("It called %s %s times.", call, format_count(count, false).text),
           suspect->called_ns);
    return true;
}

static uint64_t time_spent_freeing(const Profile *profile) {
    uint64_t time_ns = 0;
    for (size_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        if (node_value(profile, node, MEASURE_SAMPLES) && call_kind(node->library) == CALL_FREE)
            time_ns = add_u64(time_ns, node_value(profile, node, MEASURE_CPU_NS));
    }
    return time_ns;
}

/* A line gets the first finding that fits, so that its time is promised only once. */
void apply_cpu_rules(Search *search) {
    uint64_t free_ns = time_spent_freeing(search->profile);
    for (uint32_t row = 0; row < search->profile->line_count; row++) {
        Suspect suspect = examine(search, row);
        if (!finds_reallocation(search, &suspect, free_ns) && !finds_copying(search, &suspect) &&
            !finds_system_calls(search, &suspect) && !finds_unsampled_system_calls(search, &suspect))
            check_allocation(search, &suspect, free_ns);
    }
}
