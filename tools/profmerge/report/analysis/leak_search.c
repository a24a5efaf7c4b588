/* Sorts the lines that have live bytes into leaks and the rest. trend.c judges the timelines. */
#include "report/analysis/leak_search.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/labels.h"
#include "profile/node_cost.h"
#include "profile/query.h"
#include "profile/timeline.h"
#include "report/advice/library_call.h"
#include "report/analysis/activity.h"
#include "report/analysis/paths.h"
#include "report/analysis/totals.h"
#include "report/analysis/trend.h"

#include <math.h>

enum {
    FEWEST_ALLOCS = 4,            /* a leak allocates again and again, so at least this often */
    FEWEST_POINTS = 6,            /* a timeline with fewer points has no shape to judge */
    MANY_BLOCKS = 8,              /* this many live blocks are more than a line's one-time set-up */
    LEAST_RELEASED_BYTES = 65536, /* growth that was freed at the end is reported only from this size */
    LARGEST_KEPT_BLOCK = 65536    /* a library's own buffers are smaller */
};
static const double part_of_run_doubt = 0.7;
static const uint64_t shortest_activity_ns = 200000000, short_run_ns = 20000000;
static const uint64_t exit_ns = 1000000; /* about how long a program takes to exit after its last allocation */

/* The time at which a timeline settled, that is, came within 5% of its final value for good. The very last point is
 * skipped: it was added when the profile was read, and does not mark a change. */
static uint64_t last_movement(const Timeline *timeline) {
    if (timeline->point_count < 2)
        return 0;
    const Point *point = &timeline->points[timeline->point_count - 2];
    uint64_t last = point->value;
    while (point > timeline->points && share_of(min_u64(point[-1].value, last), max_u64(point[-1].value, last)) > 0.95)
        point--;
    return point->time_ns;
}

/* Start-up can fill most of a very short run. So such a run is judged only from its first allocation to `active_ns`. */
static Trend judge_short_run(const Process *process, const Timeline *timeline, uint64_t active_ns) {
    Timeline shifted = {xcopy(timeline->points, timeline->point_count, sizeof(Point)), timeline->point_count};
    uint64_t start_ns = process->heap.point_count ? process->heap.points[0].time_ns : 0;
    timeline_cut(&shifted, start_ns, timeline_at(timeline, start_ns));
    Trend trend = trend_of(&shifted, subtract_u64(active_ns, start_ns));
    free(shifted.points);
    return trend;
}

static Trend doubted(Trend trend) {
    trend.likelihood *= part_of_run_doubt;
    return trend;
}

static Trend judge(const Profile *profile, const Process *process, const LineHeap *heap) {
    const Timeline *timeline = &heap->timeline;
    uint64_t active_ns = max_u64(last_movement(&process->heap), last_movement(timeline));
    if (has_only_started(profile, process, active_ns))
        return (Trend){0};
    /* The growth is not sure to have lasted if the end was not seen, or if the whole run could be start-up. */
    Trend trend = trend_of(timeline, process->wall_ns);
    if (trend.likelihood >= least_likelihood)
        return process->wall_ns < START_UP_NS || may_have_lived_on(profile, process) ? doubted(trend) : trend;

    /* A leaking service stops growing when its work stops, and a very short run may be mostly start-up and exit.
     * Both are judged again by their active time alone, with less confidence. */
    if (active_ns >= shortest_activity_ns && has_gone_idle(profile, process))
        return doubted(trend_of(timeline, active_ns));
    if (process->wall_ns < short_run_ns && process->ending == END_EXIT && process->wall_ns < active_ns + exit_ns)
        return doubted(judge_short_run(process, timeline, active_ns));
    return (Trend){0};
}

/* Under --since, a short window of a long run holds too few points to show a shape. The live bytes at its start and
 * end are exact, though, so a line that held memory and gained many more blocks counts as a leak. */
static Trend judge_short_window(const Process *process, const LineHeap *heap, const Line *line) {
    uint64_t before = timeline_at(&heap->timeline, 0), growth = subtract_u64(heap->live_bytes, before);
    if (!before || !growth || heap->timeline.point_count >= FEWEST_POINTS ||
        line->values[MEASURE_LIVE_BLOCKS] < MANY_BLOCKS)
        return (Trend){0};
    return (Trend){least_likelihood, rate_of((double)growth, process->wall_ns), growth};
}

