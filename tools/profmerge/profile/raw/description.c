/* Parses what the plugin says about a translation unit. */
#include "profile/raw/description.h"

#include "base/file.h"
#include "base/number.h"
#include "lineprof/description.h"
#include "lineprof/source_text.h"
#include "profile/build/builder.h"
#include "profile/raw/bounds.h"

#include <string.h>

static uint32_t read_u32(Cursor *in) {
    return (uint32_t)cursor_below(in, UINT32_MAX);
}

static uint32_t read_index(Cursor *in, size_t count) {
    return (uint32_t)cursor_below(in, count);
}

static uint32_t read_value(Cursor *in, const Description *unit) {
    return read_index(in, description_value_count(unit));
}

/* Reads the length of a list and allocates its items. Each item has `fields` numbers in the input, which limits how
 * long the list can be. */
static void *read_list(Cursor *in, size_t fields, size_t item_size, size_t *count) {
    *count = cursor_length(in, fields);
    return xcalloc(*count, item_size);
}

static UnitLine read_line(Cursor *in, const Description *unit) {
    UnitLine at;
    at.function = read_index(in, unit->function_count);
    at.file = read_index(in, unit->file_count);
    at.line = read_u32(in);
    if (at.line == 0 && !in->failed) /* code that the compiler made up */
        at = (UnitLine){at.function, unit->functions[at.function].file, unit->functions[at.function].line};
    return at;
}

static char *read_text(Cursor *in) {
    size_t size = cursor_length(in, 1);
    const char *bytes = cursor_bytes(in, size);
    return bytes ? xstrndup(bytes, size) : xstrdup("");
}

static void read_strings(Cursor *in, Description *unit) {
    unit->strings = read_list(in, 1, sizeof *unit->strings, &unit->string_count);
    for (size_t i = 0; i < unit->string_count && !in->failed; i++)
        unit->strings[i] = read_text(in);
}

static void read_files(Cursor *in, Description *unit) {
    unit->files = read_list(in, 2, sizeof *unit->files, &unit->file_count);
    for (size_t i = 0; i < unit->file_count; i++) {
        unit->files[i].path = read_index(in, unit->string_count);
        unit->files[i].source_id = cursor_uleb(in);
    }
}

/* An equation may use only the values before its own. read_value checks that, because equation_count is raised only
 * after each equation has been read. */
static void read_equations(Cursor *in, Description *unit) {
    for (size_t count = cursor_length(in, 1); unit->equation_count < count; unit->equation_count++) {
        for (size_t left = cursor_length(in, 2); left > 0; left--) {
            Term *term = ARRAY_PUSH(unit->terms, unit->term_count);
            term->result = (uint32_t)description_value_count(unit);
            term->value = read_value(in, unit);
            term->coefficient = cursor_zigzag(in);
        }
    }
}

static void read_functions(Cursor *in, Description *unit) {
    unit->functions = read_list(in, 9, sizeof *unit->functions, &unit->function_count);
    for (size_t i = 0; i < unit->function_count; i++) {
        UnitFunction *function = &unit->functions[i];
        function->symbol = read_index(in, unit->string_count);
        function->flags = read_u32(in);
        function->file = read_index(in, unit->file_count);
        function->line = (uint32_t)max_u64(read_u32(in), 1);
        function->column = read_u32(in);
        function->tag = cursor_uleb(in);
        function->first_line = read_u32(in);
        function->last_line = read_u32(in);
        function->calls = read_value(in, unit);
    }
}

static void read_pieces(Cursor *in, Description *unit) {
    unit->pieces = read_list(in, 6, sizeof *unit->pieces, &unit->piece_count);
    for (size_t i = 0; i < unit->piece_count; i++) {
        UnitPiece *piece = &unit->pieces[i];
        piece->at = read_line(in, unit);
        piece->column = read_u32(in);
        piece->part = read_u32(in);
        piece->count = read_value(in, unit);
    }
}

static void read_loops(Cursor *in, Description *unit) {
    unit->loops = read_list(in, 8, sizeof *unit->loops, &unit->loop_count);
    for (size_t i = 0; i < unit->loop_count; i++) {
        UnitLoop *loop = &unit->loops[i];
        loop->at = read_line(in, unit);
        loop->column = read_u32(in);
        loop->part = read_u32(in);
        loop->last_line = read_u32(in);
        loop->entries = read_value(in, unit);
        loop->passes = read_value(in, unit);
    }
}

static void read_calls(Cursor *in, Description *unit) {
    unit->calls = read_list(in, 5, sizeof *unit->calls, &unit->call_count);
    for (size_t i = 0; i < unit->call_count; i++) {
        unit->calls[i].at = read_line(in, unit);
        unit->calls[i].callee = read_index(in, unit->string_count);
        unit->calls[i].count = read_value(in, unit);
    }
}

static void read_copies(Cursor *in, Description *unit) {
    unit->copies = read_list(in, 4, sizeof *unit->copies, &unit->copy_count);
    for (size_t i = 0; i < unit->copy_count; i++) {
        unit->copies[i].at = read_line(in, unit);
        unit->copies[i].bytes = read_value(in, unit);
    }
}

static void read_sites(Cursor *in, Description *unit) {
    unit->sites = read_list(in, 6, sizeof *unit->sites, &unit->site_count);
    for (size_t i = 0; i < unit->site_count; i++) {
        UnitSite *site = &unit->sites[i];
        site->flags = read_u32(in);
        site->callee = read_index(in, unit->string_count);
        site->first_frame = (uint32_t)unit->frame_count;
        site->frame_count = read_index(in, MAX_SITE_FRAMES + 1);
        if (site->frame_count == 0)
            cursor_fail(in);
        for (uint32_t frame = 0; frame < site->frame_count && !in->failed; frame++) {
            UnitLine at = read_line(in, unit);
            *ARRAY_PUSH(unit->frames, unit->frame_count) = at;
        }
    }
}

