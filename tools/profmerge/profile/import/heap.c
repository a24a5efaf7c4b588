/* Turns a process's tallies of allocations into the costs of paths, the peaks of lines, and timelines. */
#include "profile/import/heap.h"

#include "base/number.h"
#include "profile/build/builder.h"
#include "profile/build/portions.h"
#include "profile/import/tallies.h"
#include "profile/node_cost.h"

#include <assert.h>

/* What a line held, over all its contexts. */
typedef struct {
    /* A lambda can share a line with another function. This names the function of the context with the highest peak. */
    Frame frame;
    uint64_t peak_bytes, live_bytes, live_blocks, at_peak_bytes;
    bool has_timeline;
} LineSum;

/* An entry of a small cache of what is known about a site, since many contexts end at the same few sites. `line` is an
 * index into LineSums.lines. */
typedef struct {
    uint32_t site, line;
    const char *library;
} RecentSite;

typedef struct {
    RecentSite recent[256];
    LineSum *lines;
    size_t count;
    Map by_place;
} LineSums;

static LineSum *line_of_site(LineSums *sums, Site site) {
    Frame frame = site_frame(site, 0);
    size_t index = map_number(&sums->by_place, &(Place){frame.file, frame.line}, sizeof(Place));
    if (index == sums->count)
        ARRAY_PUSH(sums->lines, sums->count)->frame = frame;
    return &sums->lines[index];
}

static const RecentSite *study_site(const Paths *paths, LineSums *sums, uint32_t site) {
    RecentSite *recent = &sums->recent[site % COUNT_OF(sums->recent)];
    if (recent->site != site) {
        const LineSum *line = line_of_site(sums, process_file_site(paths->file, site));
        *recent = (RecentSite){site, (uint32_t)(line - sums->lines), paths_library_callee(paths, site)};
    }
    assert(sums->lines && "no site has the number 0, so an unused entry never matches");
    return recent;
}

/* Who held the heap at some moment. */
typedef struct {
    Holding *items;
    size_t count;
    uint64_t bytes;
} Holdings;

typedef struct {
    Paths *paths;
    Process *process;
    Tallies tallies;
    LineSums sums;
    Holdings at_peak, at_end;
} Reader;

static void hold(Holdings *holdings, Holding holding) {
    if (holding.bytes > 0)
        *ARRAY_PUSH(holdings->items, holdings->count) = holding;
    holdings->bytes = add_u64(holdings->bytes, holding.bytes);
}

static void cost_of(const Tally *tally, Amounts cost) {
    cost[MEASURE_ALLOCS] = tally->allocs;
    cost[MEASURE_ALLOC_BYTES] = tally->alloc_bytes;
    cost[MEASURE_LIVE_BYTES] = subtract_u64(tally->alloc_bytes, tally->freed_bytes);
    cost[MEASURE_LIVE_BLOCKS] = subtract_u64(tally->allocs, tally->frees);
    cost[MEASURE_REALLOCS] = min_u64(tally->reallocs, tally->allocs);
    cost[MEASURE_REALLOC_BYTES] = min_u64(tally->realloc_bytes, tally->alloc_bytes);
    cost[MEASURE_REGROWTHS] = min_u64(tally->regrowths, tally->allocs);
}

static void add_shares(Reader *reader, uint32_t node, const Tally *sum) {
    Tallies *tallies = &reader->tallies;
    tallies_divide(tallies, *sum);
    uint64_t live_bytes = subtract_u64(sum->alloc_bytes, sum->freed_bytes);
    for (const Tally *share = tallies->shares; share < tallies->shares + tallies->share_count; share++) {
        Amounts cost = {0};
        cost_of(share, cost);
        cost[MEASURE_LIVE_BYTES] = min_u64(cost[MEASURE_LIVE_BYTES], live_bytes);
        live_bytes -= cost[MEASURE_LIVE_BYTES];
        portions_add_cost(reader->paths->profile, share->slice, node, cost);
        hold(&reader->at_peak, (Holding){node, share->slice, share->at_mark});
        hold(&reader->at_end, (Holding){node, share->slice, cost[MEASURE_LIVE_BYTES]});
    }
}

static void add_context(Reader *reader, const Tally *tally) {
    Paths *paths = reader->paths;
    Process *process = reader->process;
    Amounts cost = {0};
    cost_of(tally, cost);
    uint32_t context = process_file_path_of(paths->file, tally->context), site = paths->file->contexts[context].site;
    const RecentSite *known = context != 0 ? study_site(paths, &reader->sums, site) : NULL;
    uint32_t node = paths_leaf(paths, paths_context(paths, context), known ? known->library : NULL);
    node_add_cost(paths->profile, &paths->profile->nodes[node], cost);
    add_shares(reader, node, tally);
    process->allocs = add_u64(process->allocs, cost[MEASURE_ALLOCS]);
    process->alloc_bytes = add_u64(process->alloc_bytes, cost[MEASURE_ALLOC_BYTES]);
    process->live_bytes = add_u64(process->live_bytes, cost[MEASURE_LIVE_BYTES]);
    if (!known)
        return;
    LineSum *line = &reader->sums.lines[known->line];
    line->live_bytes = add_u64(line->live_bytes, cost[MEASURE_LIVE_BYTES]);
    line->live_blocks = add_u64(line->live_blocks, cost[MEASURE_LIVE_BLOCKS]);
    if (!paths->file->running)
        line->at_peak_bytes = add_u64(line->at_peak_bytes, tally->at_mark);
    if (tally->line_peak > line->peak_bytes) {
        line->peak_bytes = tally->line_peak;
        line->frame = site_frame(process_file_site(paths->file, site), 0);
    }
}

