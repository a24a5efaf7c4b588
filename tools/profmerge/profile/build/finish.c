/* Works out a profile's derived parts: the rows of lines, the figures of functions, and the totals. */
#include "base/memory.h"
#include "base/number.h"
#include "profile/build/builder.h"
#include "profile/build/sort.h"
#include "profile/build/timeline_budget.h"
#include "profile/columns.h"
#include "profile/query.h"

#include <string.h>

static void total_nodes(Profile *profile) {
    for (size_t i = 0; i < profile->node_count; i++)
        profile->nodes[i].total = profile->nodes[i].self;
    for (size_t i = profile->node_count - 1; i > ROOT_NODE; i--)
        cost_add(&profile->nodes[profile->nodes[i].parent].total, &profile->nodes[i].total);
}

static int compare_places(const void *left, const void *right) {
    return place_compare(*(const Place *)left, *(const Place *)right);
}

static bool has_figure(const LineFact *fact) {
    return fact->copy_bytes > 0 || fact->peak_bytes > 0;
}

/* The lines that have a count or any other figure, sorted, with repeats. */
static Place *places_with_figures(const Profile *profile, size_t *count) {
    Place *places = xcalloc(profile->piece_count + profile->fact_count + profile->node_count, sizeof *places);
    for (size_t i = 0; i < profile->piece_count; i++)
        places[(*count)++] = (Place){profile->pieces[i].file, profile->pieces[i].line};
    for (size_t i = 0; i < profile->fact_count; i++)
        if (has_figure(&profile->facts[i]))
            places[(*count)++] = (Place){profile->facts[i].file, profile->facts[i].line};
    for (size_t i = 0; i < profile->node_count; i++)
        if (profile->nodes[i].file != NO_INDEX && !cost_is_zero(&profile->nodes[i].total))
            places[(*count)++] = (Place){profile->nodes[i].file, profile->nodes[i].line};
    array_sort(places, *count, sizeof *places, compare_places);
    return places;
}

static void make_rows(Profile *profile) {
    size_t count = 0;
    Place *places = places_with_figures(profile, &count);
    profile->line_count = 0;
    for (size_t i = 0; i < profile->file_count; i++)
        profile->files[i].row_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_places(&places[i - 1], &places[i]) == 0)
            continue;
        *ARRAY_PUSH(profile->lines, profile->line_count) =
            (Line){.file = places[i].file, .line = places[i].line, .function = NO_INDEX};
        profile->files[places[i].file].row_count++;
    }
    for (uint32_t i = 0, row = 0; i < profile->file_count; row += profile->files[i++].row_count)
        profile->files[i].first_row = row;
    free(places);
}

static Line *row_at(Profile *profile, uint32_t file, uint32_t line) {
    return (Line *)profile_line(profile, file, line);
}

static void add_to(uint64_t *sum, uint64_t value) {
    *sum = add_u64(*sum, value);
}

/* A line's count goes to one function, so that functions' counts sum to the total too. */
static void count_rows(Profile *profile) {
    for (size_t i = 0; i < profile->piece_count; i++) {
        const Piece *piece = &profile->pieces[i];
        Line *row = row_at(profile, piece->file, piece->line);
        if (!row->has_count || piece->count > row->values[COLUMN_COUNT]) {
            row->has_count = true;
            row->values[COLUMN_COUNT] = piece->count;
            row->function = piece->function;
        }
    }
    for (size_t i = 0; i < profile->line_count; i++) {
        const Line *row = &profile->lines[i];
        add_to(&profile->totals[COLUMN_COUNT], row->values[COLUMN_COUNT]);
        if (row->function != NO_INDEX)
            add_to(&profile->functions[row->function].values[COLUMN_COUNT], row->values[COLUMN_COUNT]);
    }
}

static void add_fact(uint64_t values[COLUMN_LIMIT], const LineFact *fact) {
    add_to(&values[COLUMN_COPY_BYTES], fact->copy_bytes);
    values[COLUMN_PEAK_BYTES] = max_u64(values[COLUMN_PEAK_BYTES], fact->peak_bytes);
}

static void add_facts(Profile *profile) {
    for (size_t i = 0; i < profile->fact_count; i++) {
        const LineFact *fact = &profile->facts[i];
        if (!has_figure(fact))
            continue;
        Line *row = row_at(profile, fact->file, fact->line);
        add_fact(row->values, fact);
        add_fact(profile->totals, fact);
        if (fact->function != NO_INDEX)
            add_fact(profile->functions[fact->function].values, fact);
        if (row->function == NO_INDEX)
            row->function = fact->function;
    }
}

