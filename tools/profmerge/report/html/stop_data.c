/* The page's data about where threads were when their process was cut short. */
#include "report/html/data.h"

#include "base/map.h"
#include "profile/query.h"
#include "report/analysis/suspects.h"
#include "report/html/packed.h"

static void add_path(cJSON *path, const Profile *profile, uint32_t end) {
    json_add_text(path, "call", profile->nodes[end].library);
    Packed table = packed_begin("function file line", 0);
    for (uint32_t i = profile_line_node(profile, end); i != ROOT_NODE; i = profile->nodes[i].parent) {
        packed_index(&table, profile->nodes[i].function);
        packed_index(&table, profile->nodes[i].file);
        packed_number(&table, profile->nodes[i].line);
        packed_end_row(&table);
    }
    packed_finish(&table, path, "stack");
}

typedef struct {
    const Profile *profile;
    cJSON *stops, *paths;
    Map path_indexes; /* by node */
    size_t path_count;
} StopLists;

static size_t path_index(StopLists *lists, uint32_t node) {
    size_t index = map_number(&lists->path_indexes, &node, sizeof node);
    if (index == lists->path_count) {
        add_path(json_add_object(lists->paths, NULL), lists->profile, node);
        lists->path_count++;
    }
    return index;
}

static void add_stops_of(StopLists *lists, const Process *process, size_t process_index) {
    Verdict *verdicts = verdicts_on_stops(lists->profile, process);
    for (size_t i = 0; i < process->stop_count; i++) {
        cJSON *stop = json_add_object(lists->stops, NULL);
        json_add_u64(stop, "process", process_index);
        json_add_u64(stop, "tid", process->stops[i].tid);
        json_add_text(stop, "label", process->stops[i].label);
        json_add_u64(stop, "path", path_index(lists, process->stops[i].node));
        json_add_text(stop, "verdict", verdict_text(verdicts[i]));
        json_add_u64(stop, "doubt", verdicts[i]);
    }
    free(verdicts);
}

void html_add_stops(cJSON *object, const Profile *profile, const Process *const *order) {
    StopLists lists = {profile, json_add_array(object, "stops"), .paths = json_add_array(object, "stop_paths")};
    for (size_t i = 0; i < profile->process_count; i++)
        add_stops_of(&lists, order[i], i);
    map_free(&lists.path_indexes);
    json_add_text(object, "verdict_note", VERDICT_NOTE);
}
