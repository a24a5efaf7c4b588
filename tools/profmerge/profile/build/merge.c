/* Adds one profile to another. */
#include "profile/build/builder.h"

#include "base/memory.h"
#include "base/number.h"
#include "profile/build/renumber.h"

static void merge_figures(Profile *into, const Profile *from, const Renumbering *to) {
    for (size_t i = 0; i < from->function_count; i++) {
        Function *function = &into->functions[to->functions[i]];
        function->calls = add_u64(function->calls, from->functions[i].calls);
    }
    for (size_t i = 0; i < from->node_count; i++)
        amounts_merge(into->nodes[to->nodes[i]].values, from->nodes[i].values, ALL_MEASURES);
    for (TableId table = 0; table < FIGURE_TABLE_LIMIT; table++) {
        for (size_t i = 0; i < table_count(from, table); i++) {
            FigureRow row = table_copy_row(from, table, i);
            renumber_row(to, table, &row);
            profile_add_row(into, table, &row);
        }
    }
}

static void merge_runs(Profile *into, const Profile *from, Renumbering *to) {
    to->runs = xcalloc(from->run_count, sizeof *to->runs);
    for (size_t i = 0; i < from->run_count; i++) {
        Run run = from->runs[i];
        run.files = xcalloc(run.file_count, sizeof *run.files);
        for (size_t j = 0; j < run.file_count; j++)
            run.files[j] = to->files[from->runs[i].files[j]];
        to->runs[i] = profile_add_run(into, &run);
        free(run.files);
    }
    for (size_t i = 0; i < from->process_count; i++) {
        uint32_t at = profile_add_process(into, &from->processes[i]);
        renumber_process(to, &into->processes[at]);
    }
}

void profile_merge(Profile *into, const Profile *from) {
    Renumbering to = renumbering_between(from, into);
    merge_figures(into, from, &to);
    merge_runs(into, from, &to);
    renumbering_free(&to);
    for (size_t i = 0; i < from->warning_count; i++)
        profile_add_warning(into, "%s", from->warnings[i]);
    into->measured |= from->measured;
    into->sampling |= from->sampling;
    into->older_runs += from->older_runs;
}
