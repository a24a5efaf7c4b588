/* The summary's lists of processes, of MPI ranks, and of where threads stood. */
#include "report/summary/summary.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/number.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/analysis/ranks.h"
#include "report/analysis/totals.h"

#include <math.h>
#include <string.h>

enum { MOST_PROCESSES = 20, MOST_STOPS = 20, WIDEST_COMMAND = 100, WIDEST_LABEL = 40 };
/* How many threads are named for one stack. Past the first limit, only those with a further label are. */
enum { MOST_THREAD_IDS = 4, MOST_LABELLED_IDS = 8 };

/* A narrow screen hides the columns after the first `kept`, from the right. */
static void add_columns(Table *table, const char *const *headings, size_t count, size_t kept) {
    for (size_t i = 0; i < count; i++) {
        table_column(table, headings[i], ALIGN_RIGHT);
        table_may_hide(table, i < kept ? 0 : (unsigned)i);
    }
}

static bool has_several_hosts(const Profile *profile) {
    for (size_t i = 1; i < profile->process_count; i++)
        if (strcmp(profile->processes[i].host, profile->processes[0].host) != 0)
            return true;
    return false;
}

static int compare_interest(const void *left, const void *right) {
    const Process *a = *(const Process *const *)left, *b = *(const Process *const *)right;
    int order = compare_u64(process_ended_well(a), process_ended_well(b));
    if (!order)
        order = compare_u64(process_cpu_ns(b), process_cpu_ns(a));
    return order ? order : (a > b) - (a < b);
}

static void add_process(const View *view, Table *table, const Process *process, bool with_host) {
    table_format(table, "%u", process->pid);
    view_figure_cell(view, table, QUANTITY_TIME, process->wall_ns);
    view_figure_cell(view, table, QUANTITY_TIME, process_cpu_ns(process));
    view_figure_cell(view, table, QUANTITY_BYTES, process->heap_peak);
    view_figure_cell(view, table, QUANTITY_BYTES, process->rss.peak);
    table_cell(table, with_host ? process->host : "");
    char *ending = process_ending_text(process);
    table_cell(table, ending);
    table_color(table, process_ended_well(process) || process->ending == END_RUNNING ? COLOR_NONE : COLOR_RED);
    free(ending);
    char *command = text_safe_shortened(process->command, WIDEST_COMMAND);
    table_cell(table, command);
    free(command);
}

/* Whether every process is an MPI rank that ended well. The table of ranks then makes that of processes needless. */
static bool are_all_sound_ranks(const Profile *profile) {
    for (size_t i = 0; i < profile->process_count; i++)
        if (profile->processes[i].rank < 0 || !process_ended_well(&profile->processes[i]))
            return false;
    return true;
}

void summary_print_processes(const View *view) {
    static const char *const headings[] = {"pid", "wall", "CPU", "heap peak", "resident peak"};
    const Profile *profile = view->profile;
    if (profile->process_count < 2 || are_all_sound_ranks(profile))
        return;
    const Process **processes = process_list(profile);
    if (profile->process_count > MOST_PROCESSES)
        array_sort((void *)processes, profile->process_count, sizeof(const Process *), compare_interest);
    Table table = {.indent = 2};
    add_columns(&table, headings, COUNT_OF(headings), 3);
    table_text_column(&table, "host", TEXT_LABEL);
    table_text_column(&table, "status", TEXT_CODE);
    table_text_column(&table, "command", TEXT_LABEL);
    bool with_host = has_several_hosts(profile);
    for (size_t i = 0; i < profile->process_count && i < MOST_PROCESSES; i++)
        add_process(view, &table, processes[i], with_host);
    view_finish_table(view, &table, "Processes");
    if (profile->process_count > MOST_PROCESSES)
        (void)fprintf(view->out, "  ... and %zu more, which 'profmerge summary --format json' lists\n",
                      profile->process_count - MOST_PROCESSES);
    free((void *)processes);
}

static void add_rank(const View *view, Table *table, const Ranks *ranks, const Rank *rank) {
    table_format(table, "%d", rank->rank);
    view_figure_cell(view, table, QUANTITY_TIME, rank->wall_ns);
    view_figure_cell(view, table, QUANTITY_TIME, rank->cpu_ns);
    view_figure_cell(view, table, QUANTITY_TIME, rank->mpi_ns);
    view_figure_cell(view, table, QUANTITY_TIME, rank->work_ns);
    if (isnan(ranks->imbalance))
        table_cell(table, "");
    else
        table_format(table, "%+.0f%%", 100 * (share_of(rank->work_ns, ranks->mean_work_ns) - 1));
    table_color(table, rank == ranks->busiest ? COLOR_YELLOW : COLOR_NONE);
    view_figure_cell(view, table, QUANTITY_BYTES, rank->heap_peak);
    view_figure_cell(view, table, QUANTITY_BYTES, rank->rss_peak);
    table_cell(table, rank->first->host);
}

