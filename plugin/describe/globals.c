/* The globals are weak and hidden, with a hash of their content in their names. They cannot be local:
 * ThinLTO will not inline a function into another module if it refers to a local that has a section or
 * must be kept. */
#include "describe/globals.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

#include "describe/blobs.h"
#include "ir/build.h"
#include "lineprof/abi.h"

#define STUB_PREFIX "__lineprof_"

static LLVMTypeRef record_type(Unit *unit) {
    LLVMTypeRef fields[] = {unit->i64, unit->i64, unit->i64,     unit->i32,     unit->i32,
                            unit->i32, unit->i32, unit->pointer, unit->pointer, unit->pointer};
    _Static_assert(sizeof(struct lineprof_unit) == 64, "the fields above follow struct lineprof_unit");
    return LLVMStructTypeInContext(unit->context, fields, COUNT_OF(fields), false);
}

static void make_shared_in_image(LLVMValueRef global, LLVMComdatRef group) {
    LLVMSetLinkage(global, LLVMWeakODRLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    LLVMSetComdat(global, group);
    ir_set_local(global);
}

static void name_by_id(LLVMValueRef global, const char *kind, uint64_t id) {
    char name[64];
    int size = snprintf(name, sizeof name, STUB_PREFIX "%s_%016" PRIx64, kind, id);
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
        make_shared_in_image(unit->record, NULL);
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

LLVMValueRef global_enter_function(Unit *unit) {
    LLVMValueRef enter = LLVMGetNamedFunction(unit->module, STUB_PREFIX "enter");
    if (!enter) {
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
        enter = LLVMAddFunction(unit->module, STUB_PREFIX "enter", type);
        LLVMSetVisibility(enter, LLVMHiddenVisibility);
    }
    return enter;
}

/* Frees the blob's bytes. If `group` is null the blob gets a COMDAT group of its own, so that the linker
 * keeps one copy of a header that many units hold. */
static void add_blob(Unit *unit, Blob blob, LLVMComdatRef group) {
    LLVMValueRef bytes = LLVMConstStringInContext2(unit->context, blob.bytes.items, blob.bytes.count, true);
    LLVMValueRef global = add_data(unit, bytes, true);
    name_by_id(global, "blob", blob.id);
    make_shared_in_image(global, group ? group : LLVMGetOrInsertComdat(unit->module, value_name(global)));
    LLVMSetSection(global, LINEPROF_BLOB_SECTION);
    ir_keep(global);
    free(blob.bytes.items);
}

static uint64_t *add_sources(Unit *unit) {
    uint64_t *ids = allocate(unit->files.count, sizeof *ids);
    Map added = {0}; /* two files may have the same text */
    for (uint32_t i = 0; i < unit->files.count; i++) {
        Blob blob = describe_source(unit, i);
        ids[i] = blob.id;
        if (map_get(&added, blob.id) == NONE)
            add_blob(unit, blob, NULL);
        else
            free(blob.bytes.items);
        map_set(&added, ids[i], true);
    }
    map_free(&added);
    return ids;
}

/* The optimizer could replace a constant of the program by an equal one in this group, which the linker may
 * then drop as a duplicate. Calling the constant externally initialized prevents that. */
static void put_in_group(LLVMValueRef global, LLVMComdatRef group) {
    LLVMSetComdat(global, group);
    ir_set_local(global);
    if (LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global))
        LLVMSetExternallyInitialized(global, true);
}

static LLVMValueRef add_private(Unit *unit, LLVMValueRef value, bool is_constant, LLVMComdatRef group) {
    LLVMValueRef global = add_data(unit, value, is_constant);
    LLVMSetValueName2(global, "lineprof.data", strlen("lineprof.data"));
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    put_in_group(global, group);
    return global;
}

static LLVMValueRef site_lines(Unit *unit) {
    LLVMValueRef *keys = allocate(unit->sites.count, sizeof(LLVMValueRef));
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        assert(unit->sites.items[i].frames.count > 0); /* a call with no project line is no site */
        const Frame *innermost = unit->sites.items[i].frames.items;
        keys[i] = constant(unit, combine_keys(text_key(unit->files.items[innermost->file].path), innermost->line));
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
    LLVMComdatRef group = LLVMGetOrInsertComdat(unit->module, value_name(record));
    LLVMSetComdat(record, group);
    LLVMSetSection(record, LINEPROF_UNIT_SECTION);
    if (unit->slab_cache)
        name_by_id(unit->slab_cache, "slab", blob.id);

    size_t slab_words = sizeof(struct lineprof_slab) / sizeof(uint64_t) + unit->counter_count;
    LLVMValueRef fields[] = {
        constant(unit, 0),
        constant(unit, 0),
        constant(unit, blob.id),
        LLVMConstInt(unit->i32, unit->counter_count, false),
        LLVMConstInt(unit->i32, unit->sites.count, false),
        LLVMConstInt(unit->i32, unit->flags, false),
        LLVMConstNull(unit->i32),
        add_private(unit, site_lines(unit), true, group),
        add_private(unit, LLVMConstNull(LLVMArrayType2(unit->i64, 2 * slab_words)), false,
                    group), /* see early_slab in the stub */
        LLVMConstNull(unit->pointer),
    };
    LLVMSetInitializer(record, LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false));
    add_blob(unit, blob, group);
}

