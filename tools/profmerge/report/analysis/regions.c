/* Sums lines into regions. Each region is a set of rows of Profile.lines. */
#include "report/analysis/regions.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/fold.h"
#include "profile/query.h"

#include <string.h>

/* The regions that one row belongs to. */
typedef struct {
    uint32_t *regions;
    size_t count;
} Members;

const char *grouping_name(Grouping grouping) {
    static const char *const names[] = {
        [BY_LINE] = "line", [BY_LOOP] = "loop", [BY_FUNCTION] = "function", [BY_FILE] = "file"};
    return names[grouping];
}

MeasureSet region_measures(Grouping grouping) {
    MeasureSet foreign = (grouping == BY_LOOP ? 0 : measures_owned_by(OWNER_LOOP)) |
                         (grouping == BY_FUNCTION ? 0 : measures_owned_by(OWNER_FUNCTION));
    return (all_columns() | measures_in_role(ROLE_RANKING)) & ~foreign;
}

static Region line_region(const Profile *profile, const Line *line) {
    Region region = {
        line->file, line->line, line->line, line->function, .count_unsure = line->count_unsure, .slowed = line->slowed};
    FOR_EACH_MEASURE (column, MEASURE_BIT(MEASURE_COUNT) | MEASURE_BIT(MEASURE_INSTRUCTIONS))
        region.unknown |= profile_line_has(profile, line, column) ? 0 : MEASURE_BIT(column);
    memcpy(region.values, line->values, sizeof line->values);
    return region;
}

static Region function_region(const Function *function, uint32_t index) {
    Region region = {function->file, function->line, function->last_line, index, .slowed = function->slowed};
    region.unknown = function_lacks(function) | (function->has_calls ? 0 : MEASURE_BIT(MEASURE_CALLS));
    memcpy(region.values, function->values, sizeof function->values);
    region.values[MEASURE_CALLS] = function->calls;
    return region;
}

/* A loop's region, like a file's, starts without the figures of its lines: add_lines adds them. */
static Region loop_region(const Profile *profile, const Loop *loop) {
    return (Region){loop->file,
                    loop->line,
                    max_u64(loop->line, loop->last_line),
                    loop->function,
                    .unknown = function_lacks(&profile->functions[loop->function]),
                    .slowed = loop_is_slowed(profile, loop),
                    .values = {[MEASURE_ENTRIES] = loop->entries, [MEASURE_PASSES] = loop->passes}};
}

static Region start_region(const Profile *profile, Grouping grouping, uint32_t index) {
    if (grouping == BY_LINE)
        return line_region(profile, &profile->lines[index]);
    if (grouping == BY_FUNCTION)
        return function_region(&profile->functions[index], index);
    if (grouping == BY_LOOP)
        return loop_region(profile, &profile->loops[index]);
    return (Region){.file = index, .line = 1, .last_line = profile->files[index].line_count, .function = NO_INDEX};
}

/* With `whole_file`, last_line is ignored, because a #line directive can put rows past the end of a file's text. */
static RowRange rows_of(const Profile *profile, const Region *region, bool whole_file) {
    return profile_rows_between(profile, region->file, region->line, whole_file ? UINT32_MAX : region->last_line);
}

/* Adds to each region the figures of the lines that it spans. */
static void add_lines(const Profile *profile, Regions regions, bool whole_files) {
    Members *members = xcalloc(profile->line_count, sizeof *members);
    Fold fold = fold_new(profile, measures_with_callees());
    for (uint32_t i = 0; i < regions.count; i++) {
        Region *region = &regions.items[i];
        RowRange rows = rows_of(profile, region, whole_files);
        bool has_count = false;
        for (size_t row = rows.first; row < rows.end; row++) {
            amounts_merge(region->values, profile->lines[row].values, ~fold.wanted & ~region->unknown);
            has_count |= profile->lines[row].has_count;
            region->slowed |= whole_files && profile->lines[row].slowed;
            *ARRAY_PUSH(members[row].regions, members[row].count) = i;
        }
        region->unknown |= has_count ? 0 : MEASURE_BIT(MEASURE_COUNT);
    }
    for (size_t i = 0; whole_files && i < profile->unnumbered_row_count; i++) {
        const Line *row = &profile->unnumbered_rows[i];
        amounts_merge(regions.items[row->file].values, row->values, ~fold.wanted);
    }
    for (uint32_t node = 0; node < profile->node_count; node++) {
        uint32_t file = profile->nodes[node].file;
        if (whole_files && node_is_unnumbered(&profile->nodes[node]))
            fold_add(&fold, node, file, regions.items[file].values);
        uint32_t row = profile_node_row(profile, node);
        for (size_t i = 0; row != NO_INDEX && i < members[row].count; i++)
            fold_add(&fold, node, members[row].regions[i], regions.items[members[row].regions[i]].values);
    }
    fold_free(&fold);
    for (size_t row = 0; row < profile->line_count; row++)
        free(members[row].regions);
    free(members);
}