static void add_self(uint64_t values[COLUMN_LIMIT], const Cost *cost) {
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        if (column_adds_up(column))
            add_to(&values[column], cost_value(cost, column));
}

static void add_total(uint64_t values[COLUMN_LIMIT], const Cost *cost) {
    add_to(&values[COLUMN_TOTAL_NS], cost_value(cost, COLUMN_TOTAL_NS));
    add_to(&values[COLUMN_TOTAL_ALLOC_BYTES], cost->alloc_bytes);
}

static void add_self_costs(Profile *profile) {
    for (size_t i = 0; i < profile->node_count; i++) {
        const Cost *cost = &profile->nodes[i].self;
        const Node *node = &profile->nodes[profile->nodes[i].library ? profile->nodes[i].parent : i];
        if (cost_is_zero(cost))
            continue;
        Line *row = row_at(profile, node->file, node->line);
        cost_add(row ? &row->self : &profile->outside, cost);
        if (row)
            add_self(row->values, cost);
        if (node->function != NO_INDEX) {
            add_self(profile->functions[node->function].values, cost);
            add_to(&profile->functions[node->function].samples, cost->samples);
        }
    }
}

/* For each node, the index after its last descendant. The caller frees them. */
static uint32_t *subtree_ends(const Profile *profile) {
    uint32_t *ends = xcalloc(profile->node_count, sizeof *ends);
    for (uint32_t i = (uint32_t)profile->node_count - 1; i > ROOT_NODE; i--) {
        uint32_t parent = profile->nodes[i].parent;
        ends[i] = ends[i] ? ends[i] : i + 1;
        ends[parent] = ends[parent] ? ends[parent] : ends[i];
    }
    return ends;
}

/* Recursion counts once: a line or function skips nodes below one that it has already counted. */
static void add_total_costs(Profile *profile) {
    uint32_t *ends = subtree_ends(profile);
    uint32_t *row_counted_to = xcalloc(profile->line_count, sizeof *row_counted_to);
    uint32_t *function_counted_to = xcalloc(profile->function_count, sizeof *function_counted_to);
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        Line *row = row_at(profile, node->file, node->line);
        if (row && row->function == NO_INDEX)
            row->function = node->function;
        if (row && i >= row_counted_to[row - profile->lines]) {
            row_counted_to[row - profile->lines] = ends[i];
            add_total(row->values, &node->total);
            add_to(&row->total_samples, node->total.samples);
            add_to(&row->total_cpu_ns, cost_cpu_ns(&node->total));
        }
        if (node->function != NO_INDEX && i >= function_counted_to[node->function]) {
            function_counted_to[node->function] = ends[i];
            add_total(profile->functions[node->function].values, &node->total);
        }
    }
    free(ends);
    free(row_counted_to);
    free(function_counted_to);
}

static void total_profile(Profile *profile) {
    const Cost *all = &profile->nodes[ROOT_NODE].total;
    add_self(profile->totals, all);
    add_total(profile->totals, all);
    profile->samples = all->samples;
    profile->totals[COLUMN_PEAK_BYTES] = 0;
    for (size_t i = 0; i < profile->process_count; i++)
        profile->totals[COLUMN_PEAK_BYTES] =
            max_u64(profile->totals[COLUMN_PEAK_BYTES], profile->processes[i].heap_peak);
    profile->measured &= ~(COLUMN_BIT(COLUMN_TOTAL_NS) | (profile->samples ? 0 : CPU_COLUMNS));
    if (profile->measured & (CPU_COLUMNS | COLUMN_BIT(COLUMN_WAIT_NS)))
        profile->measured |= COLUMN_BIT(COLUMN_TOTAL_NS);
}

static void clear_figures(Profile *profile) {
    memset(profile->totals, 0, sizeof profile->totals);
    profile->outside = (Cost){0};
    for (size_t i = 0; i < profile->function_count; i++) {
        memset(profile->functions[i].values, 0, sizeof profile->functions[i].values);
        profile->functions[i].samples = 0;
    }
}

void profile_finish(Profile *profile) {
    profile_trim_timelines(profile);
    profile_sort(profile);
    clear_figures(profile);
    total_nodes(profile);
    make_rows(profile);
    count_rows(profile);
    add_facts(profile);
    add_self_costs(profile);
    add_total_costs(profile);
    total_profile(profile);
}