static UnitSum read_sum(Cursor *in, Description *unit) {
    UnitSum sum = {(uint32_t)unit->product_count, (uint32_t)cursor_length(in, 2)};
    for (uint32_t i = 0; i < sum.product_count; i++) {
        Product *product = ARRAY_PUSH(unit->products, unit->product_count);
        product->value = read_value(in, unit);
        product->factor = cursor_uleb(in);
    }
    return sum;
}

static void read_costs(Cursor *in, Description *unit) {
    unit->costs = read_list(in, 4, sizeof *unit->costs, &unit->cost_count);
    for (size_t i = 0; i < unit->cost_count; i++) {
        unit->costs[i].at = read_line(in, unit);
        unit->costs[i].instructions = read_sum(in, unit);
    }
}

static void read_library_costs(Cursor *in, Description *unit) {
    unit->library_costs = read_list(in, 2, sizeof *unit->library_costs, &unit->library_cost_count);
    for (size_t i = 0; i < unit->library_cost_count; i++) {
        unit->library_costs[i].symbol = read_index(in, unit->string_count);
        unit->library_costs[i].instructions = read_sum(in, unit);
    }
}

static void read_burdens(Cursor *in, Description *unit) {
    unit->burdens = read_list(in, 4, sizeof *unit->burdens, &unit->burden_count);
    for (size_t i = 0; i < unit->burden_count; i++) {
        UnitBurden *burden = &unit->burdens[i];
        burden->loop = read_index(in, unit->loop_count);
        burden->own = read_sum(in, unit);
        burden->added = read_sum(in, unit);
        burden->lost = read_sum(in, unit);
    }
}

static void read_compiler(Cursor *in, Description *unit) {
    unit->main_file = read_text(in);
    unit->compiler.version = read_text(in);
    unit->compiler.flags = read_text(in);
    unit->compiler.macros = cursor_below(in, 2) ? read_text(in) : NULL;
}

static void read_links(Cursor *in, Description *unit) {
    while (!in->failed && cursor_left(in) > 0) {
        uint32_t index = read_index(in, unit->file_count);
        if (in->failed)
            return;
        UnitFile *file = &unit->files[index];
        file->misleading = cursor_below(in, 2);
        free(file->real_path);
        file->real_path = read_text(in);
    }
}

bool description_parse(Cursor payload, unsigned version, Description *description) {
    *description = (Description){0};
    description->flags = read_u32(&payload);
    description->counter_count = read_index(&payload, MAX_UNIT_COUNTERS + 1);
    read_strings(&payload, description);
    read_files(&payload, description);
    read_equations(&payload, description);
    read_functions(&payload, description);
    read_pieces(&payload, description);
    read_loops(&payload, description);
    read_calls(&payload, description);
    read_copies(&payload, description);
    read_sites(&payload, description);
    if (version >= 2) {
        read_costs(&payload, description);
        read_library_costs(&payload, description);
        read_burdens(&payload, description);
        read_compiler(&payload, description);
        read_links(&payload, description);
    }
    return !payload.failed && cursor_left(&payload) == 0;
}

void description_free(Description *description) {
    strings_free(description->strings, description->string_count);
    free(description->main_file);
    compiler_free(&description->compiler);
    for (size_t i = 0; i < description->file_count; i++)
        free(description->files[i].real_path);
    free(description->files);
    free(description->terms);
    free(description->functions);
    free(description->pieces);
    free(description->loops);
    free(description->calls);
    free(description->copies);
    free(description->sites);
    free(description->frames);
    free(description->costs);
    free(description->library_costs);
    free(description->burdens);
    free(description->products);
}

size_t description_value_count(const Description *description) {
    return 1 + (size_t)description->counter_count + description->equation_count;
}

bool source_text_parse(Cursor payload, SourceText *source) {
    *source = (SourceText){0};
    source->version = cursor_uleb(&payload);
    uint32_t flags = read_u32(&payload);
    source->partial = flags & LINEPROF_SOURCE_PARTIAL;
    source->renumbered = flags & LINEPROF_SOURCE_RENUMBERED;
    if (flags & LINEPROF_SOURCE_TEXT) {
        source->size = cursor_length(&payload, 1);
        source->text = xmalloc(source->size);
        cursor_read(&payload, source->text, source->size);
    } else {
        source->fingerprints = read_list(&payload, 1, sizeof *source->fingerprints, &source->line_count);
        for (size_t i = 0; i < source->line_count; i++)
            source->fingerprints[i] = (uint32_t)cursor_below(&payload, (uint64_t)UINT32_MAX + 1);
    }
    return !payload.failed && cursor_left(&payload) == 0;
}

void source_text_free(SourceText *source) {
    free(source->text);
    free(source->fingerprints);
}

bool excerpt_of(const Description *unit, const SourceText *source, Excerpt *excerpt) {
    if (!unit->main_file)
        return false;
    const char *macros = unit->compiler.macros ? unit->compiler.macros : "";
    uint64_t origin = lineprof_hash(LINEPROF_HASH_START, unit->main_file, strlen(unit->main_file) + 1);
    origin = lineprof_hash(origin, macros, strlen(macros));
    if (path_is_piped_source(unit->main_file))
        origin = source->version;
    else if (source->renumbered)
        origin = 0;
    *excerpt = (Excerpt){origin, source->version};
    return true;
}