static void define_runtime_path(Unit *unit, LLVMModuleRef stub) {
    Dl_info self;
    char folder[PATH_MAX] = "", path[PATH_MAX + sizeof LINEPROF_RUNTIME_NAME];
    if (dladdr(unit->target->stub, &self) && realpath(self.dli_fname, folder))
        strrchr(folder, '/')[1] = '\0';
    int size = snprintf(path, sizeof path, "%s" LINEPROF_RUNTIME_NAME, folder);
    LLVMValueRef text = LLVMConstStringInContext2(unit->context, path, (size_t)size, false);
    LLVMValueRef defined = LLVMAddGlobal(stub, LLVMTypeOf(text), "lineprof.runtime_path");
    LLVMSetInitializer(defined, text);
    LLVMSetGlobalConstant(defined, true);
    LLVMSetLinkage(defined, LLVMPrivateLinkage);
    LLVMValueRef declared = LLVMGetNamedGlobal(stub, STUB_PREFIX "runtime_path");
    LLVMReplaceAllUsesWith(declared, defined);
    LLVMDeleteGlobal(declared);
}

static void join_stub_group(LLVMValueRef global, LLVMComdatRef group) {
    if (LLVMIsDeclaration(global))
        return;
    if (LLVMGetLinkage(global) == LLVMExternalLinkage)
        make_shared_in_image(global, group);
    put_in_group(global, group);
}

static void add_stub(Unit *unit) {
    const Target *target = unit->target;
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(target->stub, (size_t)(target->stub_end - target->stub), "stub", false);
    LLVMModuleRef stub = NULL;
    LLVMParseBitcodeInContext2(unit->context, bitcode, &stub);
    LLVMDisposeMemoryBuffer(bitcode);
    ir_drop_named_metadata(stub);
    LLVMSetTarget(stub, LLVMGetTarget(unit->module));
    LLVMSetModuleDataLayout(stub, LLVMGetModuleDataLayout(unit->module));
    define_runtime_path(unit, stub);

    LLVMComdatRef group = LLVMGetOrInsertComdat(stub, STUB_PREFIX "start");
    FOR_FUNCTIONS (function, stub)
        join_stub_group(function, group);
    for (LLVMValueRef global = LLVMGetFirstGlobal(stub); global; global = LLVMGetNextGlobal(global))
        join_stub_group(global, group);
    LLVMLinkModules2(unit->module, stub);
    ir_add_constructor_and_destructor(LLVMGetNamedFunction(unit->module, STUB_PREFIX "start"),
                                      LLVMGetNamedFunction(unit->module, STUB_PREFIX "finish"));
}

static bool calls_stub(Unit *unit) {
    FOR_FUNCTIONS (function, unit->module)
        if (starts_with(value_name(function), STUB_PREFIX))
            return true;
    return false;
}

void add_description_and_stub(Unit *unit) {
    if (unit->functions.count == 0 && !calls_stub(unit))
        return;
    add_record(unit);
    add_stub(unit);
}
