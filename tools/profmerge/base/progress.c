/* A progress bar on stderr. */
#include "base/progress.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/screen/screen.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 24, FIRST_DRAW_NS = 250000000, REDRAW_NS = 100000000 };

static struct {
    const char *label; /* null when there is nothing to draw */
    size_t done, total;
    uint64_t next_draw_ns;
    int drawn; /* cells */
} bar;

void progress_begin(const char *label, size_t total) {
    progress_end();
    bar.label = total > 0 && isatty(STDERR_FILENO) ? label : NULL;
    bar.done = 0;
    bar.total = total;
    bar.next_draw_ns = monotonic_ns() + FIRST_DRAW_NS;
}

static void draw(void) {
    char cells[BAR_CELLS + 1] = {0};
    for (size_t i = 0; i < BAR_CELLS; i++)
        cells[i] = i * bar.total < bar.done * BAR_CELLS ? '#' : '-';
    char line[160];
    (void)snprintf(line, sizeof line, "%s [%s] %zu/%zu", bar.label, cells, bar.done, bar.total);
    size_t width = terminal_width(stderr);
    bar.drawn = fprintf(stderr, "\r%.*s", (int)(width ? width - 1 : sizeof line), line) - 1;
}

void progress_step(void) {
    if (!bar.label)
        return;
    bar.done = min_u64(bar.done + 1, bar.total);
    uint64_t now = monotonic_ns();
    if (now >= bar.next_draw_ns) {
        bar.next_draw_ns = now + REDRAW_NS;
        draw();
    }
}

void progress_erase(void) {
    if (bar.drawn > 0)
        (void)fprintf(stderr, "\r%*s\r", bar.drawn, "");
    bar.drawn = 0;
}

void progress_end(void) {
    progress_erase();
    bar.label = NULL;
}