/* The bytes by which a line grew, if it grew like a leak and freed its memory only in the last 15% of a process that
 * exited. Otherwise 0. A global container that is destroyed at exit behaves so. */
static uint64_t growth_until_release(const Process *process, const Timeline *timeline) {
    Timeline before = *timeline;
    uint64_t highest = timeline_highest(timeline, 0, UINT64_MAX);
    while (before.point_count && before.points[before.point_count - 1].value < highest / 2)
        before.point_count--;
    while (before.point_count > 1 &&
           before.points[before.point_count - 1].value < before.points[before.point_count - 2].value)
        before.point_count--;
    if (process->ending != END_EXIT || before.point_count == timeline->point_count)
        return 0;
    uint64_t release_ns = timeline->points[before.point_count].time_ns;
    if (share_of(release_ns, process->wall_ns) < 0.85)
        return 0;
    Trend trend = trend_of(&before, release_ns);
    return trend.likelihood >= least_likelihood ? trend.grown_bytes : 0;
}

static void add_release(const Process *process, const LineHeap *heap, Holding *holding) {
    uint64_t growth = growth_until_release(process, &heap->timeline);
    if (growth >= LEAST_RELEASED_BYTES && growth > holding->grown_bytes)
        *holding = (Holding){.grown_bytes = growth, .process = process, .timeline = &heap->timeline};
}

static void add_process(const Profile *profile, const Process *process, const LineHeap *heap, const Line *line,
                        Holding *holding) {
    Trend trend = judge(profile, process, heap);
    if (trend.likelihood < least_likelihood && profile->is_window)
        trend = judge_short_window(process, heap, line);
    bool leaks = trend.likelihood >= least_likelihood && line->values[MEASURE_ALLOCS] >= FEWEST_ALLOCS;
    bool holds_most = !holding->timeline || heap->live_bytes > timeline_at(holding->timeline, UINT64_MAX);
    if (leaks ? holds_most || !holding->process_count : holds_most && !holding->process_count) {
        holding->process = process;
        holding->timeline = &heap->timeline;
    }
    if (!leaks)
        return;
    holding->process_count++;
    holding->rate += (trend.rate - holding->rate) / (double)holding->process_count;
    holding->likelihood = fmax(holding->likelihood, trend.likelihood);
    holding->grown_bytes = add_u64(holding->grown_bytes, trend.grown_bytes);
}

static bool is_kept_by_library(const Profile *profile, const LineNodes *lists, uint32_t row) {
    uint64_t kept = 0;
    for (uint32_t index = lists->first[row]; index != NO_INDEX; index = lists->next[index]) {
        const Node *node = &profile->nodes[index];
        if (node_value(profile, node, MEASURE_LIVE_BYTES) &&
            node_value(profile, node, MEASURE_LIVE_BYTES) / LARGEST_KEPT_BLOCK <=
                node_value(profile, node, MEASURE_LIVE_BLOCKS) &&
            call_keeps_blocks(node->library))
            kept = add_u64(kept, node_value(profile, node, MEASURE_LIVE_BYTES));
    }
    return share_of(kept, profile->lines[row].values[MEASURE_LIVE_BYTES]) > 0.9;
}

/* What one calling path to a line allocated. */
typedef struct {
    uint64_t allocs, live_bytes;
} PathCost;

/* For each node that is a line, its cost with that of its library leaves. Only paths that hold memory are filled in.
 * The caller frees them. */
static PathCost *costs_of_paths(const Profile *profile) {
    PathCost *costs = xcalloc(profile->node_count, sizeof *costs);
    for (uint32_t i = 0; i < profile->node_count; i++) {
        PathCost *cost = &costs[profile_line_node(profile, i)];
        uint64_t live_bytes = node_value(profile, &profile->nodes[i], MEASURE_LIVE_BYTES);
        if (live_bytes > 0)
            cost->live_bytes = add_u64(cost->live_bytes, live_bytes);
    }
    for (uint32_t i = 0; i < profile->node_count; i++) {
        PathCost *cost = &costs[profile_line_node(profile, i)];
        if (cost->live_bytes > 0)
            cost->allocs = add_u64(cost->allocs, node_value(profile, &profile->nodes[i], MEASURE_ALLOCS));
    }
    return costs;
}

