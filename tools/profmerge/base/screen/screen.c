/* Output for a person at a terminal. */
#include "base/screen/screen.h"

#include "base/error.h"
#include "base/screen/fold.h"
#include "base/screen/pager.h"
#include "base/text/figure.h"

#include <assert.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

static struct {
    FILE *stream; /* null while none is open */
    FILE *target;
    ScreenOptions options;
    char *text;
    size_t size;
} screen;

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream == screen.stream ? screen.target : stream));
}

static struct winsize window_of(FILE *stream) {
    struct winsize window = {0};
    (void)ioctl(fileno(stream), TIOCGWINSZ, &window);
    return window;
}

/* A terminal that was never told its size, as that of some CI jobs, says 0. Then no width is assumed. */
size_t terminal_width(FILE *stream) {
    if (!isatty(fileno(stream)))
        return 0;
    const char *given = getenv("COLUMNS");
    uint64_t columns = 0;
    return given && parse_u64(given, &columns) && columns > 0 && columns <= USHRT_MAX ? columns
                                                                                      : window_of(stream).ws_col;
}

size_t screen_width(FILE *stream) {
    return stream == screen.stream ? screen.options.width : 0;
}

void screen_hang(FILE *stream) {
    if (screen_width(stream) > 0)
        (void)fputs(FOLD_HANG, stream);
}

FILE *screen_open(FILE *target, ScreenOptions options) {
    assert(!screen.stream);
    options.page &= target == stdout && is_terminal(target);
    if (options.width == 0 && !options.page)
        return target;
    screen.target = target;
    screen.options = options;
    screen.stream = open_memstream(&screen.text, &screen.size);
    return screen.stream ? screen.stream : target;
}

/* Whether the text, with the prompt after it, needs more rows than the terminal has. */
static bool is_long(const char *text, FILE *terminal) {
    struct winsize window = window_of(terminal);
    size_t columns = window.ws_col ? window.ws_col : USUAL_COLUMNS, room = window.ws_row ? window.ws_row : USUAL_ROWS;
    size_t rows = 0;
    while (*text && rows < room) {
        size_t size = strcspn(text, "\n");
        rows += screen.options.width > 0 || size == 0 ? 1 : (size + columns - 1) / columns;
        text += size + (text[size] == '\n');
    }
    return rows >= room;
}

void screen_close(FILE *stream) {
    if (stream != screen.stream)
        return;
    screen.stream = NULL;
    if (fclose(stream) != 0)
        die("out of memory while writing the report");
    char *text = screen.options.width > 0 ? fold_lines(screen.text, screen.options.width) : screen.text;
    size_t size = text == screen.text ? screen.size : strlen(text);
    if (!(screen.options.page && is_long(text, screen.target) && pager_show(text, size)))
        (void)fwrite(text, 1, size, screen.target);
    if (text != screen.text)
        free(text);
    free(screen.text);
}