Regions regions_of(const Profile *profile, Grouping grouping) {
    const size_t counts[] = {[BY_LINE] = profile->line_count,
                             [BY_LOOP] = profile->loop_count,
                             [BY_FUNCTION] = profile->function_count,
                             [BY_FILE] = profile->file_count};
    Regions regions = {xcalloc(counts[grouping], sizeof(Region)), counts[grouping]};
    for (uint32_t i = 0; i < regions.count; i++)
        regions.items[i] = start_region(profile, grouping, i);
    for (size_t i = 0; grouping == BY_FILE && i < profile->function_count; i++)
        regions.items[profile->functions[i].file].unknown |= function_lacks(&profile->functions[i]);
    if (grouping == BY_LOOP || grouping == BY_FILE)
        add_lines(profile, regions, grouping == BY_FILE);
    return regions;
}

void regions_add_library(const Profile *profile, Regions *regions) {
    regions->items = xreallocarray(regions->items, regions->count + profile->library_cost_count, sizeof(Region));
    for (size_t i = 0; i < profile->library_cost_count; i++) {
        const LibraryCost *cost = &profile->library_costs[i];
        if (cost->instructions > 0 && profile_measured(profile, MEASURE_INSTRUCTIONS))
            regions->items[regions->count++] = (Region){.file = NO_INDEX,
                                                        .function = NO_INDEX,
                                                        .unknown = ALL_MEASURES & ~MEASURE_BIT(MEASURE_INSTRUCTIONS),
                                                        .values[MEASURE_INSTRUCTIONS] = cost->instructions,
                                                        .library = cost->name};
    }
}

void regions_add_unnumbered(const Profile *profile, Regions *regions) {
    regions->items = xreallocarray(regions->items, regions->count + profile->unnumbered_row_count, sizeof(Region));
    for (size_t i = 0; i < profile->unnumbered_row_count; i++) {
        Region *region = &regions->items[regions->count++];
        *region = line_region(profile, &profile->unnumbered_rows[i]);
        region->unknown |= measures_owned_by(OWNER_LINE);
    }
}

bool region_has(const Profile *profile, const Region *region, Measure measure) {
    return set_has(profile->measured & ~region->unknown, measure);
}

/* Ties go by total time, then by count, then by instructions, then by place or name. */
static int compare_regions(const void *left, const void *right, void *data) {
    const Region *a = left, *b = right;
    Measure measure = *(const Measure *)data;
    int order = compare_u64(b->values[measure], a->values[measure]);
    if (!order)
        order = compare_u64(b->values[MEASURE_TOTAL_CPU_NS], a->values[MEASURE_TOTAL_CPU_NS]);
    if (!order)
        order = compare_u64(b->values[MEASURE_COUNT], a->values[MEASURE_COUNT]);
    if (!order)
        order = compare_u64(b->values[MEASURE_INSTRUCTIONS], a->values[MEASURE_INSTRUCTIONS]);
    if (!order)
        order = compare_u64(a->file, b->file);
    if (!order)
        order = compare_u64(a->line, b->line);
    if (!order && a->line == 0)
        order = compare_u64(a->function, b->function);
    if (!order && a->library && b->library)
        order = strcmp(a->library, b->library);
    return order ? order : compare_u64(b->values[MEASURE_PASSES], a->values[MEASURE_PASSES]);
}

static void keep_and_sort(Regions *regions, Measure measure, bool keep_all_that_ran) {
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++)
        if (regions->items[i].values[measure] || (keep_all_that_ran && !amounts_are_zero(regions->items[i].values)))
            regions->items[count++] = regions->items[i];
    regions->count = count;
    qsort_r(regions->items, count, sizeof(Region), compare_regions, &measure);
}

void regions_rank(Regions *regions, Measure measure) {
    keep_and_sort(regions, measure, false);
}

void regions_rank_all(Regions *regions, Measure measure) {
    keep_and_sort(regions, measure, true);
}
