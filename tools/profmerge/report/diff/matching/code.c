/* Builds a side's array of code lines, and marks where its files, functions and loops lie in it. */
#include "report/diff/matching/code.h"

#include "base/memory.h"
#include "base/number.h"
#include "report/diff/matching/keys.h"
#include "report/diff/matching/strip.h"

#include <string.h>

static bool holds_all_text(const Profile *profile) {
    for (size_t i = 0; i < profile->file_count; i++)
        if (profile->files[i].line_count > 0 && !profile->files[i].text)
            return false;
    return true;
}

static CodeLine new_line(uint32_t file, uint32_t line) {
    return (CodeLine){.place = {file, line}, .partner = NO_INDEX, .scope = NO_INDEX, .row = NO_INDEX};
}

/* Makes room for all of a side's text, so that lines can be stripped straight into it. */
static void reserve_text(Code *code) {
    const Profile *profile = code->profile;
    size_t size = 0;
    for (size_t i = 0; code->has_text && i < profile->file_count; i++)
        for (uint32_t line = 0; line < profile->files[i].line_count; line++)
            size += strlen(profile->files[i].text[line]);
    code->text = xmalloc(size);
}

/* Leaves the key 0 if the line holds no code. */
static void read_key(Code *code, Stripper *stripper, CodeLine *line) {
    const SourceFile *file = &code->profile->files[line->place.file];
    if (!code->has_text) {
        uint32_t fingerprint = file->fingerprints[line->place.line - 1];
        line->key = fingerprint ? combine_keys(0, fingerprint) : 0;
        return;
    }
    char *text = code->text + code->text_size;
    line->text = text;
    line->text_size = strip_line(stripper, file->text[line->place.line - 1], text);
    line->key = line->text_size ? key_of_text(text, line->text_size) : 0;
    code->text_size += line->text_size;
}

/* A line with figures always takes part, even if a #line directive put it where there is no text. */
static void add_line(Code *code, CodeLine line) {
    if (line.key == 0 && line.row != NO_INDEX)
        line.key = combine_keys(0, 0);
    if (line.key != 0)
        code->lines[code->line_count++] = line;
}

static Extent read_file(Code *code, uint32_t index) {
    const Profile *profile = code->profile;
    const SourceFile *file = &profile->files[index];
    uint32_t begin = (uint32_t)code->line_count, row = file->first_row, row_end = row + file->row_count;
    Stripper stripper = {0};
    for (uint32_t number = 0; number <= file->line_count; number++) {
        CodeLine line = new_line(index, number);
        if (number > 0)
            read_key(code, &stripper, &line);
        if (row < row_end && profile->lines[row].line == number)
            line.row = row++;
        add_line(code, line);
    }
    for (; row < row_end; row++) {
        CodeLine line = new_line(index, profile->lines[row].line);
        line.row = row;
        add_line(code, line);
    }
    return (Extent){begin, (uint32_t)code->line_count, NO_INDEX};
}

/* The index in `lines` of the file's first line whose number is at least `number`, or of the file's end if there is
 * none. */
