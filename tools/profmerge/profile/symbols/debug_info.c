/* Reads DWARF with libdw. Clang writes no .debug_aranges, so the units are indexed here, and each is
 * read when an address first falls in it. libdwfl is not used: it may ask a debuginfod server. */
#include "profile/symbols/debug_info.h"

#include "profile/symbols/binary.h"
#include "profile/symbols/line_rows.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>

#define NO_SCOPE UINT32_MAX
#define MAX_ENTRY_DEPTH 2048

/* A function, or a call that was inlined. */
typedef struct {
    Dwarf_Die entry;
    uint32_t caller; /* NO_SCOPE for a function */
} Scope;

typedef struct {
    Dwarf_Die entry;
    uint8_t type;
    bool loaded;
    const char *folder;
    Dwarf_Files *files;
    LineRows lines;
    Scope *scopes;
    size_t scope_count;
    Ranges scope_ranges;
} CompileUnit;

struct DebugInfo {
    Dwarf *dwarf;
    Cursor line_section;
    uint64_t code_start; /* the linker gives discarded code an address below this */
    CompileUnit *units;
    size_t unit_count;
    Ranges unit_ranges;
    Elf *shared_elf; /* what dwz moved out of the file, if anything */
    Dwarf *shared;
};

static const char *text_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static uint64_t number_attribute(Dwarf_Die *entry, unsigned name, uint64_t absent) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : absent;
}

/* Gives whether the entry has any code in the file. */
static bool add_ranges(const DebugInfo *info, Dwarf_Die *entry, Ranges *ranges, size_t item) {
    size_t before = ranges->count;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        if (start >= info->code_start)
            ranges_add(ranges, start, end, item);
    return ranges->count > before;
}

/* Opens the file into which dwz moved DWARF that several binaries share, if there is one, and checks its build id.
 * Left to itself, libdw would open whatever path the binary names, and trust what it found. */
static bool open_shared_part(DebugInfo *info) {
    const char *path = NULL;
    const void *id = NULL;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &path, &id);
    if (id_size <= 0)
        return id_size == 0;
    info->shared_elf = binary_try(path);
    if (info->shared_elf && binary_has_build_id(info->shared_elf, id, (size_t)id_size))
        info->shared = dwarf_begin_elf(info->shared_elf, DWARF_C_READ, NULL);
    if (info->shared)
        dwarf_setalt(info->dwarf, info->shared);
    return info->shared != NULL;
}

/* With split DWARF, the binary keeps only a skeleton of each unit. That is enough, and no .dwo file is needed,
 * because the plugin has Clang write inlined calls into the skeleton. libdw reports such a skeleton of DWARF 4 as a
 * split unit, so that type is accepted too. */
static bool describes_code(uint8_t unit_type) {
    return unit_type == DW_UT_compile || unit_type == DW_UT_skeleton || unit_type == DW_UT_split_compile;
}

static void index_units(DebugInfo *info) {
    Dwarf_Die entry;
    uint8_t type = 0;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(info->dwarf, unit, &unit, NULL, &type, &entry, NULL) == 0;) {
        if (describes_code(type) && add_ranges(info, &entry, &info->unit_ranges, info->unit_count))
            *ARRAY_PUSH(info->units, info->unit_count) = (CompileUnit){.entry = entry, .type = type};
    }
    ranges_sort(&info->unit_ranges);
}

DebugInfo *debug_info_open(Elf *elf) {
    DebugInfo *info = xcalloc(1, sizeof *info);
    info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL); /* which also decompresses the sections */
    const Elf_Data *lines = elf_getdata(binary_section(elf, ".debug_line"), NULL);
    if (info->dwarf && lines && lines->d_buf && open_shared_part(info)) {
        info->line_section = cursor_over(lines->d_buf, lines->d_size);
        info->code_start = binary_code_start(elf);
        index_units(info);
    }
    if (info->unit_count > 0)
        return info;
    debug_info_close(info);
    return NULL;
}

void debug_info_close(DebugInfo *info) {
    if (!info)
        return;
    for (size_t i = 0; i < info->unit_count; i++) {
        line_rows_free(&info->units[i].lines);
        free(info->units[i].scopes);
        ranges_free(&info->units[i].scope_ranges);
    }
    free(info->units);
    ranges_free(&info->unit_ranges);
    dwarf_end(info->dwarf);
    dwarf_end(info->shared);
    elf_end(info->shared_elf);
    free(info);
}

