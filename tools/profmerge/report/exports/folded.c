/* Folded stacks, the input of flame graph tools: frames joined by semicolons, a space and a number. */
#include "base/map.h"
#include "base/number.h"
#include "base/text/text.h"
#include "profile/fold.h"
#include "profile/node_cost.h"
#include "profile/query.h"
#include "report/exports/figures.h"
#include "report/exports/names.h"

#include <inttypes.h>
#include <string.h>

/* A calling path by functions: paths that differ only in their lines are one. */
typedef struct {
    uint32_t parent; /* NO_INDEX at the bottom */
    uint32_t name;   /* in Frames.names */
    uint64_t value;
} Frame;

typedef struct {
    Frame *items;
    size_t count;
    Map index;
    char **names; /* as they are written; each once, since a few names may make millions of frames */
    size_t name_count;
    Map name_index;
} Frames;

/* flamegraph.pl would take a number at the end of a name for the first of two values. */
static char *frame_name(const char *name) {
    char *safe = text_safe(name), *whole = name_without(safe, ';');
    const char *space = strrchr(whole, ' ');
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0') {
        free(safe);
        safe = whole;
        whole = xformat("%.*s\xc2\xa0%s", (int)(space - safe), safe, space + 1); /* a no-break space */
    }
    free(safe);
    return whole;
}

static uint32_t frame_of(Frames *frames, uint32_t parent, const char *name) {
    const uint32_t key[] = {parent, (uint32_t)map_number(&frames->name_index, name, strlen(name))};
    if (key[1] == frames->name_count)
        *ARRAY_PUSH(frames->names, frames->name_count) = frame_name(name);
    size_t index = map_number(&frames->index, key, sizeof key);
    if (index == frames->count)
        *ARRAY_PUSH(frames->items, frames->count) = (Frame){.parent = parent, .name = key[1]};
    return (uint32_t)index;
}

static void charge(Frames *frames, uint32_t frame, uint64_t value) {
    frames->items[frame].value = add_u64(frames->items[frame].value, value);
}

static void add_paths(Frames *frames, const Profile *profile, const Names *names, Measure measure) {
    uint32_t *frame_of_node = xcalloc(profile->node_count, sizeof *frame_of_node);
    Fold fold = fold_new(profile, MEASURE_BIT(measure));
    for (size_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        if (i != ROOT_NODE && fold.totals[measure][i] == 0)
            continue;
        bool at_bottom = i == ROOT_NODE || (node->parent == ROOT_NODE && !node->library);
        frame_of_node[i] = frame_of(frames, at_bottom ? NO_INDEX : frame_of_node[node->parent],
                                    node->library ? node->library : names_function(names, node->function));
        charge(frames, frame_of_node[i], node_value(profile, node, measure));
    }
    fold_free(&fold);
    free(frame_of_node);
}

static void add_pathless(Frames *frames, const Profile *profile, const Names *names, Measure measure) {
    size_t count = 0;
    PathlessCost *costs = pathless_costs(profile, &count);
    for (size_t i = 0; i < count; i++)
        if (costs[i].values[measure] > 0)
            charge(frames, frame_of(frames, NO_INDEX, names_function(names, costs[i].function)),
                   costs[i].values[measure]);
    free(costs);
}

static void add_library_costs(Frames *frames, const Profile *profile, const Names *names) {
    for (size_t i = 0; i < profile->library_cost_count; i++)
        charge(frames, frame_of(frames, frame_of(frames, NO_INDEX, OUTSIDE_NAME), names->library[i]),
               profile->library_costs[i].instructions);
}

static void write_stack(const Frames *frames, uint32_t top, FILE *out) {
    uint32_t *path = NULL;
    size_t depth = 0;
    for (uint32_t frame = top; frame != NO_INDEX; frame = frames->items[frame].parent)
        *ARRAY_PUSH(path, depth) = frame;
    while (depth-- > 0)
        (void)fprintf(out, "%s%c", frames->names[frames->items[path[depth]].name], depth > 0 ? ';' : ' ');
    (void)fprintf(out, "%" PRIu64 "\n", frames->items[top].value);
    free(path);
}

static bool write_folded(const View *view, Measure metric, Error *error) {
    ExportedMeasures exported;
    if (!choose_measures(view->profile, metric, &exported, error))
        return false;
    Measure measure = exported.items[0];
    /* The format has no place for the metric's name. */
    if (metric == NO_MEASURE && !profile_has_time(view->profile))
        print_note("the profile has no CPU time, so the stacks show %s; --metric picks another column",
                   measures[measure].name);
    if (view->profile->totals[measure] == 0)
        print_note("%s is 0 throughout, so there are no stacks", measures[measure].name);

    Names names = names_of(view->profile, view->sources, NAMES_DISTINCT_IN_PROFILE);
    Frames frames = {0};
    add_paths(&frames, view->profile, &names, measure);
    add_pathless(&frames, view->profile, &names, measure);
    if (measure == MEASURE_INSTRUCTIONS)
        add_library_costs(&frames, view->profile, &names);
    for (uint32_t i = 0; i < frames.count; i++)
        if (frames.items[i].value > 0)
            write_stack(&frames, i, view->out);
    strings_free(frames.names, frames.name_count);
    map_free(&frames.name_index);
    free(frames.items);
    map_free(&frames.index);
    names_free(&names);
    return true;
}

const ExportFormat folded_format = {.name = "folded", .takes_metric = true, .write = write_folded};
