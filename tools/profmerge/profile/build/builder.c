/* Makes and frees a profile, and adds to the tables that describe code and its costs. */
#include "profile/build/builder.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text/text.h"
#include "profile/build/index.h"
#include "profile/build/portions.h"

#include <assert.h>
#include <lineprof/raw.h>
#include <lineprof/source_text.h>
#include <string.h>

Profile *profile_new(void) {
    Profile *profile = xcalloc(1, sizeof *profile);
    *ARRAY_PUSH(profile->nodes, profile->node_count) =
        (Node){.parent = NO_INDEX, .function = NO_INDEX, .file = NO_INDEX};
    return profile;
}

void compiler_free(Compiler *compiler) {
    free(compiler->version);
    free(compiler->flags);
    free(compiler->macros);
}

static void slice_free(Slice *slice) {
    free(slice->thread);
    free(slice->phase);
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    for (size_t i = 0; i < profile->file_count; i++)
        file_free(&profile->files[i]);
    for (size_t i = 0; i < profile->compiler_count; i++)
        compiler_free(&profile->compilers[i]);
    for (size_t i = 0; i < profile->unit_count; i++)
        free(profile->units[i].path);
    for (size_t i = 0; i < profile->function_count; i++)
        free(profile->functions[i].name);
    strings_free(profile->library_names, profile->library_name_count);
    free(profile->node_costs);
    for (size_t i = 0; i < profile->library_cost_count; i++)
        free(profile->library_costs[i].name);
    for (size_t i = 0; i < profile->slice_count; i++)
        slice_free(&profile->slices[i]);
    free(profile->portions);
    for (size_t i = 0; i < profile->run_count; i++)
        run_free(&profile->runs[i]);
    for (size_t i = 0; i < profile->process_count; i++)
        process_free(&profile->processes[i]);
    for (size_t i = 0; i < profile->warning_count; i++)
        free(profile->warnings[i]);
    for (TableId table = 0; table < TABLE_LIMIT; table++)
        free(table_rows(profile, table));
    free(profile->root);
    free(profile->lines);
    free(profile->unnumbered_rows);
    index_drop(profile);
    free(profile);
}

void profile_replace(Profile *profile, Profile *other) {
    Profile old = *profile;
    *profile = *other;
    *other = old;
    profile_free(other);
}

/* It takes in the zero at the end, so that a missing text differs from an empty one. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? lineprof_hash(hash, text, strlen(text) + 1) : hash;
}

uint32_t profile_add_compiler(Profile *profile, const Compiler *compiler) {
    Compiler copy = {.version = text_copy_utf8(compiler->version),
                     .flags = text_copy_utf8(compiler->flags),
                     .macros = compiler->macros ? text_copy_utf8(compiler->macros) : NULL};
    copy.hash = hash_text(hash_text(LINEPROF_HASH_START, copy.version), copy.macros);
    uint32_t at;
    if (!index_intern(profile, TABLE_COMPILERS, &copy, &at))
        compiler_free(&copy);
    return at;
}

uint32_t profile_add_unit(Profile *profile, const char *path, uint32_t compiler) {
    Unit unit = {text_copy_utf8(path), compiler};
    uint32_t at;
    if (!index_intern(profile, TABLE_UNITS, &unit, &at))
        free(unit.path);
    return at;
}

/* The instantiations of a template have different names, and the function can keep only one. The shortest is chosen,
 * and among equals the first in the alphabet, so that the order of the inputs does not matter. */
static void keep_shorter_name(char **kept, const char *other) {
    char *name = text_copy_utf8(other);
    int order = compare_u64(strlen(name), strlen(*kept));
    if (order < 0 || (order == 0 && strcmp(name, *kept) < 0)) {
        free(*kept);
        *kept = name;
    } else {
        free(name);
    }
}