static uint32_t first_from(const Code *code, uint32_t file, uint64_t number) {
    uint32_t low = code->extents[EXTENT_FILE][file].begin, high = code->extents[EXTENT_FILE][file].end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (code->lines[middle].place.line < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t code_find(const Code *code, Place place) {
    if (place.file == NO_INDEX)
        return NO_INDEX;
    uint32_t at = first_from(code, place.file, place.line);
    bool found = at < code->extents[EXTENT_FILE][place.file].end && code->lines[at].place.line == place.line;
    return found ? at : NO_INDEX;
}

static void set_role(Code *code, uint32_t file, uint32_t number, Role role) {
    uint32_t line = code_find(code, (Place){file, number});
    if (line != NO_INDEX)
        code->lines[line].role = role;
}

static Extent function_extent(const Code *code, const Function *function) {
    uint32_t begin = first_from(code, function->file, function->first_line);
    uint32_t end = first_from(code, function->file, (uint64_t)function->last_line + 1);
    return (Extent){begin, end > begin ? end : begin, NO_INDEX};
}

typedef struct {
    Extent extent;
    uint32_t function;
} Span;

static int compare_outermost_first(const void *left, const void *right) {
    const Span *a = left, *b = right;
    if (a->extent.begin != b->extent.begin)
        return compare_u64(a->extent.begin, b->extent.begin);
    if (a->extent.end != b->extent.end)
        return compare_u64(b->extent.end, a->extent.end);
    return compare_u64(a->function, b->function);
}

static void mark_scopes(Code *code) {
    size_t count = code->extent_count[EXTENT_FUNCTION];
    Span *spans = xcalloc(count, sizeof *spans);
    for (uint32_t i = 0; i < count; i++)
        spans[i] = (Span){code->extents[EXTENT_FUNCTION][i], i};
    array_sort(spans, count, sizeof *spans, compare_outermost_first);
    uint32_t line = 0;
    for (size_t i = 0; i < count; i++)
        for (line = (uint32_t)max_u64(line, spans[i].extent.begin); line < spans[i].extent.end; line++)
            code->lines[line].scope = spans[i].function;
    free(spans);
}

static void read_side(Code *code) {
    const Profile *profile = code->profile;
    size_t most_lines = profile->line_count;
    for (size_t i = 0; i < profile->file_count; i++)
        most_lines += profile->files[i].line_count;
    code->lines = xreallocarray(NULL, most_lines, sizeof *code->lines);
    reserve_text(code);

    code->extent_count[EXTENT_FILE] = profile->file_count;
    code->extents[EXTENT_FILE] = xcalloc(profile->file_count, sizeof(Extent));
    for (uint32_t i = 0; i < profile->file_count; i++)
        code->extents[EXTENT_FILE][i] = read_file(code, i);

    for (size_t i = 0; i < profile->loop_count; i++)
        set_role(code, profile->loops[i].file, profile->loops[i].line, ROLE_LOOP);
    code->extent_count[EXTENT_FUNCTION] = profile->function_count;
    code->extents[EXTENT_FUNCTION] = xcalloc(profile->function_count, sizeof(Extent));
    for (size_t i = 0; i < profile->function_count; i++) {
        const Function *function = &profile->functions[i];
        code->extents[EXTENT_FUNCTION][i] = function_extent(code, function);
        set_role(code, function->file, function->line, ROLE_FUNCTION_NAME);
    }
    mark_scopes(code);
}

void code_read(Code code[SIDES], const Profile *old, const Profile *new) {
    bool has_text = holds_all_text(old) && holds_all_text(new);
    for (Side side = OLD; side < SIDES; side++) {
        code[side] = (Code){.profile = side == OLD ? old : new, .has_text = has_text};
        read_side(&code[side]);
    }
}

void code_free(Code code[SIDES]) {
    for (Side side = OLD; side < SIDES; side++) {
        free(code[side].text);
        free(code[side].lines);
        free(code[side].extents[EXTENT_FILE]);
        free(code[side].extents[EXTENT_FUNCTION]);
    }
}

static uint64_t count_of(const Code *code, uint32_t line) {
    uint32_t row = code->lines[line].row;
    return row == NO_INDEX ? 0 : code->profile->lines[row].values[MEASURE_COUNT];
}

bool ran_equally_often(const Code code[SIDES], uint32_t old, uint32_t new) {
    return (unsigned __int128)count_of(&code[OLD], old) * code[NEW].profile->run_count ==
           (unsigned __int128)count_of(&code[NEW], new) * code[OLD].profile->run_count;
}

LineList list_scope(const Code *code, Extent extent, uint32_t scope) {
    LineList list = {xcalloc(extent.end - extent.begin, sizeof *list.lines), 0};
    for (uint32_t line = extent.begin; line < extent.end; line++)
        if (code->lines[line].scope == scope)
            list.lines[list.count++] = line;
    return list;
}

LineList list_unpaired(const Code *code, LineList list) {
    LineList unpaired = {xcalloc(list.count, sizeof *list.lines), 0};
    for (size_t i = 0; i < list.count; i++)
        if (!is_paired(code, list.lines[i]))
            unpaired.lines[unpaired.count++] = list.lines[i];
    return unpaired;
}
