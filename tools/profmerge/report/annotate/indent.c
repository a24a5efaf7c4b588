/* Takes indentation out of a stretch of source, to leave room for its code. */
#include "report/annotate/indent.h"

#include "base/number.h"
#include "base/text/text.h"

#include <string.h>

enum { NARROW_LEVEL = 2, WIDEST_LEVEL = 8, SHALLOW = 8 };

/* Directives and labels stand to the left of the code around them. */
static bool follows_nesting(const char *code) {
    return *code && *code != '#' && !(text_ends_with(code, ":") && !strchr(code, ' '));
}

static char *trimmed(const char *line) {
    char *safe = text_safe(line ? line : "");
    for (size_t size = strlen(safe); size > 0 && safe[size - 1] == ' ';)
        safe[--size] = '\0';
    return safe;
}

Indent indent_of_stretch(Sources *sources, uint32_t file, uint32_t first, uint32_t last, size_t room) {
    size_t shared = SIZE_MAX, level = WIDEST_LEVEL, before = SIZE_MAX, widest_deep = 0;
    for (uint32_t line = first; line <= last; line++) {
        char *text = trimmed(sources_line(sources, file, line));
        size_t blanks = strspn(text, " ");
        if (follows_nesting(text + blanks)) {
            shared = min_u64(shared, blanks);
            level = blanks > before ? min_u64(level, blanks - before) : level;
            before = blanks;
            widest_deep = blanks >= shared + SHALLOW ? max_u64(widest_deep, text_width(text)) : widest_deep;
        }
        free(text);
    }
    shared = shared == SIZE_MAX ? 0 : shared;
    bool is_crowded = room > 0 && widest_deep > shared + room;
    return (Indent){shared, is_crowded ? max_u64(1, level / NARROW_LEVEL) : 1, room > 0 ? room / 2 : SIZE_MAX};
}

char *indent_apply(Indent indent, const char *line) {
    char *text = trimmed(line);
    size_t blanks = strspn(text, " ");
    size_t kept = min_u64(subtract_u64(blanks, indent.shared) / indent.divisor, indent.deepest);
    return memmove(text, text + blanks - kept, strlen(text) - (blanks - kept) + 1);
}
