/* The labels of one process, and what its file says about the threads and the phases that had them. */
#include "profile/import/labelling.h"

#include "base/number.h"
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/import/thread_names.h"
#include "profile/labels.h"

static const char *phase_name(const ProcessFile *file, uint32_t label) {
    return label ? file->labels[label - 1]->text : "";
}

Labelling labelling_new(const ProcessFile *file, Locator *locator, Profile *profile) {
    Labelling labelling = {file, profile, crew_names_of(file, locator, profile),
                           .slices = xcalloc(file->parts.count, sizeof(uint32_t))};
    for (size_t i = 0; i < file->parts.count; i++) {
        Part part = file->parts.items[i];
        labelling.slices[i] = profile_add_slice(profile, labelling.crew_names[part.crew], phase_name(file, part.phase));
    }
    return labelling;
}

void labelling_free(Labelling *labelling) {
    strings_free(labelling->crew_names, labelling->file->parts.crew_count);
    free(labelling->slices);
}

/* A sample or a block is in a pause only if the pause began just as it was being recorded. */
uint32_t labelling_slice(const Labelling *labelling, uint32_t slice) {
    const Parts *parts = &labelling->file->parts;
    if (parts->of_slice[slice] != PAUSED_PART)
        return labelling->slices[parts->of_slice[slice]];
    uint32_t crew = parts->crew_of_tenant[labelling->file->slices[slice].tenant - 1];
    return profile_add_slice(labelling->profile, labelling->crew_names[crew], "");
}

const char *labelling_thread(const Labelling *labelling, uint32_t tid) {
    const ProcessFile *file = labelling->file;
    for (size_t i = 0; i < file->tenant_count; i++)
        if (file->tenants[i].tid == tid)
            return labelling->crew_names[file->parts.crew_of_tenant[i]];
    return NULL;
}

/* Null if it is not known. The watcher's numbers were read from a running process, and may be out of range. */
static const char *thread_of_wait(const Labelling *labelling, const WatchedStack *stack) {
    const ProcessFile *file = labelling->file;
    uint32_t seat = stack->leaf.seat, label = stack->leaf.label, crew = NO_INDEX;
    if (seat > 0 && seat <= file->tenant_count && file->tenants[seat - 1].tid == stack->tid)
        crew = file->parts.crew_of_tenant[seat - 1];
    else if (label > 0 && label <= file->label_count)
        crew = file->parts.crew_of_label[label - 1];
    return crew != NO_INDEX ? labelling->crew_names[crew] : NULL;
}

uint32_t labelling_slice_of_wait(Labelling *labelling, const WatchedStack *stack) {
    const ProcessFile *file = labelling->file;
    labelling->has_unlabelled_waits |= !stack->is_labelled;
    if (!stack->is_labelled || !(file->header.flags & LINEPROF_RAW_SLICED))
        return MAIN_SLICE;
    const char *thread = thread_of_wait(labelling, stack);
    labelling->has_unknown_thread |= !thread;
    uint32_t phase = stack->leaf.phase;
    bool is_phase = phase > 0 && phase <= file->label_count && file->labels[phase - 1]->kind == LINEPROF_LABEL_PHASE;
    return profile_add_slice(labelling->profile, thread ? thread : UNKNOWN_THREAD,
                             phase_name(file, is_phase ? phase : 0));
}

static void add_threads(Process *process, Map *by_label, const char *label, ThreadGroup threads) {
    size_t index = map_number(by_label, label, strlen(label));
    if (index < process->thread_group_count) {
        thread_group_add(&process->thread_groups[index], &threads);
        return;
    }
    threads.label = xstrdup(label);
    *ARRAY_PUSH(process->thread_groups, process->thread_group_count) = threads;
}

/* Until its process ends, a tenant's CPU time is known only from its samples. */
static void describe_threads(const Labelling *labelling, Process *process) {
    const ProcessFile *file = labelling->file;
    bool tenants_timed = file->header.ending != LINEPROF_RAW_NOT_ENDED || process->sampled;
    Map by_label = {0};
    for (size_t i = 0; i < file->tenant_count; i++) {
        uint64_t cpu_ns = tenants_timed ? file->tenants[i].cpu_ns : 0;
        if (file->tenants[i].tid)
            add_threads(process, &by_label, labelling->crew_names[file->parts.crew_of_tenant[i]],
                        (ThreadGroup){NULL, 1, tenants_timed, cpu_ns, cpu_ns, cpu_ns});
    }
    for (size_t i = 0; i < file->label_count; i++) {
        const struct lineprof_raw_label_figures *departed = lineprof_raw_label_figures(file->labels[i]);
        if (file->labels[i]->kind != LINEPROF_LABEL_PHASE && departed->uses > 0)
            add_threads(
                process, &by_label, labelling->crew_names[file->parts.crew_of_label[i]],
                (ThreadGroup){NULL, departed->uses, true, departed->time_ns, departed->least_ns, departed->most_ns});
    }
    if (labelling->has_unknown_thread)
        add_threads(process, &by_label, UNKNOWN_THREAD, (ThreadGroup){0});
    map_free(&by_label);
}

/* Two names can become one when they are made valid UTF-8. */
static void add_phase(Process *process, Map *by_name, const struct lineprof_raw_label *label) {
    const struct lineprof_raw_label_figures *figures = lineprof_raw_label_figures(label);
    char *name = text_copy_utf8(label->text);
    size_t index = map_number(by_name, name, strlen(name));
    if (index == process->phase_count)
        ARRAY_PUSH(process->phases, process->phase_count)->name = name;
    else
        free(name);
    Phase *phase = &process->phases[index];
    uint64_t last_spell_ns = figures->begun_ns ? subtract_u64(process->wall_ns, figures->begun_ns - 1) : 0;
    phase->starts = add_u64(phase->starts, figures->uses);
    phase->wall_ns = add_u64(phase->wall_ns, add_u64(figures->time_ns, last_spell_ns));
    phase->work = add_u64(phase->work, figures->work);
}

static void describe_phases(const ProcessFile *file, Process *process) {
    bool any = false;
    for (size_t i = 0; i < file->label_count; i++)
        any |= file->labels[i]->kind == LINEPROF_LABEL_PHASE &&
               (*file->labels[i]->text || lineprof_raw_label_figures(file->labels[i])->work > 0);
    Map by_name = {0};
    for (size_t i = 0; any && i < file->label_count; i++)
        if (file->labels[i]->kind == LINEPROF_LABEL_PHASE && lineprof_raw_label_figures(file->labels[i])->uses > 0)
            add_phase(process, &by_name, file->labels[i]);
    map_free(&by_name);
}

void labelling_describe(const Labelling *labelling, Process *process) {
    const struct lineprof_raw_header *header = &labelling->file->header;
    process->sliced = (header->flags & LINEPROF_RAW_SLICED) && !(header->losses & LINEPROF_LOST_SLICES) &&
                      !labelling->has_unlabelled_waits;
    if (!process->sliced)
        return;
    describe_threads(labelling, process);
    describe_phases(labelling->file, process);
}