uint32_t profile_add_function(Profile *profile, const Function *function) {
    uint32_t at;
    if (index_intern(profile, TABLE_FUNCTIONS, function, &at)) {
        profile->functions[at].name = text_copy_utf8(function->name);
        return at;
    }
    Function *kept = &profile->functions[at];
    keep_shorter_name(&kept->name, function->name);
    kept->first_line = (uint32_t)min_u64(kept->first_line, function->first_line);
    kept->last_line = (uint32_t)max_u64(kept->last_line, function->last_line);
    kept->has_calls |= function->has_calls;
    kept->no_counts |= function->no_counts;
    kept->no_instructions |= function->no_instructions;
    kept->calls = add_u64(kept->calls, function->calls);
    return at;
}

static void merge_row(TableId table, FigureRow *kept, const FigureRow *row) {
    if (table == TABLE_FACTS) {
        amounts_merge(kept->fact.values, row->fact.values, ALL_MEASURES);
        return;
    }
    if (table == TABLE_LOOPS)
        kept->loop.last_line = (uint32_t)max_u64(kept->loop.last_line, row->loop.last_line);
    size_t count = 0;
    uint64_t *sums = table_figures(table, kept, &count);
    const uint64_t *figures = table_figures(table, (FigureRow *)row, &count);
    for (size_t i = 0; i < count; i++)
        sums[i] = add_u64(sums[i], figures[i]);
}

uint32_t profile_add_row(Profile *profile, TableId table, const void *row) {
    assert(table < FIGURE_TABLE_LIMIT);
    uint32_t at;
    if (!index_intern(profile, table, row, &at))
        merge_row(table, table_row(profile, table, at), row);
    return at;
}

uint32_t profile_add_empty_row(Profile *profile, TableId table, const void *row) {
    FigureRow empty;
    memcpy(&empty, row, table_layouts[table].row_size);
    size_t count = 0;
    uint64_t *figures = table_figures(table, &empty, &count);
    memset(figures, 0, count * sizeof *figures);
    return profile_add_row(profile, table, &empty);
}

void profile_remove_calls(Profile *profile, bool (*test)(const Profile *profile, const Call *call)) {
    index_drop(profile);
    Renumbering to = {.figures[TABLE_CALLS] = xcalloc(profile->call_count, sizeof(uint32_t))};
    uint32_t kept = 0;
    for (size_t i = 0; i < profile->call_count; i++) {
        to.figures[TABLE_CALLS][i] = test(profile, &profile->calls[i]) ? NO_INDEX : kept;
        if (to.figures[TABLE_CALLS][i] != NO_INDEX)
            profile->calls[kept++] = profile->calls[i];
    }
    profile->call_count = kept;
    portions_renumber(profile, &to);
    renumbering_free(&to);
}

uint32_t profile_add_library_cost(Profile *profile, const char *name, uint64_t instructions) {
    LibraryCost cost = {.name = text_copy_utf8(name)};
    uint32_t at;
    if (!index_intern(profile, TABLE_LIBRARY_COSTS, &cost, &at))
        free(cost.name);
    profile->library_costs[at].instructions = add_u64(profile->library_costs[at].instructions, instructions);
    return at;
}

uint32_t profile_add_slice(Profile *profile, const char *thread, const char *phase) {
    if (!*phase && strcmp(thread, LINEPROF_FIRST_THREAD) == 0)
        return MAIN_SLICE;
    Slice slice = {.thread = text_copy_utf8(thread), .phase = text_copy_utf8(phase)};
    slice.hash = hash_text(LINEPROF_HASH_START, slice.phase);
    uint32_t at;
    if (!index_intern(profile, TABLE_SLICES, &slice, &at))
        slice_free(&slice);
    return at;
}

void profile_add_warning(Profile *profile, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *sentence = xvformat(format, values);
    va_end(values);
    char *warning = text_copy_utf8(sentence);
    free(sentence);
    uint32_t at;
    if (!index_intern(profile, TABLE_WARNINGS, (const void *)&warning, &at))
        free(warning);
}
