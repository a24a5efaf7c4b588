/* Gathers the findings of every rule and ranks them. */
#include "report/advice/advice.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text/figure.h"
#include "profile/query.h"
#include "report/advice/rules.h"
#include "report/analysis/leak_search.h"

#include <string.h>

const RuleText rule_texts[RULE_LIMIT] = {
    [RULE_ALLOCATION] = {"allocation_in_loop", "Allocation in a hot loop",
                         "Allocate once outside the loop and reuse the block, or take blocks from a pool."},
    [RULE_REALLOCATION] = {"repeated_reallocation", "Growth by repeated reallocation",
                           "Reserve the final size first, or double the capacity when it runs out."},
    [RULE_COPYING] = {"heavy_copying", "Heavy copying",
                      "Pass a pointer or a view, move or swap, or copy only what changed."},
    [RULE_SYSTEM_CALLS] = {"small_system_calls", "Many small system calls",
                           "Buffer the data or batch the work, so that each call does more."},
    [RULE_LOCK_HOLDER] = {"lock_holder", "Holding a mutex that others wait for",
                          "Do this work before taking the mutex or after releasing it, or split the mutex."},
    [RULE_LOCK] = {"lock_wait", "Waiting on a lock",
                   "Do less while holding the lock, or give each thread data of its own."},
    [RULE_IO] = {"io_wait", "Waiting on I/O", "Overlap the wait with other work, or make fewer and larger requests."},
    [RULE_LEAK] = {"leak", "Memory leak",
                   "Free each block when it is done with, or bound the container that holds them."},
};

Finding *add_finding(Search *search, Rule rule, Place place, char *evidence) {
    Finding *finding = ARRAY_PUSH(search->advice->findings, search->advice->finding_count);
    *finding = (Finding){.rule = rule, .place = place, .node = NO_INDEX, .evidence = evidence};
    return finding;
}

static void apply_leak_rule(Search *search) {
    Holdings holdings = holdings_of(search->profile);
    for (size_t i = 0; i < holdings.leak_count; i++) {
        const Holding *leak = &holdings.items[i];
        char *evidence =
            xformat("Its live bytes keep growing by %s/s, and it has gathered %s in %s block%s (likelihood %.0f%%).",
                    format_bytes((uint64_t)leak->rate, false).text, format_bytes(leak->live_bytes, false).text,
                    format_count(leak->live_blocks, false).text, plural(leak->live_blocks), 100 * leak->likelihood);
        Finding *finding = add_finding(search, RULE_LEAK, leak->place, evidence);
        finding->node = leak->node;
        finding->gain_bytes = leak->live_bytes;
        finding->gain = xformat("At most %s so far.", format_bytes(leak->live_bytes, false).text);
    }
    free(holdings.items);
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = compare_u64(a->rule == RULE_LEAK, b->rule == RULE_LEAK);
    if (!order)
        order = compare_u64(b->gain_ns, a->gain_ns);
    if (!order)
        order = compare_u64(b->gain_bytes, a->gain_bytes);
    if (!order)
        order = compare_u64(b->rule == RULE_LOCK_HOLDER, a->rule == RULE_LOCK_HOLDER);
    if (!order)
        order = place_compare(a->place, b->place);
    return order ? order : compare_u64(a->rule, b->rule);
}

static int compare_idle_lines(const void *left, const void *right) {
    const IdleLine *a = left, *b = right;
    int order = compare_u64(b->wait_ns, a->wait_ns);
    return order ? order : place_compare(a->place, b->place);
}

static void free_finding(Finding *finding) {
    free(finding->evidence);
    free(finding->gain);
}

/* Cuts the sorted findings to `limit`. Leaks sort last, because fixing one gains no time. So that they are not
 * always cut, up to a third of the places are kept for them. */
static void keep_best(Advice *advice, size_t limit) {
    size_t leaks = 0;
    for (size_t i = 0; i < advice->finding_count; i++)
        leaks += advice->findings[i].rule == RULE_LEAK;
    size_t room_for_others = limit - min_u64(leaks, limit / 3), count = 0;
    for (size_t i = 0; i < advice->finding_count; i++) {
        if (count < (advice->findings[i].rule == RULE_LEAK ? limit : room_for_others))
            advice->findings[count++] = advice->findings[i];
        else
            free_finding(&advice->findings[i]);
    }
    advice->omitted = advice->finding_count - count;
    advice->finding_count = count;
}

Advice advice_of(const Profile *profile, size_t limit) {
    Advice advice = {0};
    Search search = {profile, totals_of(profile), line_nodes_of(profile), &advice};
    apply_cpu_rules(&search);
    if (search.totals.wall_ns > 0)
        apply_wait_rules(&search);
    apply_leak_rule(&search);
    line_nodes_free(&search.nodes);
    array_sort(advice.findings, advice.finding_count, sizeof(Finding), compare_findings);
    array_sort(advice.idle, advice.idle_count, sizeof(IdleLine), compare_idle_lines);
    keep_best(&advice, limit);
    return advice;
}

const char *advice_lost_by_narrowing(const Profile *profile) {
    Totals totals = totals_of(profile);
    if (!totals.is_narrowed)
        return NULL;
    if (totals.wall_ns == 0 && profile_measured(profile, MEASURE_WAIT_NS))
        return "not checked under --thread or --phase: leaks, which need timelines, and waits, which need the wall "
               "time; 'profmerge top --sort wait_ns' lists the waits";
    return "not checked under --thread or --phase: leaks, which need timelines";
}

void advice_free(Advice *advice) {
    for (size_t i = 0; i < advice->finding_count; i++)
        free_finding(&advice->findings[i]);
    free(advice->findings);
    free(advice->idle);
    *advice = (Advice){0};
}
