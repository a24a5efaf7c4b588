/* Marks the times that counting has raised, and the counts of 0 that a stopped thread may have left too low. */
#include "profile/build/doubts.h"

#include "base/memory.h"
#include "profile/node_cost.h"
#include "profile/query.h"

/* For each row of Profile.lines, whether it lies in a loop that passes the test. The caller frees the result. */
static bool *rows_in_loops(const Profile *profile, bool (*test)(const Profile *, const Loop *)) {
    bool *inside = xcalloc(profile->line_count, sizeof *inside);
    for (size_t i = 0; i < profile->loop_count; i++) {
        const Loop *loop = &profile->loops[i];
        if (!test(profile, loop))
            continue;
        RowRange rows = profile_rows_between(profile, loop->file, loop->line, loop->last_line);
        for (size_t row = rows.first; row < rows.end; row++)
            inside[row] = true;
    }
    return inside;
}

static bool is_part_of_parent(const Node *node) {
    return node->library || node->inlined;
}

/* For each node, whether it is code of a slowed loop: one of the loop's own lines, or what was inlined at one. A
 * library leaf goes with its line. The caller frees the result. */
static bool *nodes_in_slowed_loops(const Profile *profile) {
    bool *rows = rows_in_loops(profile, loop_is_slowed);
    bool *inside = xcalloc(profile->node_count, sizeof *inside);
    for (uint32_t i = ROOT_NODE + 1; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        uint32_t row = profile_node_row(profile, i);
        inside[i] = (row != NO_INDEX && rows[row]) || (is_part_of_parent(node) && inside[node->parent]);
    }
    free(rows);
    return inside;
}

/* A line is marked for its own time, and for that of the code inlined at it. The time of a real call does not mark it,
 * because counting in the loop does not slow the callee. Children come after their parents, so going backwards reaches
 * each node after all that is below it. */
void profile_mark_slowed(Profile *profile) {
    bool *inside = nodes_in_slowed_loops(profile);
    bool *has_time = xcalloc(profile->node_count, sizeof *has_time);
    for (uint32_t i = (uint32_t)profile->node_count - 1; i > ROOT_NODE; i--) {
        const Node *node = &profile->nodes[i];
        if (!inside[i] || (!has_time[i] && node_value(profile, node, MEASURE_CPU_NS) == 0))
            continue;
        has_time[node->parent] |= is_part_of_parent(node);
        if (!node->library) {
            ((Line *)profile_row_for(profile, node))->slowed = true;
            profile->functions[node->function].slowed = true;
        }
    }
    /* It is not known which loop an unnumbered instruction is in, so it may be in any of its function's. */
    for (size_t i = 0; i < profile->unnumbered_row_count; i++)
        profile->unnumbered_rows[i].slowed |= profile->functions[profile->unnumbered_rows[i].function].slowed;
    free(has_time);
    free(inside);
}

/* Whether something other than a counter shows that the code ran. */
static bool was_seen(const Amounts values) {
    return values[MEASURE_SAMPLES] > 0 || values[MEASURE_TOTAL_NS] > 0;
}

static bool has_begun(const Profile *profile, const Loop *loop) {
    bool begun = loop->entries > 0 || loop->passes > 0;
    RowRange rows = profile_rows_between(profile, loop->file, loop->line, loop->last_line);
    for (size_t row = rows.first; row < rows.end && !begun; row++)
        begun = was_seen(profile->lines[row].values);
    return begun;
}

/* A function that is inlined into a loop is counted along with that loop, so it can lose its calls in the same way. */
static void mark_unsure_calls(Profile *profile) {
    for (size_t i = 0; i < profile->function_count; i++) {
        Function *function = &profile->functions[i];
        function->calls_unsure = function->has_calls && function->calls == 0 && was_seen(function->values);
    }
}

static void mark_unsure_lines(Profile *profile) {
    bool *in_begun_loop = rows_in_loops(profile, has_begun);
    for (size_t i = 0; i < profile->line_count; i++) {
        Line *line = &profile->lines[i];
        line->count_unsure = line_never_ran(line) && (was_seen(line->values) || in_begun_loop[i] ||
                                                      profile->functions[line->function].calls_unsure);
    }
    free(in_begun_loop);
}

/* A sample shows that its line began, and so did the lines through which that was inlined. */
static void count_sampled_lines(Profile *profile) {
    for (uint32_t i = ROOT_NODE + 1; i < profile->node_count; i++) {
        if (node_value(profile, &profile->nodes[i], MEASURE_SAMPLES) == 0)
            continue;
        for (uint32_t node = i; node != ROOT_NODE; node = profile->nodes[node].parent) {
            uint32_t row = profile_node_row(profile, node);
            if (row != NO_INDEX && profile->lines[row].count_unsure)
                profile->lines[row].values[MEASURE_COUNT] = 1;
            if (!is_part_of_parent(&profile->nodes[node]))
                break;
        }
    }
}

/* In a window of time or a phase, code that has a sample may well have begun before that did. So there a sample does
 * not show that a call or a count was lost. */
void profile_mark_unsure_counts(Profile *profile) {
    bool stopped = false, is_part_of_time = profile->is_window;
    for (size_t i = 0; i < profile->process_count; i++) {
        stopped |= profile->processes[i].ended_early;
        is_part_of_time |= profile->processes[i].some_phases;
    }
    if (!stopped)
        return;
    if (!is_part_of_time)
        mark_unsure_calls(profile);
    mark_unsure_lines(profile);
    if (!is_part_of_time)
        count_sampled_lines(profile);
}
