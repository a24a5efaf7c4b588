/* A lexer that knows just enough to tell comments from literals. */
#include "report/diff/matching/strip.h"

#include "base/text/text.h"

#include <ctype.h>
#include <lineprof/source_text.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

typedef struct {
    const char *line, *at;
    char *out;
} Scan;

static void copy_up_to(Scan *scan, const char *end) {
    while (scan->at < end)
        *scan->out++ = *scan->at++;
}

/* Gives the place after `mark`, where code resumes, or else the end of the line. */
static const char *find_end(Stripper *stripper, const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    if (!found)
        return text + strlen(text);
    stripper->state = IN_CODE;
    return found + strlen(mark);
}

static void copy_literal(Scan *scan) {
    const char *end = scan->at + 1;
    while (*end && *end != *scan->at)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    copy_up_to(scan, *end ? end + 1 : end);
}

static bool open_raw_string(Stripper *stripper, Scan *scan) {
    if (scan->at == scan->line || scan->at[-1] != 'R')
        return false;
    const char *delimiter = scan->at + 1;
    size_t size = strcspn(delimiter, "( )\\\"");
    if (delimiter[size] != '(' || size > LONGEST_RAW_DELIMITER)
        return false;
    snprintf(stripper->raw_end, sizeof stripper->raw_end, ")%.*s\"", (int)size, delimiter);
    stripper->state = IN_RAW_STRING;
    copy_up_to(scan, delimiter + size + 1);
    return true;
}

/* As in 1'000'000, and not as in u8'x'. */
static bool at_digit_separator(const Scan *scan) {
    const char *word = scan->at;
    while (word > scan->line && isalnum((unsigned char)word[-1]))
        word--;
    return word < scan->at && (isdigit((unsigned char)*word) || (word > scan->line && word[-1] == '\''));
}

/* Reads until the line ends, or a comment or a raw string opens. */
static void scan_code(Stripper *stripper, Scan *scan) {
    for (char c; stripper->state == IN_CODE && (c = *scan->at) != '\0';) {
        if (lineprof_is_blank(c)) {
            scan->at++;
        } else if (c == '/' && (scan->at[1] == '*' || scan->at[1] == '/')) {
            stripper->state = scan->at[1] == '*' ? IN_BLOCK_COMMENT : IN_LINE_COMMENT;
            scan->at += 2;
        } else if (c == '"') {
            if (!open_raw_string(stripper, scan))
                copy_literal(scan);
        } else if (c == '\'' && !at_digit_separator(scan)) {
            copy_literal(scan);
        } else {
            *scan->out++ = *scan->at++;
        }
    }
}

size_t strip_line(Stripper *stripper, const char *line, char *out) {
    Scan scan = {line, text_skip_blanks(line), out};
    while (*scan.at && stripper->state != IN_LINE_COMMENT) {
        if (stripper->state == IN_BLOCK_COMMENT)
            scan.at = find_end(stripper, scan.at, "*/");
        else if (stripper->state == IN_RAW_STRING)
            copy_up_to(&scan, find_end(stripper, scan.at, stripper->raw_end));
        else
            scan_code(stripper, &scan);
    }
    if (stripper->state == IN_LINE_COMMENT && !text_ends_with(line, "\\"))
        stripper->state = IN_CODE;
    return (size_t)(scan.out - out);
}
