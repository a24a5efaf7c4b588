/* The summary's list of where threads stood when their process was cut short. */
#include "report/summary/summary.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/analysis/suspects.h"
#include "report/analysis/totals.h"

#include <string.h>

enum { MOST_STOPS = 20, WIDEST_LABEL = 40 };
/* How many threads are named for one stack. Past the first limit, only those with a further label are. */
enum { MOST_THREAD_IDS = 4, MOST_LABELLED_IDS = 8 };

/* The threads that stood at the end of one calling path, and have the same verdict. */
typedef struct {
    uint32_t node;
    Verdict verdict;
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
    if (gathering->verdict != NO_VERDICT)
        (void)fprintf(view->out, ": %s", verdict_text(gathering->verdict));
    (void)fputc('\n', view->out);
    view_print_path(view, profile_node_place(view->profile, gathering->node), gathering->node, 4);
}

/* Adds "4711 (worker)" to the list. */
static void name_thread(Buffer *list, const ThreadStop *stop) {
    buffer_format(list, "%s%u", list->size ? ", " : "", stop->tid);
    if (!stop->label)
        return;
    char *label = text_shorten(stop->label, WIDEST_LABEL);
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

typedef struct {
    Gathering gatherings[MOST_STOPS];
    size_t count, left_out;
} StopList;

static void list_stop(StopList *list, const ThreadStop *stop, Verdict verdict) {
    size_t at = 0;
    while (at < list->count && (list->gatherings[at].node != stop->node || list->gatherings[at].verdict != verdict))
        at++;
    if (at == MOST_STOPS) {
        list->left_out++;
        return;
    }
    if (at == list->count)
        list->gatherings[list->count++] = (Gathering){.node = stop->node, .verdict = verdict};
    gather(&list->gatherings[at], stop);
}

/* A thread that may have ended its process comes first, so that a full list still has it. */
static void list_stops(StopList *list, const Profile *profile) {
    Verdict **verdicts = (Verdict **)xcalloc(profile->process_count, sizeof *verdicts);
    for (size_t i = 0; i < profile->process_count; i++)
        if (!process_finished(&profile->processes[i]))
            verdicts[i] = verdicts_on_stops(profile, &profile->processes[i]);
    for (Verdict verdict = VERDICT_DIED; verdict <= NO_VERDICT; verdict++)
        for (size_t i = 0; i < profile->process_count; i++)
            for (size_t j = 0; verdicts[i] && j < profile->processes[i].stop_count; j++)
                if (verdicts[i][j] == verdict)
                    list_stop(list, &profile->processes[i].stops[j], verdict);
    for (size_t i = 0; i < profile->process_count; i++)
        free(verdicts[i]);
    free((void *)verdicts);
}

void summary_print_stops(const View *view) {
    StopList list = {0};
    list_stops(&list, view->profile);
    if (list.count)
        view_heading(view, "Where each thread was");
    bool is_inferred = false;
    for (size_t i = 0; i < list.count; i++) {
        Gathering *gathering = &list.gatherings[i];
        print_gathering(view, gathering);
        is_inferred |= gathering->verdict != VERDICT_DIED && gathering->verdict != NO_VERDICT;
        buffer_free(&gathering->ids);
        map_free(&gathering->labels);
    }
    if (list.left_out)
        (void)fprintf(view->out, "  ... and %zu more, which 'profmerge summary --format json' lists\n", list.left_out);
    if (is_inferred)
        (void)fputs("  " VERDICT_NOTE "\n", view->out);
}
