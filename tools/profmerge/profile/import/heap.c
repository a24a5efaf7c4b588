/* Turns a process's tallies of allocations into the costs of paths, the peaks of lines, and timelines. */
#include "profile/import/heap.h"

#include "base/number.h"
#include "profile/build/builder.h"

#include <assert.h>

typedef struct lineprof_raw_tally Tally;

/* What a line held, over all its contexts. */
typedef struct {
    /* A lambda can share a line with another function. This names the function of the context with the highest peak. */
    Frame frame;
    uint64_t peak_bytes, live_bytes, live_blocks;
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

/* The tallies of each context, one for each thread that used it, as linked lists. An entry is an index into the file's
 * tallies plus one, or 0 at the end of a list. */
typedef struct {
    uint32_t *first; /* by context */
    uint32_t *next;  /* by tally */
} TallyLists;

static TallyLists list_tallies(const ProcessFile *file) {
    TallyLists lists = {xcalloc(file->context_count, sizeof(uint32_t)), xcalloc(file->tally_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < file->tally_count; i++) {
        lists.next[i] = lists.first[file->tallies[i].context];
        lists.first[file->tallies[i].context] = i + 1;
    }
    return lists;
}

static Tally sum_threads(const ProcessFile *file, TallyLists lists, uint32_t context) {
    Tally sum = {0};
    for (uint32_t entry = lists.first[context]; entry != 0; entry = lists.next[entry - 1]) {
        const Tally *tally = &file->tallies[entry - 1];
        sum.allocs = add_u64(sum.allocs, tally->allocs);
        sum.alloc_bytes = add_u64(sum.alloc_bytes, tally->alloc_bytes);
        sum.frees = add_u64(sum.frees, tally->frees);
        sum.freed_bytes = add_u64(sum.freed_bytes, tally->freed_bytes);
        sum.reallocs = add_u64(sum.reallocs, tally->reallocs);
        sum.realloc_bytes = add_u64(sum.realloc_bytes, tally->realloc_bytes);
        sum.line_peak = max_u64(sum.line_peak, tally->line_peak);
    }
    return sum;
}

static void add_context(Paths *paths, uint32_t context, const Tally *tally, LineSums *sums, Process *process) {
    Amounts cost = {
        [MEASURE_ALLOCS] = tally->allocs,
        [MEASURE_ALLOC_BYTES] = tally->alloc_bytes,
        [MEASURE_LIVE_BYTES] = subtract_u64(tally->alloc_bytes, tally->freed_bytes),
        [MEASURE_LIVE_BLOCKS] = subtract_u64(tally->allocs, tally->frees),
        [MEASURE_REALLOCS] = min_u64(tally->reallocs, tally->allocs),
        [MEASURE_REALLOC_BYTES] = min_u64(tally->realloc_bytes, tally->alloc_bytes),
    };
    uint32_t site = paths->file->contexts[context].site;
    const RecentSite *known = context != 0 ? study_site(paths, sums, site) : NULL;
    paths_charge(paths, paths_context(paths, context), known ? known->library : NULL, cost);
    process->allocs = add_u64(process->allocs, cost[MEASURE_ALLOCS]);
    process->alloc_bytes = add_u64(process->alloc_bytes, cost[MEASURE_ALLOC_BYTES]);
    process->live_bytes = add_u64(process->live_bytes, cost[MEASURE_LIVE_BYTES]);
    if (!known)
        return;
    LineSum *line = &sums->lines[known->line];
    line->live_bytes = add_u64(line->live_bytes, cost[MEASURE_LIVE_BYTES]);
    line->live_blocks = add_u64(line->live_blocks, cost[MEASURE_LIVE_BLOCKS]);
    if (tally->line_peak > line->peak_bytes) {
        line->peak_bytes = tally->line_peak;
        line->frame = site_frame(process_file_site(paths->file, site), 0);
    }
}

static void add_line_peaks(const LineSums *sums, Profile *profile) {
    for (size_t i = 0; i < sums->count; i++) {
        Frame at = sums->lines[i].frame;
        uint64_t peak = max_u64(sums->lines[i].peak_bytes, sums->lines[i].live_bytes);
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
    if (context > 0 && context < file->context_count) {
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

void heap_add_process(Paths *paths, Process *process) {
    const ProcessFile *file = paths->file;
    LineSums sums = {0};
    TallyLists lists = list_tallies(file);
    for (uint32_t context = 0; context < file->context_count; context++) {
        if (lists.first[context] == 0)
            continue;
        Tally tally = sum_threads(file, lists, context);
        if (tally.allocs > 0)
            add_context(paths, context, &tally, &sums, process);
    }
    add_line_peaks(&sums, paths->profile);
    find_heap_peak(file, process);
    add_timelines(file, &sums, process);
    free(lists.first);
    free(lists.next);
    free(sums.lines);
    map_free(&sums.by_place);
}
