/* Sums lines into regions. Each region is a set of rows of Profile.lines. */
#include "report/analysis/regions.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/columns.h"
#include "report/analysis/paths.h"

#include <string.h>

/* The regions that one row, or one function, belongs to. */
typedef struct {
    uint32_t *regions;
    size_t count;
} Members;

typedef struct {
    const Profile *profile;
    Region *regions;
    Members *members;
    bool by_function; /* `members` is indexed by function, not by row */
    uint32_t *depth;  /* how often the path being walked is inside each region */
} Summing;

static Region line_region(const Line *line) {
    Region region = {.file = line->file,
                     .line = line->line,
                     .last_line = line->line,
                     .function = line->function,
                     .has_count = line->has_count,
                     .samples = line->self.samples};
    memcpy(region.values, line->values, sizeof line->values);
    region.values[MEASURE_TOTAL_CPU_NS] = line->total_cpu_ns;
    return region;
}

static Region function_region(const Profile *profile, uint32_t index) {
    const Function *function = &profile->functions[index];
    Region region = {.file = function->file,
                     .line = function->line,
                     .last_line = function->last_line,
                     .function = index,
                     .has_count = true,
                     .has_calls = function->has_calls,
                     .samples = function->samples};
    memcpy(region.values, function->values, sizeof function->values);
    region.values[COLUMN_TOTAL_NS] = region.values[COLUMN_TOTAL_ALLOC_BYTES] = 0;
    region.values[MEASURE_CALLS] = function->calls;
    return region;
}

static void add_row(Summing *summing, uint32_t index, size_t row) {
    Region *region = &summing->regions[index];
    const Line *line = &summing->profile->lines[row];
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        if (column_adds_up(column))
            region->values[column] = add_u64(region->values[column], line->values[column]);
    region->values[COLUMN_PEAK_BYTES] = max_u64(region->values[COLUMN_PEAK_BYTES], line->values[COLUMN_PEAK_BYTES]);
    region->samples = add_u64(region->samples, line->self.samples);
    region->has_count |= line->has_count;
    Members *members = &summing->members[row];
    *ARRAY_PUSH(members->regions, members->count) = index;
}

/* The first row of a file that is at or after a line. */
static size_t row_from(const Profile *profile, const SourceFile *file, uint32_t line) {
    size_t low = file->first_row, high = low + file->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (profile->lines[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_span(Summing *summing, uint32_t index, uint32_t last_line) {
    const Profile *profile = summing->profile;
    const Region *region = &summing->regions[index];
    const SourceFile *file = &profile->files[region->file];
    size_t end = (size_t)file->first_row + file->row_count;
    for (size_t row = row_from(profile, file, region->line); row < end && profile->lines[row].line <= last_line; row++)
        add_row(summing, index, row);
}

static void start_region(Summing *summing, Grouping grouping, uint32_t index) {
    const Profile *profile = summing->profile;
    Region *region = &summing->regions[index];
    if (grouping == BY_LINE) {
        *region = line_region(&profile->lines[index]);
    } else if (grouping == BY_FUNCTION) {
        *region = function_region(profile, index);
        *ARRAY_PUSH(summing->members[index].regions, summing->members[index].count) = index;
    } else if (grouping == BY_LOOP) {
        const Loop *loop = &profile->loops[index];
        *region = (Region){.file = loop->file, .line = loop->line, .function = loop->function};
        region->last_line = loop->last_line > loop->line ? loop->last_line : loop->line;
        region->values[MEASURE_ENTRIES] = loop->entries;
        region->values[MEASURE_PASSES] = loop->passes;
        add_span(summing, index, region->last_line);
    } else {
        *region =
            (Region){.file = index, .line = 1, .last_line = profile->files[index].line_count, .function = NO_INDEX};
        add_span(summing, index, UINT32_MAX);
    }
}

/* A path adds to a region's totals only where it first enters it. */
static void add_totals(uint32_t index, bool entering, void *data) {
    Summing *summing = data;
    const Node *node = &summing->profile->nodes[index];
    uint32_t key = summing->by_function ? node->function : node_row(summing->profile, index);
    if (node->library || key == NO_INDEX)
        return;
    for (size_t i = 0; i < summing->members[key].count; i++) {
        uint32_t region = summing->members[key].regions[i];
        if (!entering) {
            summing->depth[region]--;
        } else if (summing->depth[region]++ == 0) {
            uint64_t *values = summing->regions[region].values;
            values[COLUMN_TOTAL_NS] = add_u64(values[COLUMN_TOTAL_NS], cost_value(&node->total, COLUMN_TOTAL_NS));
            values[MEASURE_TOTAL_CPU_NS] = add_u64(values[MEASURE_TOTAL_CPU_NS], cost_cpu_ns(&node->total));
            values[COLUMN_TOTAL_ALLOC_BYTES] = add_u64(values[COLUMN_TOTAL_ALLOC_BYTES], node->total.alloc_bytes);
        }
    }
}

Regions regions_of(const Profile *profile, Grouping grouping) {
    const size_t counts[] = {[BY_LINE] = profile->line_count,
                             [BY_LOOP] = profile->loop_count,
                             [BY_FUNCTION] = profile->function_count,
                             [BY_FILE] = profile->file_count};
    size_t count = counts[grouping];
    size_t key_count = grouping == BY_FUNCTION ? profile->function_count : profile->line_count;
    Summing summing = {.profile = profile,
                       .regions = xcalloc(count, sizeof(Region)),
                       .members = xcalloc(key_count, sizeof(Members)),
                       .by_function = grouping == BY_FUNCTION,
                       .depth = xcalloc(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        start_region(&summing, grouping, i);
        summing.regions[i].values[MEASURE_CPU_NS] = values_cpu_ns(summing.regions[i].values);
    }
    if (grouping != BY_LINE)
        paths_walk(profile, add_totals, &summing);

    for (size_t i = 0; i < key_count; i++)
        free(summing.members[i].regions);
    free(summing.members);
    free(summing.depth);
    return (Regions){summing.regions, count};
}

/* Ties go by total time, then by count, then by place. */
static int compare_regions(const void *left, const void *right, void *data) {
    const Region *a = left, *b = right;
    unsigned measure = *(const unsigned *)data;
    int order = compare_u64(b->values[measure], a->values[measure]);
    if (!order)
        order = compare_u64(b->values[MEASURE_TOTAL_CPU_NS], a->values[MEASURE_TOTAL_CPU_NS]);
    if (!order)
        order = compare_u64(b->values[COLUMN_COUNT], a->values[COLUMN_COUNT]);
    if (!order)
        order = compare_u64(a->file, b->file);
    if (!order)
        order = compare_u64(a->line, b->line);
    return order ? order : compare_u64(b->values[MEASURE_PASSES], a->values[MEASURE_PASSES]);
}

static void keep_and_sort(Regions *regions, unsigned measure, unsigned also) {
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++)
        if (regions->items[i].values[measure] || regions->items[i].values[also])
            regions->items[count++] = regions->items[i];
    regions->count = count;
    qsort_r(regions->items, count, sizeof(Region), compare_regions, &measure);
}

void regions_rank(Regions *regions, unsigned measure) {
    keep_and_sort(regions, measure, measure);
}

void regions_rank_all(Regions *regions, unsigned measure) {
    keep_and_sort(regions, measure, COLUMN_COUNT);
}
