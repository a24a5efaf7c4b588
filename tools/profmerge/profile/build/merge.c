/* Adds one profile to another. */
#include "profile/build/builder.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/heap_peak.h"
#include "profile/build/portions.h"
#include "profile/node_cost.h"

/* `skipped` is a measure of nodes to leave out, or NO_MEASURE. */
static void merge_figures(Profile *into, const Profile *from, const Renumbering *to, Measure skipped) {
    for (size_t i = 0; i < from->function_count; i++) {
        Function *function = &into->functions[to->functions[i]];
        function->calls = add_u64(function->calls, from->functions[i].calls);
    }
    for (size_t i = 0; i < from->node_count; i++) {
        Amounts cost;
        node_amounts(from, &from->nodes[i], cost);
        if (skipped != NO_MEASURE)
            cost[skipped] = 0;
        node_add_cost(into, &into->nodes[to->nodes[i]], cost);
    }
    for (size_t i = 0; i < from->library_cost_count; i++)
        to->library_costs[i] =
            profile_add_library_cost(into, from->library_costs[i].name, from->library_costs[i].instructions);
    for (TableId table = 0; table < FIGURE_TABLE_LIMIT; table++) {
        for (size_t i = 0; i < table_count(from, table); i++) {
            FigureRow row = table_copy_row(from, table, i);
            renumber_row(to, table, &row);
            to->figures[table][i] = profile_add_row(into, table, &row);
        }
    }
    for (size_t i = 0; i < from->portion_count; i++) {
        Portion portion = from->portions[i];
        if (!portion_is_of_path(&portion, skipped) && renumber_portion(to, &portion))
            portions_add(into, portion);
    }
}

uint32_t *profile_merge_runs(Profile *into, const Profile *from, const uint32_t *files) {
    uint32_t *runs = xcalloc(from->run_count, sizeof *runs);
    for (size_t i = 0; i < from->run_count; i++) {
        const Run *old = &from->runs[i];
        Run run = *old;
        run.files = xcalloc(old->file_count, sizeof *run.files);
        run.file_count = 0;
        for (size_t j = 0; j < old->file_count; j++)
            if (files[old->files[j]] != NO_INDEX)
                run.files[run.file_count++] = files[old->files[j]];
        runs[i] = profile_add_run(into, &run);
        free(run.files);
    }
    return runs;
}

static void merge_units(Profile *into, const Profile *from) {
    uint32_t *compilers = xcalloc(from->compiler_count, sizeof *compilers);
    for (size_t i = 0; i < from->compiler_count; i++)
        compilers[i] = profile_add_compiler(into, &from->compilers[i]);
    for (size_t i = 0; i < from->unit_count; i++)
        profile_add_unit(into, from->units[i].path, compilers[from->units[i].compiler]);
    free(compilers);
}

void profile_merge_properties(Profile *into, const Profile *from) {
    merge_units(into, from);
    for (size_t i = 0; i < from->warning_count; i++)
        profile_add_warning(into, "%s", from->warnings[i]);
    into->measured |= from->measured;
    into->sampling |= from->sampling;
    into->is_window |= from->is_window;
    into->older_runs += from->older_runs;
    into->overhead.cpu_ns = add_u64(into->overhead.cpu_ns, from->overhead.cpu_ns);
    into->overhead.wait_ns = add_u64(into->overhead.wait_ns, from->overhead.wait_ns);
}

void profile_merge(Profile *into, const Profile *from) {
    Renumbering to = renumbering_between(from, into);
    bool has_peak = peak_is_higher(profile_peak_process(from), profile_peak_process(into));
    if (has_peak)
        profile_forget_peak(into);
    MeasureSet lacked = ~(has_peak ? from : into)->measured & MEASURE_BIT(MEASURE_AT_PEAK_BYTES);
    merge_figures(into, from, &to, has_peak ? NO_MEASURE : MEASURE_AT_PEAK_BYTES);
    to.runs = profile_merge_runs(into, from, to.files);
    for (size_t i = 0; i < from->process_count; i++) {
        uint32_t at = profile_add_process(into, &from->processes[i]);
        renumber_process(&to, &into->processes[at]);
    }
    renumbering_free(&to);
    profile_merge_properties(into, from);
    into->measured &= ~lacked;
}
