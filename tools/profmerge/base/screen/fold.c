/* Breaks lines that are too long for a terminal. */
#include "base/screen/fold.h"

#include "base/number.h"
#include "base/text/text.h"

#include <ctype.h>
#include <string.h>

enum { LEAST_ROOM = 16, SMALL_INDENT = 2 };

/* The size of the character, colour sequence or hang mark that the text starts with. Adds its cells to `column`. */
static size_t advance(const char *text, size_t *column) {
    if (*text == *FOLD_HANG)
        return 1;
    if (text[0] == '\033' && text[1] == '[') {
        size_t size = 2 + strspn(text + 2, "0123456789;");
        return size + (text[size] == 'm');
    }
    return text_advance(text, column);
}

/* Where a line starts again after a break. A deep indent gives way, so that there is room for the words. */
static size_t indent_of(const char *line, const char *end, size_t width) {
    const char *hang = memchr(line, *FOLD_HANG, (size_t)(end - line));
    size_t indent = hang ? 0 : strspn(line, " ");
    while (hang && line < hang)
        line += advance(line, &indent);
    return indent + LEAST_ROOM <= width ? indent : min_u64(SMALL_INDENT, width / 2);
}

/* The end of the part that fits, if it starts at `column`. A figure stays with its unit where it can. */
static const char *find_break(const char *start, const char *end, size_t column, size_t indent, size_t width) {
    const char *at = start, *between_words = NULL, *after_figure = NULL;
    while (at < end) {
        if (*at == ' ' && at > start && at[-1] != ' ' && column > indent)
            *(isdigit((unsigned char)at[-1]) ? &after_figure : &between_words) = at;
        size_t size = advance(at, &column);
        if (column > width && at > start)
            return between_words ? between_words : after_figure ? after_figure : at;
        at += size;
    }
    return end;
}

static void add_without_marks(Buffer *out, const char *start, const char *end) {
    for (const char *mark; (mark = memchr(start, *FOLD_HANG, (size_t)(end - start))); start = mark + 1)
        buffer_add(out, start, (size_t)(mark - start));
    buffer_add(out, start, (size_t)(end - start));
}

static void add_line(Buffer *out, const char *line, const char *end, size_t width) {
    size_t indent = indent_of(line, end, width);
    for (size_t column = 0;; column = indent) {
        const char *stop = width > 0 ? find_break(line, end, column, indent, width) : end;
        add_without_marks(out, line, stop);
        line = stop + strspn(stop, " ");
        if (line == end)
            return;
        buffer_format(out, "\n%*s", (int)indent, "");
    }
}

char *fold_lines(const char *text, size_t width) {
    Buffer out = {0};
    while (*text) {
        const char *end = strchrnul(text, '\n');
        add_line(&out, text, end, width);
        buffer_add(&out, end, *end != '\0');
        text = end + (*end != '\0');
    }
    return buffer_take(&out);
}
