/* Gathers the slices of one raw file into parts. */
#include "profile/raw/parts.h"

#include "base/number.h"
#include "profile/query.h"
#include "profile/raw/process_file.h"

static uint32_t add_crew(Parts *parts, uint32_t label) {
    parts->crews[parts->crew_count].label = label;
    return (uint32_t)parts->crew_count++;
}

static uint32_t crew_of_label(Parts *parts, uint32_t label) {
    if (parts->crew_of_label[label - 1] == NO_INDEX)
        parts->crew_of_label[label - 1] = add_crew(parts, label);
    return parts->crew_of_label[label - 1];
}

static void find_crews(const ProcessFile *file, Parts *parts) {
    for (size_t i = 0; i < file->tenant_count; i++) {
        const struct lineprof_raw_tenant *tenant = &file->tenants[i];
        bool is_alone =
            !tenant->label || (tenant->tid && file->labels[tenant->label - 1]->kind == LINEPROF_LABEL_START);
        parts->crew_of_tenant[i] = is_alone ? add_crew(parts, tenant->label) : crew_of_label(parts, tenant->label);
        parts->crews[parts->crew_of_tenant[i]].threads += tenant->tid != 0;
    }
    for (uint32_t label = 1; label <= file->label_count; label++) {
        uint64_t departed = lineprof_raw_label_figures(file->labels[label - 1])->uses;
        if (file->labels[label - 1]->kind == LINEPROF_LABEL_PHASE || departed == 0)
            continue;
        uint32_t crew = crew_of_label(parts, label);
        parts->crews[crew].threads = add_u64(parts->crews[crew].threads, departed);
    }
}

static Part part_for(const ProcessFile *file, Parts *parts, size_t number) {
    const struct lineprof_raw_slice *slice = &file->slices[number];
    return (Part){slice->label ? crew_of_label(parts, slice->label) : parts->crew_of_tenant[slice->tenant - 1],
                  slice->phase};
}

static int compare_parts(const void *left, const void *right) {
    const Part *a = left, *b = right;
    return a->crew != b->crew ? compare_u64(a->crew, b->crew) : compare_u64(a->phase, b->phase);
}

static void list_parts(const ProcessFile *file, Parts *parts) {
    Map seen = {0};
    for (size_t i = 1; i < file->slice_count; i++) {
        Part part = part_for(file, parts, i);
        if (part.phase != LINEPROF_RAW_PAUSE_PHASE && map_add(&seen, &part, sizeof part))
            *ARRAY_PUSH(parts->items, parts->count) = part;
    }
    map_free(&seen);
    if (parts->count == 0)
        ARRAY_PUSH(parts->items, parts->count)->crew = parts->crew_count ? 0 : add_crew(parts, 0);
    array_sort(parts->items, parts->count, sizeof(Part), compare_parts);
}

Parts parts_of(const ProcessFile *file) {
    Parts parts = {.crews = xcalloc(file->tenant_count + file->label_count + 1, sizeof(Crew)),
                   .of_slice = xcalloc(file->slice_count, sizeof(uint32_t)),
                   .crew_of_tenant = xcalloc(file->tenant_count, sizeof(uint32_t)),
                   .crew_of_label = unset_indexes(file->label_count)};
    find_crews(file, &parts);
    list_parts(file, &parts);
    for (size_t i = 1; i < file->slice_count; i++) {
        Part wanted = part_for(file, &parts, i);
        const Part *found = bsearch(&wanted, parts.items, parts.count, sizeof wanted, compare_parts);
        parts.of_slice[i] = found ? (uint32_t)(found - parts.items) : PAUSED_PART;
    }
    return parts;
}

void parts_free(Parts *parts) {
    free(parts->crews);
    free(parts->items);
    free(parts->of_slice);
    free(parts->crew_of_tenant);
    free(parts->crew_of_label);
}
