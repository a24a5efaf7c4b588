/* Files, functions and symbols of a build. */
#include "profile/import/code.h"

#include "base/text/demangle.h"
#include "base/text/text.h"
#include "lineprof/description.h"
#include "profile/build/builder.h"

#include <string.h>

static uint32_t enter_file(Profile *profile, const CodeUnit *unit, size_t index) {
    UnitFile *described = &unit->description.files[index];
    const SourceText *source = unit->sources[index];
    SourceFile file = {.path =
                           described->misleading ? described->real_path : unit->description.strings[described->path],
                       .linked = described->real_path && !described->misleading,
                       .other_paths = &described->real_path,
                       .other_path_count = described->real_path != NULL,
                       .version = source->version,
                       .partial = source->partial,
                       .line_count = (uint32_t)source->line_count,
                       .fingerprints = source->fingerprints};
    Excerpt excerpt;
    file.excerpts = &excerpt;
    file.excerpt_count = source->partial && excerpt_of(&unit->description, source, &excerpt);
    return source->text ? profile_add_source(profile, &file, source->text, source->size)
                        : profile_add_file(profile, &file);
}

static uint32_t enter_function(Profile *profile, const CodeUnit *unit, const UnitFunction *described) {
    Function function = {
        .name = demangle_generic(unit->description.strings[described->symbol]),
        .file = unit->files[described->file],
        .line = described->line,
        .column = described->column,
        .tag = described->tag,
        .first_line = described->first_line,
        .last_line = described->last_line,
        .has_calls = described->flags & LINEPROF_FUNCTION_COUNTED,
        .no_counts = unit->description.flags & LINEPROF_UNIT_NO_COUNTS,
        .no_instructions = !(unit->description.flags & LINEPROF_UNIT_INSTRUCTIONS),
    };
    uint32_t index = profile_add_function(profile, &function);
    free(function.name);
    return index;
}

/* If a symbol is defined twice, the first definition is kept, as the linker does. */
static void define_symbol(Map *symbols, const char *symbol, uint32_t function) {
    bool added = false;
    uint64_t *value = map_put_text(symbols, symbol, &added);
    if (added)
        *value = function;
}

/* C++ has two symbols for each constructor and destructor: one for a complete object, with C1 or D1 in its name, and
 * one for a base object, with C2 or D2. If their code would be the same, Clang compiles only the second and makes the
 * first an alias. So for an unknown C1 or D1 symbol, this looks for its C2 or D2 twin. */
static uint32_t find_base_variant(const Map *symbols, const char *symbol) {
    const uint64_t *found = NULL;
    for (const char *digit = strchr(symbol, '1'); digit && !found; digit = strchr(digit + 1, '1')) {
        if (digit == symbol || (digit[-1] != 'C' && digit[-1] != 'D'))
            continue;
        char *variant = xstrdup(symbol);
        variant[digit - symbol] = '2';
        found = map_find_text(symbols, variant);
        free(variant);
    }
    return found && is_constructor_or_destructor(symbol) ? (uint32_t)*found : NO_INDEX;
}

static uint32_t find_symbol(const Map *symbols, const char *symbol) {
    const uint64_t *found = map_find_text(symbols, symbol);
    return found ? (uint32_t)*found : find_base_variant(symbols, symbol);
}

/* Many braces call the same destructor, so each symbol is demangled only once. */
static void enter_cleanups(const CodeUnit *unit, Profile *profile) {
    const Description *described = &unit->description;
    char **names = (char **)xcalloc(described->string_count, sizeof *names);
    for (size_t i = 0; i < described->call_count; i++) {
        const UnitCall *call = &described->calls[i];
        if (!text_starts_with(described->strings[call->callee], LINEPROF_CLEANUP))
            continue;
        if (!names[call->callee]) {
            char *full = demangle_generic(described->strings[call->callee] + strlen(LINEPROF_CLEANUP));
            names[call->callee] = name_without_details(full);
            free(full);
        }
        file_add_cleanup(&profile->files[unit->files[call->at.file]], call->at.line, names[call->callee]);
    }
    strings_free(names, described->string_count);
}

static void enter_unit(CodeUnit *unit, Profile *profile) {
    const Description *described = &unit->description;
    unit->entered = true;
    if (described->main_file)
        profile_add_unit(profile, described->main_file, profile_add_compiler(profile, &described->compiler));
    unit->names = xcalloc(described->string_count, sizeof *unit->names);
    unit->files = xcalloc(described->file_count, sizeof *unit->files);
    for (size_t i = 0; i < described->file_count; i++)
        unit->files[i] = enter_file(profile, unit, i);
    enter_cleanups(unit, profile);

    Map symbols = {0};
    unit->functions = xcalloc(described->function_count, sizeof *unit->functions);
    for (size_t i = 0; i < described->function_count; i++) {
        unit->functions[i] = enter_function(profile, unit, &described->functions[i]);
        define_symbol(&symbols, described->strings[described->functions[i].symbol], unit->functions[i]);
    }
    unit->defined = xcalloc(described->string_count, sizeof *unit->defined);
    for (size_t i = 0; i < described->string_count; i++)
        unit->defined[i] = *described->strings[i] ? find_symbol(&symbols, described->strings[i]) : NO_INDEX;
    map_free(&symbols);
}

static void export_symbols(Build *build, const CodeUnit *unit) {
    for (size_t i = 0; i < unit->description.function_count; i++) {
        const UnitFunction *function = &unit->description.functions[i];
        if (!(function->flags & LINEPROF_FUNCTION_LOCAL))
            define_symbol(&build->symbols, unit->description.strings[function->symbol], unit->functions[i]);
    }
}

void build_enter(Build *build, Profile *profile) {
    if (build->entered)
        return;
    build->entered = true;
    Map files = {0};
    for (size_t i = 0; i < build->unit_count; i++) {
        CodeUnit *unit = build->units[i];
        if (!unit->entered)
            enter_unit(unit, profile);
        export_symbols(build, unit);
        for (size_t file = 0; file < unit->description.file_count; file++) {
            if (map_add(&files, &unit->files[file], sizeof *unit->files))
                *ARRAY_PUSH(build->files, build->file_count) = unit->files[file];
        }
    }
    map_free(&files);
}

Frame unit_frame(const CodeUnit *unit, UnitLine at) {
    return (Frame){unit->functions[at.function], unit->files[at.file], at.line};
}

const char *unit_name(CodeUnit *unit, uint32_t string) {
    if (!unit->names[string])
        unit->names[string] = demangle_generic(unit->description.strings[string]);
    return unit->names[string];
}

uint32_t resolve_callee(const ProcessFile *file, const RawUnit *caller, uint32_t string) {
    uint32_t function = caller->unit->defined[string];
    const char *symbol = caller->unit->description.strings[string];
    if (function != NO_INDEX || !*symbol)
        return function;
    function = find_symbol(&caller->build->symbols, symbol);
    for (size_t i = 0; i < file->image_count && function == NO_INDEX; i++)
        if (file->images[i].build != caller->build)
            function = find_symbol(&file->images[i].build->symbols, symbol);
    return function;
}
