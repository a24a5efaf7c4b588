/* Expands @list files, as people and other systems write them. */
#include "profile/load/input_list.h"

#include "base/file.h"
#include "base/text/text.h"

#include <lineprof/source_text.h>
#include <unistd.h>

enum { MAX_LIST_BYTES = 256 << 20, MAX_LIST_DEPTH = 8, MAX_INPUTS = 1 << 21 };

static bool exists(const char *input) {
    return access(input + (*input == '@'), F_OK) == 0;
}

/* A line without the blanks and the quotes around it. */
static char *trimmed(const char *line) {
    line = text_skip_blanks(line);
    size_t size = strlen(line);
    while (size > 0 && lineprof_is_blank(line[size - 1]))
        size--;
    bool quoted = size >= 2 && (*line == '"' || *line == '\'') && line[size - 1] == *line;
    return quoted ? xstrndup(line + 1, size - 2) : xstrndup(line, size);
}

static char *beside_list(const char *list_path, const char *input) {
    int mark = *input == '@';
    int folder_size = input[mark] == '/' ? 0 : (int)(path_base(list_path) - list_path);
    return xformat("%.*s%.*s%s", mark, input, folder_size, list_path, input + mark);
}

/* The input that a line of a list names, or null for a comment or a blank line. It takes the first of these that
 * exists: the line as it is, the line without blanks and quotes around it, that path beside the list, and that path
 * converted from Latin-1. If none exists, it gives the second, for the error message. */
static char *input_on_line(const char *list_path, const char *line) {
    char *plain = trimmed(line);
    char *readings[] = {xstrdup(line), xstrdup(plain), beside_list(list_path, plain), text_copy_utf8(plain)};
    char *input = NULL;
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        if (!input && *plain && exists(readings[i]))
            input = readings[i];
        else
            free(readings[i]);
    }
    if (!input && *plain && *text_skip_blanks(line) != '#')
        return plain;
    free(plain);
    return input;
}

static bool add_input(InputList *list, const char *input, int depth, Error *error);

static bool add_lines(InputList *list, const char *path, const Buffer *text, int depth, Error *error) {
    if (memchr(text->data, '\0', text->size))
        return fail(error, "%s: it is not a list of inputs; write one path a line, or leave out the @", path);
    size_t before = list->count;
    const char *start = NULL;
    size_t size = 0;
    bool ok = true;
    struct lineprof_lines lines = lineprof_lines_of(text->data, text->size);
    while (ok && lineprof_next_line(&lines, &start, &size)) {
        char *line = xstrndup(start, size);
        char *input = input_on_line(path, line);
        ok = !input || add_input(list, input, depth + 1, error);
        free(input);
        free(line);
    }
    return ok && (list->count > before || fail(error, "%s: the list names no input; write one path a line", path));
}

static bool add_input(InputList *list, const char *input, int depth, Error *error) {
    if (list->count == MAX_INPUTS)
        return fail(error, "%s: there are more than %d inputs; name their folders instead", input, MAX_INPUTS);
    if (*input != '@' || !input[1]) {
        *ARRAY_PUSH(list->paths, list->count) = xstrdup(input);
        return true;
    }
    const char *path = input + 1;
    if (depth == MAX_LIST_DEPTH)
        return fail(error, "%s: lists are nested more than %d deep; check whether one names itself", path, depth);
    Buffer text = {0};
    bool ok = file_read_stream(path, MAX_LIST_BYTES, &text, error);
    if (ok) {
        text_decode_file(&text);
        ok = add_lines(list, path, &text, depth, error);
    }
    buffer_free(&text);
    return ok;
}

bool input_list_add(InputList *list, const char *input, Error *error) {
    return add_input(list, input, 0, error);
}
