/* Output for a person at a terminal. A *screen* is a stream that collects a whole report. When it is closed, lines
 * that are too wide are broken, and a long report goes through the pager. So whatever a report prints, it fits. */
#ifndef PROFMERGE_BASE_SCREEN_SCREEN_H
#define PROFMERGE_BASE_SCREEN_SCREEN_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    size_t width; /* in cells, or 0 to leave the lines as they are */
    bool page;    /* it applies only if the target is standard output, and that is a terminal */
} ScreenOptions;

/* The stream to write to, which is the target itself if there is nothing to do. Only one screen is open at a time. */
FILE *screen_open(FILE *target, ScreenOptions options);
/* Passes what was written on to the target, which stays open. */
void screen_close(FILE *stream);

/* The width that a screen's lines must keep to, or 0 if there is none, as for any other stream. */
size_t screen_width(FILE *stream);
/* If the line that is being written has to be broken, its rest starts below this place. */
void screen_hang(FILE *stream);

/* Whether the stream is a terminal, or a screen for one. */
bool is_terminal(FILE *stream);
/* $COLUMNS or else the terminal's own width, in cells. It is 0 if the stream is no terminal. */
size_t terminal_width(FILE *stream);

#endif
