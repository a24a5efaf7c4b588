/* Pairs library functions, and makes their rows.
 *
 * A profile's names hold neither template arguments nor suffixes such as ".llvm.123", so they are the same in every
 * build but for one thing. The compiler numbers lambdas and unnamed types in the order of the source, and adding one
 * renumbers those after it. So names are paired without these numbers, and those that then agree share a row. */
#include "report/diff/library.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "report/diff/groups.h"

#include <string.h>

/* Drops the number from "{lambda(int)#2}" and "{unnamed type#1}", and writes Clang's "$_3" as "{unnamed}". The caller
 * frees the result. */
static char *name_without_numbers(const char *name) {
    static const char digits[] = "0123456789";
    Buffer plain = {0};
    for (const char *at = name; *at;) {
        size_t after_hash = *at == '#' ? strspn(at + 1, digits) : 0;
        size_t after_dollar = text_starts_with(at, "$_") ? strspn(at + 2, digits) : 0;
        if (after_hash > 0 && at[1 + after_hash] == '}') {
            at += 1 + after_hash;
        } else if (after_dollar > 0 && (at == name || strchr(":( ", at[-1]))) {
            buffer_add_text(&plain, "{unnamed}");
            at += 2 + after_dollar;
        } else {
            buffer_add_char(&plain, *at++);
        }
    }
    return buffer_take(&plain);
}

void pair_library_functions(Comparison *comparison) {
    if (!column_compared(comparison, MEASURE_INSTRUCTIONS))
        return;
    Map numbers = {0};
    for (Side side = OLD; side < SIDES; side++) {
        const Profile *profile = comparison->profile[side];
        for (size_t i = 0; i < profile->library_cost_count; i++) {
            char *name = name_without_numbers(profile->library_costs[i].name);
            size_t index = map_number(&numbers, name, strlen(name));
            if (index == comparison->library_count)
                *ARRAY_PUSH(comparison->library, comparison->library_count) =
                    (LibraryPair){.name = xstrdup(name), .selected = true};
            uint64_t *sum = &comparison->library[index].instructions[side];
            *sum = add_u64(*sum, profile->library_costs[i].instructions);
            free(name);
        }
    }
    map_free(&numbers);
}

/* The pattern loses its numbers too, so that a name copied from `top` matches. */
bool select_library_functions(Comparison *comparison, const char *pattern) {
    char *wanted = name_without_numbers(pattern);
    bool found = false;
    for (size_t i = 0; i < comparison->library_count; i++)
        if (name_matches(wanted, comparison->library[i].name))
            found = comparison->library[i].selected = true;
    free(wanted);
    return found;
}

/* Instructions are all that is known of such a function: its time and memory are charged to the line that called it. */
void add_library_rows(const Comparison *comparison, DiffTable *table) {
    for (size_t i = 0; i < comparison->library_count; i++) {
        const LibraryPair *pair = &comparison->library[i];
        if (!pair->selected)
            continue;
        DiffRow row = empty_row();
        row.library = pair->name;
        for (Side side = OLD; side < SIDES; side++) {
            row.figures[side][MEASURE_INSTRUCTIONS] = pair->instructions[side];
            row.lacks[side] = ALL_MEASURES & ~(pair->instructions[side] ? MEASURE_BIT(MEASURE_INSTRUCTIONS) : 0);
        }
        table->rows[table->count++] = row;
    }
}

bool *selected_library_costs(const Comparison *comparison, Side side) {
    const Profile *profile = comparison->profile[side];
    bool *selected = xcalloc(profile->library_cost_count, sizeof *selected);
    Map numbers = {0};
    for (size_t i = 0; i < comparison->library_count; i++)
        map_number(&numbers, comparison->library[i].name, strlen(comparison->library[i].name));
    for (size_t i = 0; i < profile->library_cost_count; i++) {
        char *name = name_without_numbers(profile->library_costs[i].name);
        size_t index = map_number(&numbers, name, strlen(name));
        selected[i] = index < comparison->library_count && comparison->library[index].selected;
        free(name);
    }
    map_free(&numbers);
    return selected;
}

uint64_t selected_library_instructions(const Comparison *comparison, Side side) {
    uint64_t sum = 0;
    for (size_t i = 0; i < comparison->library_count; i++)
        sum = add_u64(sum, comparison->library[i].selected ? comparison->library[i].instructions[side] : 0);
    return sum;
}
