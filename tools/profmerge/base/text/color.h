/* When to use colour, and which. */
#ifndef PROFMERGE_BASE_TEXT_COLOR_H
#define PROFMERGE_BASE_TEXT_COLOR_H

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COLOR_NONE,
    COLOR_BOLD,
    COLOR_DIM,
    COLOR_RED,
    COLOR_GREEN,
    COLOR_YELLOW,
    COLOR_CYAN,
    COLOR_BOLD_RED
} Color;

/* True on a terminal, unless NO_COLOR is set and not empty, or TERM is "dumb". */
bool color_wanted(FILE *stream);
/* The colour of a share, from 0 to 1, of some cost. */
Color color_of_heat(double share);
/* The escape sequences around coloured text; empty unless `enabled`. */
const char *color_start(Color color, bool enabled);
const char *color_end(Color color, bool enabled);

#endif
