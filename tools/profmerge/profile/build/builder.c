/* Makes and frees a profile, and adds to the tables that describe code and its costs. */
#include "profile/build/builder.h"

#include "base/number.h"
#include "base/text/text.h"
#include "profile/build/index.h"

#include <lineprof/source_text.h>
#include <string.h>

Profile *profile_new(void) {
    Profile *profile = xcalloc(1, sizeof *profile);
    *ARRAY_PUSH(profile->nodes, profile->node_count) =
        (Node){.parent = NO_INDEX, .function = NO_INDEX, .file = NO_INDEX};
    return profile;
}

static void file_free(SourceFile *file) {
    free(file->path);
    strings_free(file->text, file->line_count);
    free(file->fingerprints);
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    for (size_t i = 0; i < profile->file_count; i++)
        file_free(&profile->files[i]);
    for (size_t i = 0; i < profile->function_count; i++)
        free(profile->functions[i].name);
    for (size_t i = 0; i < profile->node_count; i++)
        free(profile->nodes[i].library);
    for (size_t i = 0; i < profile->run_count; i++)
        run_free(&profile->runs[i]);
    for (size_t i = 0; i < profile->process_count; i++)
        process_free(&profile->processes[i]);
    strings_free(profile->warnings, profile->warning_count);
    free(profile->files);
    free(profile->functions);
    free(profile->pieces);
    free(profile->loops);
    free(profile->calls);
    free(profile->facts);
    free(profile->nodes);
    free(profile->runs);
    free(profile->processes);
    free(profile->lines);
    index_drop(profile);
    free(profile);
}

/* A new file has no fingerprints yet. */
static uint32_t intern_file(Profile *profile, const char *path, uint64_t version, bool partial) {
    SourceFile file = {.path = text_copy_utf8(path), .version = version, .partial = partial};
    uint32_t at = index_intern(profile, TABLE_FILES, &file);
    if (at == profile->file_count)
        *ARRAY_PUSH(profile->files, profile->file_count) = file;
    else
        free(file.path);
    profile->files[at].partial &= partial;
    return at;
}

uint32_t profile_add_source(Profile *profile, const char *path, uint64_t version, bool partial, const char *bytes,
                            size_t size) {
    uint32_t at = intern_file(profile, path, version, partial);
    SourceFile *file = &profile->files[at];
    if (file->text)
        return at;
    const char *line = NULL;
    size_t length = 0;
    file->line_count = 0;
    for (struct lineprof_lines lines = lineprof_lines_of(bytes, size); lineprof_next_line(&lines, &line, &length);)
        file->line_count++;
    file->text = (char **)xcalloc(file->line_count, sizeof *file->text);
    file->fingerprints = xreallocarray(file->fingerprints, file->line_count, sizeof *file->fingerprints);
    struct lineprof_lines lines = lineprof_lines_of(bytes, size);
    for (uint32_t i = 0; lineprof_next_line(&lines, &line, &length); i++) {
        file->text[i] = text_to_utf8(line, length);
        file->fingerprints[i] = lineprof_line_fingerprint(line, length);
    }
    return at;
}

uint32_t profile_add_file(Profile *profile, const SourceFile *file) {
    uint32_t at = intern_file(profile, file->path, file->version, file->partial);
    SourceFile *kept = &profile->files[at];
    if (kept->text || (kept->fingerprints && !file->text))
        return at;
    free(kept->fingerprints);
    kept->line_count = file->line_count;
    kept->fingerprints = xcopy(file->fingerprints, file->line_count, sizeof *file->fingerprints);
    if (file->text) {
        kept->text = (char **)xcalloc(file->line_count, sizeof *kept->text);
        for (uint32_t i = 0; i < file->line_count; i++)
            kept->text[i] = text_copy_utf8(file->text[i]);
    }
    return at;
}

