/* The page's data about threads and phases. */
#include "report/html/data.h"

#include "report/analysis/imbalance.h"
#include "report/top_labels.h"

enum { MOST_LABELS = 1000 };

void html_add_labels(cJSON *object, const Profile *profile) {
    for (LabelKind kind = LABEL_THREAD; kind <= LABEL_PHASE; kind++) {
        LabelRanking ranking = label_overview_of(profile, kind);
        cJSON *labels = json_add_object(object, kind == LABEL_THREAD ? "threads" : "phases");
        label_add_rows(&ranking, MOST_LABELS, json_add_array(labels, "rows"));
        json_add_u64(labels, "omitted", subtract_u64(ranking.labels.count, MOST_LABELS));
        labels_free(&ranking.labels);
    }
    Imbalance imbalance = imbalance_of(profile);
    char *text = imbalance_text(profile, &imbalance);
    json_add_text(object, "imbalance", text);
    free(text);
    json_add_bool(object, "narrowed", profile_is_narrowed(profile));
}