void summary_print_ranks(const View *view) {
    static const char *const headings[] = {"rank", "wall",    "CPU",       "in MPI",
                                           "work", "to mean", "heap peak", "resident peak"};
    Ranks ranks = ranks_of(view->profile);
    if (!ranks.count)
        return;
    Table table = {.indent = 2};
    add_columns(&table, headings, COUNT_OF(headings), 6);
    table_text_column(&table, "host", TEXT_LABEL);
    for (size_t i = 0; i < ranks.count; i++)
        add_rank(view, &table, &ranks, &ranks.items[i]);
    view_finish_table(view, &table, "MPI ranks");
    if (ranks.count > 1 && !isnan(ranks.imbalance)) {
        (void)fprintf(view->out, "  Imbalance %.1f%%: rank %d worked for %s, against a mean of %s.\n",
                      100 * ranks.imbalance, ranks.busiest->rank, format_time(ranks.busiest->work_ns, false).text,
                      format_time(ranks.mean_work_ns, false).text);
        if (!profile_has_time(view->profile))
            (void)fputs("  Without samples, the time that a rank spins in MPI counts as work and hides imbalance.\n",
                        view->out);
    }
    free(ranks.items);
}

/* The threads that stood at the end of one calling path. */
typedef struct {
    uint32_t node;
    size_t count, named;
    Buffer ids; /* of those that are named */
    Map labels;
} Gathering;

static void print_gathering(const View *view, const Gathering *gathering) {
    const char *call = view->profile->nodes[gathering->node].library;
    (void)fprintf(view->out, "  thread%s %s", plural(gathering->count), buffer_text(&gathering->ids));
    if (gathering->count > gathering->named)
        (void)fprintf(view->out, " and %zu more", gathering->count - gathering->named);
    if (call) {
        (void)fputs(", in ", view->out);
        text_print(view->out, call);
    }
    (void)fputc('\n', view->out);
    view_print_path(view, profile_node_place(view->profile, gathering->node), gathering->node, 4);
}

/* Adds "4711 (worker)" to the list. */
static void name_thread(Buffer *list, const ThreadStop *stop) {
    buffer_format(list, "%s%u", list->size ? ", " : "", stop->tid);
    if (!stop->label)
        return;
    char *label = text_safe_shortened(stop->label, WIDEST_LABEL);
    buffer_format(list, " (%s)", label);
    free(label);
}

/* Whether the thread would be the first of its gathering to be listed with its label. */
static bool brings_new_label(Gathering *gathering, const ThreadStop *stop) {
    return stop->label && map_add(&gathering->labels, stop->label, strlen(stop->label) + 1);
}

static void gather(Gathering *gathering, const ThreadStop *stop) {
    bool is_new = brings_new_label(gathering, stop);
    gathering->count++;
    if (gathering->named < (is_new ? MOST_LABELLED_IDS : MOST_THREAD_IDS)) {
        name_thread(&gathering->ids, stop);
        gathering->named++;
    }
}

void summary_print_stops(const View *view) {
    const Profile *profile = view->profile;
    Gathering *gatherings = NULL;
    size_t count = 0, left_out = 0;
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *process = &profile->processes[i];
        for (size_t j = 0; j < process->stop_count && !process_finished(process); j++) {
            size_t at = 0;
            while (at < count && gatherings[at].node != process->stops[j].node)
                at++;
            if (at == MOST_STOPS) {
                left_out++;
                continue;
            }
            if (at == count)
                ARRAY_PUSH(gatherings, count)->node = process->stops[j].node;
            gather(&gatherings[at], &process->stops[j]);
        }
    }
    if (count)
        view_heading(view, "Where each thread was");
    for (size_t i = 0; i < count; i++) {
        print_gathering(view, &gatherings[i]);
        buffer_free(&gatherings[i].ids);
        map_free(&gatherings[i].labels);
    }
    if (left_out)
        (void)fprintf(view->out, "  ... and %zu more, which 'profmerge summary --format json' lists\n", left_out);
    free(gatherings);
}
