/* C++ names. */
#include "base/demangle.h"

#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* Spellings that the demangler uses and programmers do not. */
static const struct {
    const char *from, *to;
} respellings[] = {
    {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
    {"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >", "std::string"},
    {"std::basic_string_view<char, std::char_traits<char> >", "std::string_view"},
    {"std::__cxx11::", "std::"},
    {"std::__1::", "std::"},
    {"[abi:cxx11]", ""},
};

/* Copies one character or one respelled name, and returns how much it read. */
static size_t respell_next(const char *name, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(respellings); i++) {
        if (*name == *respellings[i].from && text_starts_with(name, respellings[i].from)) {
            buffer_add_text(out, respellings[i].to);
            size_t size = strlen(respellings[i].from);
            return size + text_starts_with(name + size, " >");
        }
    }
    buffer_add_char(out, *name);
    return 1;
}

char *demangle(const char *symbol) {
    char *name = NULL;
    if (text_starts_with(symbol, "_Z"))
        name = cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
    if (!name)
        return xstrdup(symbol);
    Buffer out = {0};
    for (const char *at = name; *at;)
        at += respell_next(at, &out);
    free(name);
    return buffer_take(&out);
}

/* The size of a part whose brackets belong to the name, as in "operator<<"; else 0. */
static size_t bracketed_name_size(const char *name, const char *at) {
    static const char *const parts[] = {
        "(anonymous namespace)",
        "operator()",
        "operator<=>",
        "operator<<=",
        "operator>>=",
        "operator->*",
        "operator<<",
        "operator>>",
        "operator<=",
        "operator>=",
        "operator->",
        "operator<",
        "operator>",
    };
    if (at > name && (isalnum((unsigned char)at[-1]) || at[-1] == '_'))
        return 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*at == *parts[i] && text_starts_with(at, parts[i]))
            return strlen(parts[i]);
    return 0;
}

/* Skips what may follow a parameter list. */
static const char *after_qualifiers(const char *at) {
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (text_starts_with(at, qualifiers[i]))
            at += strlen(qualifiers[i]);
    return at;
}

/* Skips a balanced <...> or (...). Within parentheses, < and > may be operators. */
static const char *after_group(const char *at) {
    int parentheses = 0;
    int angles = 0;
    do {
        parentheses += (*at == '(') - (*at == ')');
        if (parentheses == 0)
            angles += (*at == '<') - (*at == '>');
        at++;
    } while (*at && (parentheses > 0 || angles > 0));
    return at;
}

/* The name without the groups that open with one of `openers`. */
static char *without_groups(const char *name, const char *openers) {
    Buffer out = {0};
    for (const char *at = name; *at;) {
        size_t size = bracketed_name_size(name, at);
        if (size == 0 && strchr(openers, *at)) {
            at = *at == '(' ? after_qualifiers(after_group(at)) : after_group(at);
            continue;
        }
        size += size == 0;
        buffer_add(&out, at, size);
        at += size + text_starts_with(at + size, " <"); /* as in "operator<< <int>" */
    }
    return buffer_take(&out);
}

char *name_without_details(const char *name) {
    return without_groups(name, "<(");
}

static bool matches_in_some_scope(const char *wanted, const char *name) {
    size_t size = strlen(name);
    size_t wanted_size = strlen(wanted);
    if (text_ends_with(name, wanted) &&
        (size == wanted_size || (size > wanted_size + 1 && name[size - wanted_size - 1] == ':')))
        return true;
    /* In "operator*" and "f(char*)" the star is part of the name. */
    return !strchr(wanted, '(') && !strstr(wanted, "operator*") && fnmatch(wanted, name, 0) == 0;
}

bool name_matches(const char *wanted, const char *name) {
    static const char *const left_out[] = {"<(", "(", "<", ""};
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(left_out) && !matches; i++) {
        char *shorter = without_groups(name, left_out[i]);
        matches = matches_in_some_scope(wanted, shorter);
        free(shorter);
    }
    return matches;
}
