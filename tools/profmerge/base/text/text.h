/* Users' text: source lines, names and paths, made valid and safe to show. */
#ifndef PROFMERGE_BASE_TEXT_TEXT_H
#define PROFMERGE_BASE_TEXT_TEXT_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Valid UTF-8 that the caller frees. A byte that is not part of a UTF-8 character is read as
 * Latin-1, and a zero byte becomes U+2400. */
char *text_to_utf8(const char *bytes, size_t size);
/* The same for a string. */
char *text_copy_utf8(const char *text);
bool text_is_utf8(const char *text);

/* Turns a text file's contents into UTF-8 if a byte-order mark or the first bytes show UTF-16, and
 * removes the mark. Anything else is left as it is. */
void text_decode_file(Buffer *contents);

/* Text that is safe on a terminal, which the caller frees. Tabs become spaces, and control
 * characters, those that reorder text included, become escapes such as \x1b or \u202e. */
char *text_safe(const char *text);
/* Writes what text_safe would give. */
void text_print(FILE *out, const char *text);
/* Gives the size of the first character of safe text, and adds its terminal cells to `column`. */
size_t text_advance(const char *text, size_t *column);
/* The terminal cells that safe text takes. */
size_t text_width(const char *text);
/* Text made safe and cut to `width` cells, with "..." at the end, or at the start for a path. The caller frees it. */
char *text_shorten(const char *text, size_t width);
char *text_shorten_start(const char *text, size_t width);

/* The text after its leading blanks, in place. */
const char *text_skip_blanks(const char *text);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* Whether `name` is close enough to what was typed to suggest it. */
bool is_near_miss(const char *typed, const char *name);

#endif
