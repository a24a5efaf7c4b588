/* Users' text, made valid and safe to show. */
#include "base/text/text.h"

#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

enum { TAB_STOP = 4 };

static const char ellipsis[] = "...";

typedef struct {
    uint32_t code;
    size_t size; /* in bytes; 1 with a code above 127 means Latin-1 */
} Character;

/* Reads one character of at most `left` bytes. It never reads past a zero byte. */
static Character decode(const char *text, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    Character single = {bytes[0], 1};
    size_t size = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || size > left)
        return single;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return single;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool valid = code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return valid ? (Character){code, size} : single;
}

static Character first_character(const char *text) {
    return decode(text, SIZE_MAX);
}

static bool is_latin1(Character character) {
    return character.size == 1 && character.code >= 0x80;
}

static void add_character(Buffer *out, const char *text, Character character) {
    if (is_latin1(character)) {
        buffer_add_char(out, (char)(0xc0 | character.code >> 6));
        buffer_add_char(out, (char)(0x80 | (character.code & 0x3f)));
    } else {
        buffer_add(out, text, character.size);
    }
}

char *text_to_utf8(const char *bytes, size_t size) {
    size_t plain = 0;
    while (plain < size && (signed char)bytes[plain] > 0)
        plain++;
    if (plain == size)
        return xstrndup(size ? bytes : "", size);
    Buffer out = {0};
    for (size_t at = 0; at < size;) {
        Character character = decode(bytes + at, size - at);
        if (character.code == 0)
            buffer_add_text(&out, "\u2400");
        else
            add_character(&out, bytes + at, character);
        at += character.size;
    }
    return buffer_take(&out);
}

char *text_copy_utf8(const char *text) {
    return text_to_utf8(text, strlen(text));
}

bool text_is_utf8(const char *text) {
    while ((signed char)*text > 0)
        text++;
    while (*text) {
        Character character = first_character(text);
        if (is_latin1(character))
            return false;
        text += character.size;
    }
    return true;
}

/* The kind of UTF-16 that the bytes are in, judged by a byte-order mark or by an ASCII character at the start. Null
 * if they are not UTF-16. */
static const char *utf16_encoding(const Buffer *contents) {
    const char *bytes = contents->data;
    if (contents->size < 2 || contents->size % 2 != 0)
        return NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || ((signed char)bytes[0] > 0 && bytes[1] == 0))
        return "UTF-16LE";
    return memcmp(bytes, "\xfe\xff", 2) == 0 || (bytes[0] == 0 && (signed char)bytes[1] > 0) ? "UTF-16BE" : NULL;
}

static void convert_from_utf16(Buffer *contents, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return;
    Buffer converted = {0};
    size_t in_left = contents->size;
    size_t out_left = in_left / 2 * 3;
    buffer_reserve(&converted, out_left);
    char *in = contents->data;
    char *out = converted.data;
    if (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1) {
        buffer_clear(contents);
        buffer_add(contents, converted.data, (size_t)(out - converted.data));
    }
    iconv_close(converter);
    buffer_free(&converted);
}

void text_decode_file(Buffer *contents) {
    static const char mark[] = "\xef\xbb\xbf";
    const char *encoding = utf16_encoding(contents);
    if (encoding)
        convert_from_utf16(contents, encoding);
    if (text_starts_with(buffer_text(contents), mark)) {
        contents->size -= strlen(mark);
        memmove(contents->data, contents->data + strlen(mark), contents->size + 1);
    }
}

/* Widths do not depend on the user's locale, so a report is the same everywhere. */
static size_t character_width(uint32_t code) {
    static locale_t utf8;
    if (code < 0x300)
        return 1;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

char *text_safe(const char *text) {
    Buffer out = {0};
    size_t column = 0;
    while (*text) {
        Character character = first_character(text);
        size_t before = out.size;
        if (character.code == '\t')
            buffer_format(&out, "%*s", (int)(TAB_STOP - (column % TAB_STOP)), "");
        else if (is_control(character.code))
            buffer_format(&out, character.code < 0x100 ? "\\x%02x" : "\\u%04x", character.code);
        else
            add_character(&out, text, character);
        column += is_control(character.code) ? out.size - before : character_width(character.code);
        text += character.size;
    }
    return buffer_take(&out);
}

void text_print(FILE *out, const char *text) {
    char *safe = text_safe(text);
    (void)fputs(safe, out);
    free(safe);
}

size_t text_advance(const char *text, size_t *column) {
    Character character = first_character(text);
    *column += character_width(character.code);
    return character.size;
}

size_t text_width(const char *text) {
    size_t width = 0;
    while (*text)
        text += text_advance(text, &width);
    return width;
}

/* The cells left for text beside an ellipsis. */
static size_t room_in(size_t width) {
    return width > strlen(ellipsis) ? width - strlen(ellipsis) : 0;
}

char *text_shorten(const char *text, size_t width) {
    char *safe = text_safe(text);
    if (text_width(safe) <= width)
        return safe;
    size_t size = 0;
    for (size_t used = 0;;) {
        Character character = first_character(safe + size);
        used += character_width(character.code);
        if (used > room_in(width))
            break;
        size += character.size;
    }
    char *shortened = xformat("%.*s%s", (int)size, safe, ellipsis);
    free(safe);
    return shortened;
}

char *text_shorten_start(const char *text, size_t width) {
    char *safe = text_safe(text);
    size_t left = text_width(safe);
    if (left <= width)
        return safe;
    const char *rest = safe;
    while (left > room_in(width)) {
        Character character = first_character(rest);
        left -= character_width(character.code);
        rest += character.size;
    }
    char *shortened = xformat("%s%s", ellipsis, rest);
    free(safe);
    return shortened;
}

const char *text_skip_blanks(const char *text) {
    return text + strspn(text, " \t\f\v");
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t size = strlen(text);
    return size >= strlen(suffix) && strcmp(text + size - strlen(suffix), suffix) == 0;
}

/* Whether `typed` is the start of the name, or differs from it by one character that is wrong, missing, extra, or
 * swapped with the next. */
bool is_near_miss(const char *typed, const char *name) {
    if (strlen(typed) >= 3 && text_starts_with(name, typed))
        return true;
    for (; *typed && *typed == *name; typed++)
        name++;
    if ((*typed && strcmp(typed + 1, name) == 0) || (*name && strcmp(typed, name + 1) == 0))
        return true;
    return *typed && *name &&
           (strcmp(typed + 1, name + 1) == 0 ||
            (typed[0] == name[1] && typed[1] == name[0] && strcmp(typed + 2, name + 2) == 0));
}
