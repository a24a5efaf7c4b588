/* Searches the source text for the names of functions. */
#include "report/callers/mentions.h"

#include "base/map.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/query.h"
#include "report/analysis/heat.h"

#include <ctype.h>

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || !isascii(c);
}

static size_t word_size(const char *text) {
    size_t size = 0;
    while (is_in_word(text[size]))
        size++;
    return size;
}

char *mention_word(const char *name) {
    char *bare = name_without_details(name);
    const char *colon = strrchr(bare, ':'), *last = colon ? colon + 1 : bare;
    char *word = xstrdup(last[word_size(last)] ? "" : last);
    free(bare);
    return word;
}

/* The names to look for. */
typedef struct {
    Map words;
    bool only_calls; /* a parenthesis must follow */
} Search;

static void add_word(Search *search, const char *name) {
    char *word = mention_word(name);
    if (*word)
        map_add(&search->words, word, strlen(word));
    free(word);
}

/* Skips a comment or a literal if one starts here, and else one character. */
static const char *skip_other(const char *at) {
    if (text_starts_with(at, "//"))
        return at + strlen(at);
    if (text_starts_with(at, "/*"))
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
    if (*at != '"' && *at != '\'')
        return at + 1;
    for (const char *end = at + 1; *end; end += *end == '\\' && end[1] ? 2 : 1)
        if (*end == *at)
            return end + 1;
    return at + 1;
}

/* The line that defines a function has that function's name, which is no mention. */
static bool mentions(const View *view, const Search *search, const Line *line) {
    const Function *function = line->function == NO_INDEX ? NULL : &view->profile->functions[line->function];
    bool defines = function && function->file == line->file && function->line == line->line;
    char *defined = mention_word(defines ? function->name : "");
    bool found = false;
    for (const char *at = view_source(view, (Place){line->file, line->line}); *at && !found;) {
        size_t size = word_size(at);
        if (size > 0 && size == strlen(defined) && memcmp(at, defined, size) == 0)
            *defined = '\0';
        else if (size > 0 && (!search->only_calls || at[size + strspn(at + size, " \t)")] == '('))
            found = map_find(&search->words, at, size) != NULL;
        at = size > 0 ? at + size : skip_other(at);
    }
    free(defined);
    return found;
}

static bool is_part_of(const Target *target, const Line *line) {
    return target->kind == TARGET_LINE ? place_compare(target->place, (Place){line->file, line->line}) == 0
                                       : line->function == target->function;
}

/* Looks in the lines of `within`, or in all if that is null. Releases the search. */
static Regions search_lines(const View *view, Search search, const Target *within) {
    const Profile *profile = view->profile;
    Regions lines = regions_of(profile, BY_LINE);
    lines.count = 0;
    for (size_t i = 0; i < profile->line_count; i++) {
        const Line *line = &profile->lines[i];
        if (!line_never_ran(line) && (!within || is_part_of(within, line)) && mentions(view, &search, line))
            lines.items[lines.count++] = lines.items[i];
    }
    map_free(&search.words);
    regions_rank_all(&lines, work_measure(profile));
    return lines;
}

bool source_calls(const View *view, const char *word) {
    Search search = {.only_calls = true};
    map_add(&search.words, word, strlen(word));
    Regions lines = search_lines(view, search, NULL);
    free(lines.items);
    return lines.count > 0;
}

/* A project function may be named without a call, to take its address. */
Regions mentions_of(const View *view, const Target *target) {
    Search search = {.only_calls = target->function == NO_INDEX};
    add_word(&search, target->name);
    return search_lines(view, search, NULL);
}

Regions mentions_in(const View *view, const Target *target) {
    Search search = {.only_calls = true};
    for (size_t i = 0; i < view->profile->function_count; i++)
        add_word(&search, view->profile->functions[i].name);
    return search_lines(view, search, target);
}
