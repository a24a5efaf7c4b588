/* How source text is split, fingerprinted and named. The plugin and profmerge must agree on these,
 * and stored profiles hold their results, so they never change. */
#ifndef LINEPROF_SOURCE_TEXT_H
#define LINEPROF_SOURCE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LINEPROF_HASH_START UINT64_C(0xcbf29ce484222325)

/* FNV-1a. */
static inline uint64_t lineprof_hash(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

struct lineprof_lines {
    const char *next, *end;
};

/* Starts after a UTF-8 byte-order mark, if there is one. */
static inline struct lineprof_lines lineprof_lines_of(const char *text, size_t size) {
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    struct lineprof_lines lines = {text + mark, text + size};
    return lines;
}

/* Gives the next line without its ending. As in Clang, LF, CRLF and a lone CR each end a line. */
static inline bool lineprof_next_line(struct lineprof_lines *lines, const char **line, size_t *size) {
    const char *at = lines->next;
    if (at == lines->end)
        return false;
    *line = at;
    while (at < lines->end && *at != '\n' && *at != '\r')
        at++;
    *size = (size_t)(at - *line);
    if (at < lines->end)
        at += at[0] == '\r' && at + 1 < lines->end && at[1] == '\n' ? 2 : 1;
    lines->next = at;
    return true;
}

static inline bool lineprof_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

/* A hash of a line that ignores indentation and trailing blanks. It is 0 for a blank line and no other. */
static inline uint32_t lineprof_line_fingerprint(const char *line, size_t size) {
    while (size > 0 && lineprof_is_blank(line[size - 1]))
        size--;
    for (; size > 0 && lineprof_is_blank(*line); size--)
        line++;
    if (size == 0)
        return 0;
    uint64_t hash = lineprof_hash(LINEPROF_HASH_START, line, size);
    uint32_t folded = (uint32_t)(hash ^ (hash >> 32));
    return folded ? folded : 1;
}

/* A hash that tells versions of a file apart. It ignores the kind of line ending and the byte-order mark. */
static inline uint64_t lineprof_source_version(const char *text, size_t size) {
    uint64_t hash = LINEPROF_HASH_START;
    const char *line = NULL;
    size_t length = 0;
    for (struct lineprof_lines lines = lineprof_lines_of(text, size); lineprof_next_line(&lines, &line, &length);)
        hash = lineprof_hash(lineprof_hash(hash, line, length), "\n", 1);
    return hash;
}

/* Removes `.`, `name/..` and doubled slashes in place, without asking the file system. To get a file's
 * path, take its name in the line table, join it to the table's folder if it is relative, and apply this. */
static inline void lineprof_normalize_path(char *path) {
    char *root = path + (*path == '/'), *kept = root, *out = root;
    for (const char *in = root; *in;) {
        size_t size = strcspn(in, "/");
        bool up = size == 2 && in[0] == '.' && in[1] == '.';
        if (up && out > kept) {
            do
                out--;
            while (out > kept && *out != '/');
        } else if (size > 0 && !(size == 1 && in[0] == '.') && !(up && root > path)) {
            if (out > root)
                *out++ = '/';
            memmove(out, in, size);
            out += size;
            if (up)
                kept = out;
        }
        in += size + (in[size] == '/');
    }
    *out = '\0';
}

#endif
