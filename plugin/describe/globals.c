/* The globals are weak and hidden, with a hash of their content in their names. They cannot be local:
 * ThinLTO will not inline a function into another module if it refers to a local that has a section or
 * must be kept.
 *
 * Those that code refers to are in no COMDAT group. The linker would drop the group of an object that is linked twice,
 * even if objcopy has made the symbol local, so that the code cannot use the other copy. */
#include "describe/globals.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <stdio.h>
#include <string.h>

#include "describe/blobs.h"
#include "describe/stub.h"
#include "ir/build.h"
#include "ir/sources.h"
#include "lineprof/abi.h"

static LLVMTypeRef record_type(Unit *unit) {
    LLVMTypeRef fields[] = {unit->i64, unit->i64, unit->i64,     unit->i32,     unit->i32,
                            unit->i32, unit->i32, unit->pointer, unit->pointer, unit->pointer};
    _Static_assert(sizeof(struct lineprof_unit) == 64, "the fields above follow struct lineprof_unit");
    return LLVMStructTypeInContext(unit->context, fields, COUNT_OF(fields), false);
}

static void make_shared_in_image(LLVMValueRef global) {
    LLVMSetLinkage(global, LLVMWeakODRLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    ir_set_local(global);
}

static void name_by_id(LLVMValueRef global, const char *kind, uint64_t id) {
    char name[64];
    int size = snprintf(name, sizeof name, "__lineprof_%s_%016" PRIx64, kind, id);
    LLVMSetValueName2(global, name, (size_t)size);
}

static LLVMValueRef add_data(Unit *unit, LLVMValueRef value, bool is_constant) {
    LLVMValueRef global = LLVMAddGlobal(unit->module, LLVMTypeOf(value), "");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, is_constant);
    LLVMSetAlignment(global, 8);
    return global;
}

LLVMValueRef global_record(Unit *unit) {
    if (!unit->record) {
        unit->record = add_data(unit, LLVMConstNull(record_type(unit)), false);
        name_by_id(unit->record, "unit", 0);
        make_shared_in_image(unit->record);
        ir_keep(unit->record);
    }
    return unit->record;
}

/* This variable is not hidden, because LLVM would then use the local-exec TLS model, and an object built
 * without -fPIC could not be linked into a library. In a program the linker switches to that model anyway. */
LLVMValueRef global_slab_cache(Unit *unit) {
    if (!unit->slab_cache) {
        unit->slab_cache = add_data(unit, LLVMConstNull(unit->pointer), false);
        name_by_id(unit->slab_cache, "slab", 0);
        LLVMSetThreadLocalMode(unit->slab_cache, LLVMInitialExecTLSModel);
        LLVMSetLinkage(unit->slab_cache, LLVMWeakODRLinkage);
    }
    return unit->slab_cache;
}

static void keep_in_group(LLVMValueRef global, const char *section, LLVMComdatRef group) {
    make_shared_in_image(global);
    LLVMSetComdat(global, group);
    LLVMSetSection(global, section);
    ir_keep(global);
}

/* Frees the blob's bytes. The blob gets a COMDAT group of its own, so that the linker keeps one copy of a header that
 * many units hold.
 *
 * Nothing refers to a blob, and with the GNU assembler Clang does not mark its section as one to retain. So the group
 * also holds an empty list of constructors, which makes lld keep it under --gc-sections. */
static void add_blob(Unit *unit, Blob blob) {
    LLVMValueRef bytes = LLVMConstStringInContext2(unit->context, blob.bytes.items, blob.bytes.count, true);
    LLVMValueRef global = add_data(unit, bytes, true);
    LLVMValueRef anchor = add_data(unit, LLVMConstNull(LLVMArrayType2(unit->pointer, 0)), false);
    name_by_id(global, "blob", blob.id);
    name_by_id(anchor, "anchor", blob.id);
    LLVMComdatRef group = LLVMGetOrInsertComdat(unit->module, value_name(global));
    keep_in_group(global, LINEPROF_BLOB_SECTION, group);
    keep_in_group(anchor, ".init_array", group);
    free(blob.bytes.items);
}

static uint64_t *add_sources(Unit *unit) {
    uint64_t *ids = allocate(unit->files.count, sizeof *ids);
    Map added = {0}; /* two files may have the same text */
    for (uint32_t i = 0; i < unit->files.count; i++) {
        Blob blob = describe_source(unit, i);
        ids[i] = blob.id;
        if (map_get(&added, blob.id) == NONE)
            add_blob(unit, blob);
        else
            free(blob.bytes.items);
        map_set(&added, ids[i], true);
    }
    map_free(&added);
    return ids;
}

static LLVMValueRef add_private(Unit *unit, LLVMValueRef value, bool is_constant) {
    LLVMValueRef global = add_data(unit, value, is_constant);
    LLVMSetValueName2(global, "lineprof.data", strlen("lineprof.data"));
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    ir_set_local(global);
    return global;
}

/* It is two slabs long; see early_slab in the stub. Naming its section keeps it within 32 bits of the record in every
 * code model. */
static LLVMValueRef add_early_slab(Unit *unit) {
    size_t slab_words = sizeof(struct lineprof_slab) / sizeof(uint64_t) + unit->counter_count;
    LLVMValueRef slab = add_private(unit, LLVMConstNull(LLVMArrayType2(unit->i64, 2 * slab_words)), false);
    LLVMSetSection(slab, ".bss.lineprof_early");
    return slab;
}

static LLVMValueRef distance(Unit *unit, LLVMValueRef from, LLVMValueRef to) {
    return LLVMConstTrunc(LLVMConstSub(LLVMConstPtrToInt(to, unit->i64), LLVMConstPtrToInt(from, unit->i64)),
                          unit->i32);
}

static LLVMValueRef site_lines(Unit *unit) {
    LLVMValueRef *keys = allocate(unit->sites.count, sizeof(LLVMValueRef));
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        assert(unit->sites.items[i].frames.count > 0); /* a call with no project line is no site */
        const Frame *innermost = unit->sites.items[i].frames.items;
        keys[i] = constant(unit, combine_keys(text_key(real_file_path(unit, innermost->file)), innermost->line));
    }
    LLVMValueRef array = LLVMConstArray2(unit->i64, keys, unit->sites.count);
    free((void *)keys);
    return array;
}

static void add_record(Unit *unit) {
    uint64_t *source_ids = add_sources(unit);
    Blob blob = describe_unit(unit, source_ids);
    free(source_ids);
    LLVMValueRef record = global_record(unit);
    name_by_id(record, "unit", blob.id);
    LLVMSetSection(record, LINEPROF_UNIT_SECTION);
    if (unit->slab_cache)
        name_by_id(unit->slab_cache, "slab", blob.id);

    LLVMValueRef early = add_early_slab(unit);
    LLVMValueRef fields[] = {
        constant(unit, 0),
        constant(unit, 0),
        constant(unit, blob.id),
        LLVMConstInt(unit->i32, unit->counter_count, false),
        LLVMConstInt(unit->i32, unit->sites.count, false),
        LLVMConstInt(unit->i32, unit->flags, false),
        distance(unit, record, early),
        add_private(unit, site_lines(unit), true),
        early,
        LLVMConstNull(unit->pointer),
    };
    LLVMSetInitializer(record, LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false));
    add_blob(unit, blob);
}

void add_description_and_stub(Unit *unit) {
    if (unit->functions.count == 0 && !calls_stub(unit))
        return;
    add_record(unit);
    add_stub(unit);
}