/* Picks the calling path to show. A line such as the one in a wrapper of malloc has many callers, but only one
 * timeline. For a leak, the path to blame allocated repeatedly, and its live bytes are closest to the growth.
 * Otherwise it is the path that holds the most. */
static void blame_path(const LineNodes *lists, const PathCost *path_costs, uint32_t row, Holding *holding) {
    uint64_t wanted = holding->kind == HOLDING_LEAK ? holding->grown_bytes : holding->live_bytes;
    double best = 0;
    holding->node = NO_INDEX;
    for (uint32_t node = lists->first[row]; node != NO_INDEX; node = lists->next[node]) {
        const PathCost *cost = &path_costs[node];
        double fit = share_of(min_u64(cost->live_bytes, wanted), max_u64(cost->live_bytes, wanted));
        if (holding->kind == HOLDING_LEAK && cost->allocs >= FEWEST_ALLOCS && cost->live_bytes)
            fit += 1;
        if (fit > best) {
            best = fit;
            holding->node = node;
            holding->node_bytes = cost->live_bytes;
        }
    }
}

static HoldingKind kind_of(const Profile *profile, const LineNodes *lists, uint32_t row, const Holding *holding) {
    if (!holding->live_bytes)
        return HOLDING_RELEASED;
    if (is_kept_by_library(profile, lists, row))
        return HOLDING_LIBRARY;
    if (holding->process_count)
        return HOLDING_LEAK;
    if (profile->process_count > 0 && process_is_narrowed(profile->processes))
        return HOLDING_UNJUDGED;
    bool allocated_once = holding->live_blocks < MANY_BLOCKS * profile->process_count;
    return holding->timeline || allocated_once ? HOLDING_STEADY : HOLDING_UNJUDGED;
}

static int compare_holdings(const void *left, const void *right) {
    const Holding *a = left, *b = right;
    int order = compare_u64(min_u64(a->kind, HOLDING_STEADY), min_u64(b->kind, HOLDING_STEADY));
    if (!order && a->kind < HOLDING_STEADY)
        order = compare_u64(b->grown_bytes, a->grown_bytes);
    if (!order)
        order = compare_u64(b->live_bytes, a->live_bytes);
    return order ? order : place_compare(a->place, b->place);
}

Holdings holdings_of(const Profile *profile) {
    Holding *rows = xcalloc(profile->line_count, sizeof *rows);
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *process = &profile->processes[i];
        for (size_t j = 0; j < process->line_heap_count; j++) {
            const LineHeap *heap = &process->line_heaps[j];
            const Line *line =
                heap->place.file == NO_INDEX ? NULL : profile_line(profile, heap->place.file, heap->place.line);
            if (line && line->values[MEASURE_LIVE_BYTES])
                add_process(profile, process, heap, line, &rows[line - profile->lines]);
            else if (line)
                add_release(process, heap, &rows[line - profile->lines]);
        }
    }

    Holdings holdings = {.items = rows};
    LineNodes lists = line_nodes_of(profile);
    PathCost *path_costs = costs_of_paths(profile);
    for (uint32_t row = 0; row < profile->line_count; row++) {
        const Line *line = &profile->lines[row];
        if (!line->values[MEASURE_LIVE_BYTES] && !rows[row].grown_bytes)
            continue;
        Holding holding = rows[row];
        holding.place = (Place){line->file, line->line};
        holding.live_bytes = line->values[MEASURE_LIVE_BYTES];
        holding.live_blocks = line->values[MEASURE_LIVE_BLOCKS];
        holding.kind = kind_of(profile, &lists, row, &holding);
        blame_path(&lists, path_costs, row, &holding);
        holdings.leak_count += holding.kind == HOLDING_LEAK;
        holdings.released_count += holding.kind == HOLDING_RELEASED;
        holdings.items[holdings.count++] = holding;
    }
    free(path_costs);
    line_nodes_free(&lists);
    array_sort(holdings.items, holdings.count, sizeof(Holding), compare_holdings);
    return holdings;
}
