/* Matches the indexes of two profiles, and rewrites the indexes in a row. */
#include "profile/build/renumber.h"

#include "base/memory.h"
#include "profile/build/builder.h"

Renumbering renumbering_between(const Profile *from, Profile *into) {
    Renumbering to = {.files = xcalloc(from->file_count, sizeof *to.files),
                      .functions = xcalloc(from->function_count, sizeof *to.functions),
                      .nodes = xcalloc(from->node_count, sizeof *to.nodes)};
    for (size_t i = 0; i < from->file_count; i++)
        to.files[i] = profile_add_file(into, &from->files[i]);
    for (size_t i = 0; i < from->function_count; i++) {
        Function function = from->functions[i];
        function.file = to.files[function.file];
        function.calls = 0;
        to.functions[i] = profile_add_function(into, &function);
    }
    for (size_t i = ROOT_NODE + 1; i < from->node_count; i++) {
        const Node *node = &from->nodes[i];
        uint32_t parent = to.nodes[node->parent];
        if (node->library)
            to.nodes[i] = profile_add_library_node(into, parent, node->library);
        else
            to.nodes[i] =
                profile_add_node(into, parent, to.functions[node->function], to.files[node->file], node->line);
        into->nodes[to.nodes[i]].inlined |= node->inlined;
    }
    for (TableId table = 0; table < FIGURE_TABLE_LIMIT; table++)
        to.figures[table] = xcalloc(table_count(from, table), sizeof(uint32_t));
    to.library_costs = xcalloc(from->library_cost_count, sizeof *to.library_costs);
    to.slices = xcalloc(from->slice_count, sizeof *to.slices);
    for (size_t i = 0; i < from->slice_count; i++)
        to.slices[i] = profile_add_slice(into, from->slices[i].thread, from->slices[i].phase);
    return to;
}

void renumbering_free(Renumbering *to) {
    free(to->files);
    free(to->functions);
    free(to->nodes);
    free(to->runs);
    for (TableId table = 0; table < FIGURE_TABLE_LIMIT; table++)
        free(to->figures[table]);
    free(to->library_costs);
    free(to->slices);
}

void renumber_row(const Renumbering *to, TableId table, FigureRow *row) {
    row->function = renumbered(to->functions, row->function);
    row->file = renumbered(to->files, row->file);
    if (table == TABLE_CALLS)
        row->call.callee = renumbered(to->functions, row->call.callee);
}

/* Lines are numbered from 1, so a place with line 0 was never set, and its file is not an index. */
static void renumber_place(const Renumbering *to, Place *place) {
    if (place->line == 0 || place->file == NO_INDEX)
        *place = (Place){.file = NO_INDEX};
    else
        place->file = to->files[place->file];
}

void renumber_process(const Renumbering *to, Process *process) {
    process->run = renumbered(to->runs, process->run);
    renumber_place(to, &process->heap_peak_place);
    for (size_t i = 0; i < process->line_heap_count; i++)
        renumber_place(to, &process->line_heaps[i].place);
    for (size_t i = 0; i < process->stop_count; i++)
        process->stops[i].node = renumbered(to->nodes, process->stops[i].node);
}

static const uint32_t *new_rows(const Renumbering *to, TableId table) {
    if (table < FIGURE_TABLE_LIMIT)
        return to->figures[table];
    return table == TABLE_NODES ? to->nodes : table == TABLE_FUNCTIONS ? to->functions : to->library_costs;
}

bool renumber_portion(const Renumbering *to, Portion *portion) {
    const uint32_t *rows = new_rows(to, portion->table);
    if (rows)
        portion->row = rows[portion->row];
    if (to->slices)
        portion->slice = to->slices[portion->slice];
    return portion->row != NO_INDEX;
}