static void add_scopes(const DebugInfo *info, CompileUnit *unit, Dwarf_Die *parent, uint32_t caller, unsigned depth) {
    Dwarf_Die entry;
    if (depth > MAX_ENTRY_DEPTH || dwarf_child(parent, &entry) != 0)
        return;
    do {
        int tag = dwarf_tag(&entry);
        bool is_scope = tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && caller != NO_SCOPE);
        uint32_t inner = is_scope ? NO_SCOPE : caller;
        if (is_scope && add_ranges(info, &entry, &unit->scope_ranges, unit->scope_count)) {
            inner = (uint32_t)unit->scope_count;
            *ARRAY_PUSH(unit->scopes, unit->scope_count) = (Scope){entry, tag == DW_TAG_subprogram ? NO_SCOPE : caller};
        }
        add_scopes(info, unit, &entry, inner, depth + 1);
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

/* The unit's list of source files. For a unit that libdw takes to be split, dwarf_getsrcfiles gives the files of the
 * section's first line table, so the right table is asked for by its offset. */
static Dwarf_Files *files_of(const DebugInfo *info, CompileUnit *unit, uint64_t table_offset) {
    Dwarf_Files *files = NULL;
    Dwarf_CU *found = NULL;
    Dwarf_Off next = 0;
    int status = unit->type == DW_UT_split_compile
                     ? dwarf_next_lines(info->dwarf, table_offset, &next, &found, &files, NULL, NULL, NULL)
                     : dwarf_getsrcfiles(&unit->entry, &files, NULL);
    return status == 0 ? files : NULL;
}

static void load_unit(const DebugInfo *info, CompileUnit *unit) {
    unit->loaded = true;
    unit->folder = text_attribute(&unit->entry, DW_AT_comp_dir);
    uint64_t table_offset = number_attribute(&unit->entry, DW_AT_stmt_list, UINT64_MAX);
    unit->files = files_of(info, unit, table_offset);
    Cursor table = info->line_section;
    cursor_bytes(&table, table_offset);
    unit->lines = line_rows_read(table, info->code_start);
    add_scopes(info, unit, &unit->entry, NO_SCOPE, 0);
    ranges_sort(&unit->scope_ranges);
}

static uint32_t scope_at(const CompileUnit *unit, uint64_t address) {
    const Range *range = ranges_find(&unit->scope_ranges, address);
    return range ? range->item : NO_SCOPE;
}

static void add_frame(SourceChain *chain, const CompileUnit *unit, const char *function, LineRow row) {
    const char *file = unit->files ? dwarf_filesrc(unit->files, row.file, NULL, NULL) : NULL;
    *ARRAY_PUSH(chain->frames, chain->count) = (SourceFrame){function, file, unit->folder, row.line, row.column};
}

static const char *function_of(Dwarf_Die *entry) {
    const char *symbol = text_attribute(entry, DW_AT_linkage_name);
    return symbol ? symbol : text_attribute(entry, DW_AT_name);
}

static LineRow call_of(Dwarf_Die *entry) {
    return (LineRow){
        .file = (uint32_t)number_attribute(entry, DW_AT_call_file, UINT32_MAX),
        .line = (uint32_t)number_attribute(entry, DW_AT_call_line, 0),
        .column = (uint32_t)number_attribute(entry, DW_AT_call_column, 0),
    };
}

SourceChain debug_info_chain(DebugInfo *info, uint64_t address, Symbol function) {
    SourceChain chain = {0};
    const Range *unit_range = ranges_find(&info->unit_ranges, address);
    if (!unit_range)
        return chain;
    CompileUnit *unit = &info->units[unit_range->item];
    if (!unit->loaded)
        load_unit(info, unit);
    const Range *row_range = ranges_find(&unit->lines.ranges, address);
    if (!row_range)
        return chain;

    LineRow row = unit->lines.rows[row_range->item];
    uint32_t scope = scope_at(unit, address);
    for (; scope != NO_SCOPE && unit->scopes[scope].caller != NO_SCOPE; scope = unit->scopes[scope].caller) {
        add_frame(&chain, unit, function_of(&unit->scopes[scope].entry), row);
        row = call_of(&unit->scopes[scope].entry);
    }
    /* With line tables alone, a function into which nothing was inlined has no entry. */
    bool from_entry = !function.name && scope != NO_SCOPE;
    add_frame(&chain, unit, from_entry ? function_of(&unit->scopes[scope].entry) : function.name, row);
    return chain;
}
