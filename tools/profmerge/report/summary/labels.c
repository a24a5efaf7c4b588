/* The summary's lists of threads and of phases. */
#include "report/summary/summary.h"

#include "report/top_labels.h"

enum { LISTED_LABELS = 8, INDENT = 2 };

void summary_print_labels(const View *view) {
    for (LabelKind kind = LABEL_THREAD; kind <= LABEL_PHASE; kind++) {
        LabelRanking ranking = label_overview_of(view->profile, kind);
        Table table = label_table(view, &ranking, LISTED_LABELS, INDENT);
        view_finish_table(view, &table, kind == LABEL_THREAD ? "Threads" : "Phases");
        if (ranking.labels.count > LISTED_LABELS)
            (void)fprintf(view->out, "  ... and %zu more, which 'profmerge top --by %s' lists\n",
                          ranking.labels.count - LISTED_LABELS, label_kind_name(kind));
        if (kind == LABEL_THREAD && ranking.labels.count > 0)
            imbalance_print(view, INDENT);
        labels_free(&ranking.labels);
    }
}

void summary_add_labels(const View *view, cJSON *root) {
    for (LabelKind kind = LABEL_THREAD; kind <= LABEL_PHASE; kind++) {
        const char *key = kind == LABEL_THREAD ? "threads" : "phases";
        if (!profile_require_slices(view->profile, NULL)) {
            json_add_null(root, key);
            continue;
        }
        LabelRanking ranking = label_ranking_of(view->profile, kind, NO_MEASURE);
        label_add_rows(&ranking, SIZE_MAX, json_add_array(root, key));
        labels_free(&ranking.labels);
    }
    imbalance_add_json(view->profile, root);
}
