/* Says what a line is that has nothing but a closing brace. */
#include "report/braces.h"

#include "base/text/demangle.h"
#include "base/text/shorten.h"
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/query.h"

#include <string.h>

enum { WIDEST_NAME = 36, MOST_NAMES = 4 };

static bool only_closes(const char *text) {
    text = text_skip_blanks(text);
    const char *rest = text + strspn(text, "})];, \t");
    const char *comment_end = text_starts_with(rest, "/*") ? strstr(rest, "*/") : NULL;
    rest = comment_end ? text_skip_blanks(comment_end + strlen("*/")) : rest;
    return *text && strchr("})]", *text) && (!*rest || text_starts_with(rest, "//"));
}

static const char *what_ends(const Profile *profile, Place place, uint32_t function) {
    if (profile->functions[function].last_line == place.line)
        return "";
    for (size_t i = 0; i < profile->loop_count; i++)
        if (profile->loops[i].function == function && profile->loops[i].last_line == place.line)
            return "a loop in ";
    return "a block in ";
}

static void add_name(Buffer *remark, const char *name, size_t size) {
    char *part = xstrndup(name, size), *shortened = shorten(part, TEXT_NAME, WIDEST_NAME);
    buffer_add_text(remark, shortened);
    free(shortened);
    free(part);
}

/* Adds the types that the line destroys, or else the other functions that it calls. Gives whether there were any. */
static bool add_cleanups(Buffer *remark, const SourceFile *file, uint32_t line, bool destructors, const char *opening) {
    size_t count = 0;
    for (size_t i = file_find_cleanup(file, line, ""); i < file->cleanup_count && file->cleanups[i].line == line; i++) {
        const char *callee = file->cleanups[i].callee, *tilde = strstr(callee, "::~");
        if ((tilde != NULL) != destructors || count++ >= MOST_NAMES)
            continue;
        buffer_add_text(remark, count == 1 ? opening : ", ");
        add_name(remark, callee, tilde ? (size_t)(tilde - callee) : strlen(callee));
    }
    if (count > MOST_NAMES)
        buffer_format(remark, " and %zu more", count - MOST_NAMES);
    return count > 0;
}

char *brace_remark(const Profile *profile, Place place, const char *text) {
    const Line *row = only_closes(text) ? profile_line(profile, place.file, place.line) : NULL;
    if (!row || row->function == NO_INDEX)
        return NULL;
    Buffer remark = {0};
    bool is_brace = *text_skip_blanks(text) == '}';
    buffer_format(&remark, "(end of %s", is_brace ? what_ends(profile, place, row->function) : "a statement in ");
    char *function = name_without_details(profile->functions[row->function].name);
    add_name(&remark, function, strlen(function));
    free(function);
    const SourceFile *file = &profile->files[place.file];
    bool destroys = add_cleanups(&remark, file, place.line, true, ": destroys ");
    add_cleanups(&remark, file, place.line, false, destroys ? "; calls " : ": calls ");
    buffer_add_char(&remark, ')');
    return buffer_take(&remark);
}
