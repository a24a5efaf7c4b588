/* The summary's sparklines: those of the largest process, its lines and its run, on one time axis. */
#include "report/summary/summary.h"

#include "base/number.h"
#include "profile/timeline.h"
#include "report/analysis/totals.h"
#include "report/sparkline.h"

enum { WIDTH = 40, WIDTH_BESIDE = 64, MOST_LINES = 5 };
static const double least_line_share = 0.01; /* of the heap's peak */

typedef struct {
    const View *view;
    Table table;
    SparkAxis of_run, of_process;
    const Process *process;
} Chart;

static uint64_t highest(const Timeline *timeline) {
    return timeline_highest(timeline, 0, UINT64_MAX);
}

/* Adds a row's first two cells: the sparkline and its highest value. The caller adds the other two. If the timeline
 * is 0 throughout, it adds nothing and returns false. */
static bool start_row(Chart *chart, const Timeline *timeline, SparkAxis axis, Quantity quantity) {
    uint64_t top = highest(timeline);
    if (!top)
        return false;
    char *bars = sparkline(timeline, axis, sparkline_width(chart->view->out, WIDTH, WIDTH_BESIDE));
    table_format(&chart->table, "|%s|", bars);
    free(bars);
    /* With several threads, the timeline and the heap's peak are both approximate. The chart must not show more than
     * the peak that is printed above it. */
    if (timeline == &chart->process->heap && chart->process->heap_peak)
        top = min_u64(top, chart->process->heap_peak);
    if (quantity == QUANTITY_COUNT)
        table_format(&chart->table, "%s%%", format_count(top, true).text);
    else
        view_figure_cell(chart->view, &chart->table, quantity, top);
    return true;
}

static void add_row(Chart *chart, const char *label, const Timeline *timeline, SparkAxis axis, Quantity quantity) {
    if (!start_row(chart, timeline, axis, quantity))
        return;
    table_cell(&chart->table, label);
    table_cell(&chart->table, "");
}

static int compare_heights(const void *left, const void *right) {
    const LineHeap *a = left, *b = right;
    int order = compare_u64(highest(&b->timeline), highest(&a->timeline));
    return order ? order : compare_u64(a->place.line, b->place.line);
}

static void add_lines(Chart *chart, const Process *process) {
    LineHeap *heaps = xcopy(process->line_heaps, process->line_heap_count, sizeof *heaps);
    array_sort(heaps, process->line_heap_count, sizeof *heaps, compare_heights);
    for (size_t i = 0; i < process->line_heap_count && i < MOST_LINES; i++) {
        if (share_of(highest(&heaps[i].timeline), highest(&process->heap)) < least_line_share ||
            !start_row(chart, &heaps[i].timeline, chart->of_process, QUANTITY_BYTES))
            break;
        view_line_cells(chart->view, &chart->table, heaps[i].place);
    }
    free(heaps);
}

static void add_gpus(Chart *chart, const Run *run) {
    for (size_t i = 0; i < run->gpu_count; i++) {
        char *memory = xformat("GPU %u memory", run->gpus[i].index);
        char *utilization = xformat("GPU %u utilization", run->gpus[i].index);
        add_row(chart, memory, &run->gpus[i].memory.timeline, chart->of_run, QUANTITY_BYTES);
        add_row(chart, utilization, &run->gpus[i].utilization.timeline, chart->of_run, QUANTITY_COUNT);
        free(memory);
        free(utilization);
    }
}

/* Sets the axes, and returns how many processes the run has. */
static size_t measure_run(Chart *chart, const Process *process) {
    const Profile *profile = chart->view->profile;
    uint64_t start_ns = profile->runs[process->run].start_ns, length_ns = 0;
    size_t count = 0;
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *other = &profile->processes[i];
        if (other->run != process->run)
            continue;
        length_ns = max_u64(length_ns, subtract_u64(add_u64(other->start_ns, other->wall_ns), start_ns));
        count++;
    }
    uint64_t delay_ns = subtract_u64(process->start_ns, start_ns);
    chart->of_run = (SparkAxis){length_ns, 0, length_ns};
    chart->of_process = (SparkAxis){length_ns, delay_ns, add_u64(delay_ns, process->wall_ns)};
    return count;
}

void summary_print_timelines(const View *view) {
    Totals totals = totals_of(view->profile);
    const Process *process = totals.heap_process;
    if (!process || (totals.rss_process && !highest(&process->heap)))
        process = totals.rss_process;
    if (!process)
        return;
    const Run *run = &view->profile->runs[process->run];
    Chart chart = {.view = view, .process = process, .table.indent = 2};
    table_column(&chart.table, "", ALIGN_LEFT);
    table_column(&chart.table, "", ALIGN_RIGHT);
    view_line_columns(&chart.table, "", "");
    if (measure_run(&chart, process) > 1)
        add_row(&chart, "resident, all processes", &run->rss_sum.timeline, chart.of_run, QUANTITY_BYTES);
    add_row(&chart, "resident", &process->rss.timeline, chart.of_process, QUANTITY_BYTES);
    add_row(&chart, "heap", &process->heap, chart.of_process, QUANTITY_BYTES);
    add_lines(&chart, process);
    add_gpus(&chart, run);
    Figure length = format_time(chart.of_run.length_ns, false);
    if (view->profile->process_count > 1)
        view_finish_table(view, &chart.table, "Memory over %s, of the largest process (%u)", length.text, process->pid);
    else
        view_finish_table(view, &chart.table, "Memory over %s", length.text);
}
