/* A site becomes one node for each line that was inlined at it. Nodes are made only for the paths that are asked
 * for. */
#include "profile/import/paths.h"

#include "profile/build/builder.h"
#include "profile/import/code.h"
#include "profile/raw/bounds.h"

#define STEP_BITS 15

typedef struct {
    const void *via; /* a site, or the name of a library function */
    uint32_t from, to;
} Step;

struct StepCache {
    Step steps[1 << STEP_BITS];
};

StepCache *step_cache_new(void) {
    return xcalloc(1, sizeof(StepCache));
}

/* Gives the cache's entry for a step. If the step was not in the cache, the entry's `to` is ROOT_NODE, and the caller
 * sets it. */
static Step *find_step(StepCache *cache, uint32_t from, const void *via) {
    uint64_t hash = ((uintptr_t)via ^ (uint64_t)from << 24) * UINT64_C(0x9e3779b97f4a7c15);
    Step *step = &cache->steps[hash >> (64 - STEP_BITS)];
    if (step->via != via || step->from != from)
        *step = (Step){via, from, ROOT_NODE};
    return step;
}

Paths paths_new(const ProcessFile *file, Profile *profile, StepCache *steps) {
    Paths paths = {.file = file, .profile = profile, .steps = steps};
    paths.nodes = xcalloc(file->context_count, sizeof *paths.nodes);
    paths.pending = xcalloc(file->context_count, sizeof *paths.pending);
    return paths;
}

void paths_free(Paths *paths) {
    free(paths->nodes);
    free(paths->pending);
}

Frame site_frame(Site site, uint32_t index) {
    const CodeUnit *unit = site.owner->unit;
    return unit_frame(unit, unit->description.frames[site.site->first_frame + index]);
}

uint32_t paths_extend(Paths *paths, uint32_t node, uint32_t site) {
    Site found = process_file_site(paths->file, site);
    if (!found.owner)
        return node;
    Step *step = find_step(paths->steps, node, found.site);
    if (step->to != ROOT_NODE)
        return step->to;
    for (uint32_t i = found.site->frame_count; i > 0; i--) {
        Frame frame = site_frame(found, i - 1);
        node = profile_add_node(paths->profile, node, frame.function, frame.file, frame.line);
    }
    step->to = node;
    return node;
}

uint32_t paths_context(Paths *paths, uint32_t context) {
    const struct lineprof_raw_context *contexts = paths->file->contexts;
    size_t missing = 0;
    for (; context != 0 && paths->nodes[context] == ROOT_NODE; context = contexts[context].parent)
        paths->pending[missing++] = context;
    uint32_t node = paths->nodes[context];
    while (missing > 0) {
        context = paths->pending[--missing];
        node = paths->nodes[context] = paths_extend(paths, node, contexts[context].site);
    }
    return node;
}

uint32_t paths_stack(Paths *paths, const uint32_t *sites, size_t depth) {
    size_t first = depth;
    for (size_t frames = 0; first > 0; first--) {
        Site found = process_file_site(paths->file, sites[first - 1]);
        frames += found.owner ? found.site->frame_count : 0;
        if (frames > MAX_PATH_FRAMES)
            break;
    }
    uint32_t node = ROOT_NODE;
    for (size_t i = first; i < depth; i++)
        node = paths_extend(paths, node, sites[i]);
    return node;
}

const char *paths_library_callee(const Paths *paths, uint32_t site) {
    Site found = process_file_site(paths->file, site);
    if (!found.owner || resolve_callee(paths->file, found.owner, found.site->callee) != NO_INDEX)
        return NULL;
    const char *name = unit_name(found.owner->unit, found.site->callee);
    return *name ? name : NULL;
}

uint32_t paths_leaf(Paths *paths, uint32_t node, const char *library) {
    if (!library)
        return node;
    Step *step = find_step(paths->steps, node, library);
    if (step->to == ROOT_NODE)
        step->to = profile_add_library_node(paths->profile, node, library);
    return step->to;
}
