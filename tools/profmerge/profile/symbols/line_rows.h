/* The rows of a DWARF line table, sequence by sequence.
 *
 * libdw can list the rows too, but it sorts those of all sequences together. The linker leaves the
 * sequence of a function that it discarded at address 0, and in a position-independent file a large
 * one reaches into real code. Its rows could then not be told from the true ones. */
#ifndef PROFMERGE_PROFILE_SYMBOLS_LINE_ROWS_H
#define PROFMERGE_PROFILE_SYMBOLS_LINE_ROWS_H

#include "base/cursor.h"
#include "profile/symbols/ranges.h"

typedef struct {
    uint32_t file, line, column; /* line 0: the compiler could name no single line */
} LineRow;

typedef struct {
    LineRow *rows;
    size_t count;
    Ranges ranges; /* sorted; each has the index of its row */
} LineRows;

/* Reads the table, of DWARF 2 to 5, that `in` starts with. Leaves out sequences that start below
 * `code_start`, and what follows any damage. */
LineRows line_rows_read(Cursor in, uint64_t code_start);
void line_rows_free(LineRows *rows);

#endif