static void add_line_peaks(const LineSums *sums, Profile *profile) {
    for (size_t i = 0; i < sums->count; i++) {
        Frame at = sums->lines[i].frame;
        uint64_t peak =
            max_u64(sums->lines[i].peak_bytes, max_u64(sums->lines[i].live_bytes, sums->lines[i].at_peak_bytes));
        if (peak > 0)
            profile_add_row(profile, TABLE_FACTS,
                            &(LineFact){at.function, at.file, at.line, .values[MEASURE_PEAK_BYTES] = peak});
    }
}

static void find_heap_peak(const ProcessFile *file, Process *process) {
    uint32_t context = 0;
    for (size_t i = 0; i < file->thread_count; i++) {
        if (file->threads[i]->heap_peak > process->heap_peak) {
            process->heap_peak = file->threads[i]->heap_peak;
            context = file->threads[i]->heap_peak_context;
        }
    }
    process->heap_peak = max_u64(process->heap_peak, process->live_bytes);
    context = context < file->context_count ? process_file_path_of(file, context) : 0;
    if (context > 0) {
        Frame frame = site_frame(process_file_site(file, file->contexts[context].site), 0);
        process->heap_peak_place = (Place){frame.file, frame.line};
    }
}

/* The recorded points, and then what was live at the end. */
static Timeline read_timeline(const struct lineprof_raw_timeline *raw, Point end) {
    Timeline timeline = {.points = xcalloc(raw->count + 1, sizeof(Point))};
    for (size_t i = 0; i < raw->count; i++) {
        Point point = {raw->points[i].time_ns, raw->points[i].bytes};
        bool later = timeline.point_count == 0 || point.time_ns > timeline.points[timeline.point_count - 1].time_ns;
        if (later && point.time_ns < end.time_ns)
            timeline.points[timeline.point_count++] = point;
    }
    timeline.points[timeline.point_count++] = end;
    return timeline;
}

static void add_timelines(const ProcessFile *file, LineSums *sums, Process *process) {
    for (size_t i = 0; i < file->timeline_count; i++) {
        const struct lineprof_raw_timeline *raw = file->timelines[i];
        if (raw->site == 0) {
            free(process->heap.points);
            process->heap = read_timeline(raw, (Point){process->wall_ns, process->live_bytes});
            continue;
        }
        LineSum *line = line_of_site(sums, process_file_site(file, raw->site));
        if (line->has_timeline)
            continue;
        line->has_timeline = true;
        *ARRAY_PUSH(process->line_heaps, process->line_heap_count) = (LineHeap){
            .place = {line->frame.file, line->frame.line},
            .live_bytes = line->live_bytes,
            .live_blocks = line->live_blocks,
            .timeline = read_timeline(raw, (Point){process->wall_ns, line->live_bytes}),
        };
    }
}

/* Among several threads, the peak is marked only when it has grown enough. So the end may have held more than the mark,
 * and either may be more than any one thread saw. The tallies of a running process were not read at one instant. */
static void offer_peak(Reader *reader, HighestPeak *highest) {
    const ProcessFile *file = reader->paths->file;
    bool at_end = reader->at_end.bytes > reader->at_peak.bytes;
    Holdings held = at_end ? reader->at_end : reader->at_peak;
    free(at_end ? reader->at_peak.items : reader->at_end.items);
    if (!file->running)
        reader->process->heap_peak = max_u64(reader->process->heap_peak, held.bytes);
    highest_peak_offer(highest, reader->process, file->peak != NULL, held.items, held.count);
}

void heap_add_process(Paths *paths, const Labelling *labelling, Process *process, HighestPeak *highest) {
    const ProcessFile *file = paths->file;
    Reader reader = {.paths = paths, .process = process, .tallies = tallies_new(labelling)};
    for (uint32_t context = 0; context < file->context_count; context++) {
        Tally tally = tallies_sum(&reader.tallies, context);
        if (tally.allocs > 0)
            add_context(&reader, &tally);
    }
    add_line_peaks(&reader.sums, paths->profile);
    find_heap_peak(file, process);
    offer_peak(&reader, highest);
    add_timelines(file, &reader.sums, process);
    tallies_free(&reader.tallies);
    free(reader.sums.lines);
    map_free(&reader.sums.by_place);
}
