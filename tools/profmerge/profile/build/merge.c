/* Adds one profile to another. */
#include "profile/build/builder.h"

#include "base/memory.h"
#include "profile/build/renumber.h"

static void merge_code(Profile *into, const Profile *from, Renumbering *to) {
    to->files = xcalloc(from->file_count, sizeof *to->files);
    for (size_t i = 0; i < from->file_count; i++)
        to->files[i] = profile_add_file(into, &from->files[i]);
    to->functions = xcalloc(from->function_count, sizeof *to->functions);
    for (size_t i = 0; i < from->function_count; i++) {
        Function function = from->functions[i];
        function.file = to->files[function.file];
        to->functions[i] = profile_add_function(into, &function);
    }
}

static void merge_figures(Profile *into, const Profile *from, const Renumbering *to) {
    for (size_t i = 0; i < from->piece_count; i++) {
        Piece piece = renumber_piece(to, from->pieces[i]);
        profile_add_piece(into, &piece);
    }
    for (size_t i = 0; i < from->loop_count; i++) {
        Loop loop = renumber_loop(to, from->loops[i]);
        profile_add_loop(into, &loop);
    }
    for (size_t i = 0; i < from->call_count; i++) {
        Call call = renumber_call(to, from->calls[i]);
        profile_add_call(into, &call);
    }
    for (size_t i = 0; i < from->fact_count; i++) {
        LineFact fact = renumber_fact(to, from->facts[i]);
        profile_add_fact(into, &fact);
    }
}

static void merge_nodes(Profile *into, const Profile *from, Renumbering *to) {
    to->nodes = xcalloc(from->node_count, sizeof *to->nodes);
    for (size_t i = 0; i < from->node_count; i++) {
        const Node *node = &from->nodes[i];
        if (node->library)
            to->nodes[i] = profile_add_library_node(into, to->nodes[node->parent], node->library);
        else if (i != ROOT_NODE)
            to->nodes[i] = profile_add_node(into, to->nodes[node->parent], renumbered(to->functions, node->function),
                                            renumbered(to->files, node->file), node->line);
        amounts_merge(into->nodes[to->nodes[i]].values, node->values, ALL_MEASURES);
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
    Renumbering to = {0};
    merge_code(into, from, &to);
    merge_figures(into, from, &to);
    merge_nodes(into, from, &to);
    merge_runs(into, from, &to);
    renumbering_free(&to);
    for (size_t i = 0; i < from->warning_count; i++)
        profile_add_warning(into, "%s", from->warnings[i]);
    into->measured |= from->measured;
    into->sampling |= from->sampling;
    into->older_runs += from->older_runs;
}