/* Instantiations have different names. Any rule that ignores their order would do. */
static void keep_shorter_name(char **kept, const char *other) {
    char *name = text_copy_utf8(other);
    int order = *kept ? compare_u64(strlen(name), strlen(*kept)) : -1;
    if (order < 0 || (order == 0 && strcmp(name, *kept) < 0)) {
        free(*kept);
        *kept = name;
    } else {
        free(name);
    }
}

uint32_t profile_add_function(Profile *profile, const Function *function) {
    uint32_t at = index_intern(profile, TABLE_FUNCTIONS, function);
    if (at == profile->function_count)
        *ARRAY_PUSH(profile->functions, profile->function_count) = (Function){.file = function->file,
                                                                              .line = function->line,
                                                                              .column = function->column,
                                                                              .tag = function->tag,
                                                                              .first_line = function->first_line};
    Function *kept = &profile->functions[at];
    keep_shorter_name(&kept->name, function->name);
    kept->first_line = (uint32_t)min_u64(kept->first_line, function->first_line);
    kept->last_line = (uint32_t)max_u64(kept->last_line, function->last_line);
    kept->has_calls |= function->has_calls;
    kept->calls = add_u64(kept->calls, function->calls);
    return at;
}

uint32_t profile_add_piece(Profile *profile, const Piece *piece) {
    uint32_t at = index_intern(profile, TABLE_PIECES, piece);
    if (at == profile->piece_count)
        *ARRAY_PUSH(profile->pieces, profile->piece_count) = *piece;
    else
        profile->pieces[at].count = add_u64(profile->pieces[at].count, piece->count);
    return at;
}

uint32_t profile_add_loop(Profile *profile, const Loop *loop) {
    uint32_t at = index_intern(profile, TABLE_LOOPS, loop);
    if (at == profile->loop_count) {
        *ARRAY_PUSH(profile->loops, profile->loop_count) = *loop;
        return at;
    }
    Loop *kept = &profile->loops[at];
    kept->last_line = (uint32_t)max_u64(kept->last_line, loop->last_line);
    kept->entries = add_u64(kept->entries, loop->entries);
    kept->passes = add_u64(kept->passes, loop->passes);
    return at;
}

uint32_t profile_add_call(Profile *profile, const Call *call) {
    uint32_t at = index_intern(profile, TABLE_CALLS, call);
    if (at == profile->call_count)
        *ARRAY_PUSH(profile->calls, profile->call_count) = *call;
    else
        profile->calls[at].count = add_u64(profile->calls[at].count, call->count);
    return at;
}

uint32_t profile_add_fact(Profile *profile, const LineFact *fact) {
    uint32_t at = index_intern(profile, TABLE_FACTS, fact);
    if (at == profile->fact_count)
        *ARRAY_PUSH(profile->facts, profile->fact_count) = *fact;
    else
        amounts_merge(profile->facts[at].values, fact->values, ALL_MEASURES);
    return at;
}

/* Takes over node.library. */
static uint32_t intern_node(Profile *profile, Node node) {
    uint32_t at = index_intern(profile, TABLE_NODES, &node);
    if (at == profile->node_count)
        *ARRAY_PUSH(profile->nodes, profile->node_count) = node;
    else
        free(node.library);
    return at;
}

uint32_t profile_add_node(Profile *profile, uint32_t parent, uint32_t function, uint32_t file, uint32_t line) {
    return intern_node(profile, (Node){.parent = parent, .function = function, .file = file, .line = line});
}

uint32_t profile_add_library_node(Profile *profile, uint32_t parent, const char *name) {
    return intern_node(
        profile, (Node){.parent = parent, .function = NO_INDEX, .file = NO_INDEX, .library = text_copy_utf8(name)});
}

void profile_add_warning(Profile *profile, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *sentence = xvformat(format, values);
    va_end(values);
    char *warning = text_copy_utf8(sentence);
    free(sentence);
    if (index_intern(profile, TABLE_WARNINGS, (const void *)&warning) == profile->warning_count)
        *ARRAY_PUSH(profile->warnings, profile->warning_count) = warning;
    else
        free(warning);
}
