/* The layout of each stored table. */
#include "profile/build/tables.h"

#include "base/memory.h"

#include <assert.h>

#define ROWS(type, rows, count) \
    .rows_at = offsetof(Profile, rows), .count_at = offsetof(Profile, count), .row_size = sizeof(type)
#define KEY(type, first, last) .key_at = offsetof(type, first), .key_end = offsetof(type, last) + sizeof((type){0}.last)
#define TEXT(type, field) .has_text = true, .text_at = offsetof(type, field)
#define FIGURES(type, first) .figures_at = offsetof(type, first)

_Static_assert(offsetof(Piece, line) == offsetof(FigureRow, line) &&
                   offsetof(Loop, line) == offsetof(FigureRow, line) &&
                   offsetof(Call, line) == offsetof(FigureRow, line) &&
                   offsetof(LineFact, line) == offsetof(FigureRow, line),
               "a FigureRow reads the first fields of all four alike");
_Static_assert(offsetof(Loop, part) == offsetof(Piece, part), "loops are sorted as if they were pieces");

const TableLayout table_layouts[TABLE_LIMIT] = {
    [TABLE_PIECES] = {ROWS(Piece, pieces, piece_count), KEY(Piece, function, part), FIGURES(Piece, count)},
    [TABLE_LOOPS] = {ROWS(Loop, loops, loop_count), KEY(Loop, function, part), FIGURES(Loop, entries)},
    [TABLE_CALLS] = {ROWS(Call, calls, call_count), KEY(Call, caller, callee), FIGURES(Call, count)},
    [TABLE_FACTS] = {ROWS(LineFact, facts, fact_count), KEY(LineFact, function, line), FIGURES(LineFact, values)},
    [TABLE_FILES] = {ROWS(SourceFile, files, file_count)},
    [TABLE_COMPILERS] = {ROWS(Compiler, compilers, compiler_count), KEY(Compiler, hash, hash), TEXT(Compiler, flags)},
    [TABLE_UNITS] = {ROWS(Unit, units, unit_count), KEY(Unit, compiler, compiler), TEXT(Unit, path)},
    [TABLE_FUNCTIONS] = {ROWS(Function, functions, function_count), KEY(Function, tag, column)},
    [TABLE_NODES] = {ROWS(Node, nodes, node_count)},
    [TABLE_LIBRARY_COSTS] = {ROWS(LibraryCost, library_costs, library_cost_count), TEXT(LibraryCost, name)},
    [TABLE_SLICES] = {ROWS(Slice, slices, slice_count), KEY(Slice, hash, hash), TEXT(Slice, thread)},
    [TABLE_RUNS] = {ROWS(Run, runs, run_count), TEXT(Run, id)},
    [TABLE_PROCESSES] = {ROWS(Process, processes, process_count), TEXT(Process, id)},
    [TABLE_WARNINGS] = {ROWS(char *, warnings, warning_count), .has_text = true},
};

void table_append(Profile *profile, TableId table, const void *row) {
    const TableLayout *layout = &table_layouts[table];
    void **rows = (void **)((char *)profile + layout->rows_at);
    size_t *count = (size_t *)((char *)profile + layout->count_at);
    *rows = array_grow(*rows, *count, layout->row_size);
    memcpy(table_row(profile, table, (*count)++), row, layout->row_size);
}

FigureRow table_copy_row(const Profile *profile, TableId table, size_t index) {
    assert(table < FIGURE_TABLE_LIMIT);
    FigureRow row;
    memcpy(&row, table_row(profile, table, index), table_layouts[table].row_size);
    return row;
}

uint64_t *table_figures(TableId table, FigureRow *row, size_t *count) {
    assert(table < FIGURE_TABLE_LIMIT);
    *count = (table_layouts[table].row_size - table_layouts[table].figures_at) / sizeof(uint64_t);
    return (uint64_t *)((char *)row + table_layouts[table].figures_at);
}
