/* Marks the bytes passed to memcpy, memmove and the strcpy family. It runs after inlining, so that a copy
 * in inlined library code is charged to the project line that it was inlined into. A copy of constant size
 * needs no counter of its own: placement turns it into that size times the count of its block. */
#include <string.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/marker.h"
#include "mark/mark.h"

enum { SMALLEST_CONSTANT_COPY = 64, SOURCE = 1, SIZE = 2, WIDE_CHARACTER_SIZE = 4 };

typedef enum {
    COPIES_BYTES,
    COPIES_WIDE_CHARACTERS,
    COPIES_STRING,
    COPIES_STRING_WITHIN, /* at most SIZE bytes, with the terminator */
    COPIES_STRING_PREFIX, /* at most SIZE bytes, and then a terminator */
    COPIES_NOTHING
} CopyKind;

static const struct {
    const char *name;
    CopyKind kind;
} copiers[] = {
    {"memcpy", COPIES_BYTES},          {"memmove", COPIES_BYTES},           {"mempcpy", COPIES_BYTES},
    {"bcopy", COPIES_BYTES},           {"wmemcpy", COPIES_WIDE_CHARACTERS}, {"wmemmove", COPIES_WIDE_CHARACTERS},
    {"strcpy", COPIES_STRING},         {"stpcpy", COPIES_STRING},           {"strcat", COPIES_STRING},
    {"strncpy", COPIES_STRING_WITHIN}, {"stpncpy", COPIES_STRING_WITHIN},   {"strlcpy", COPIES_STRING_WITHIN},
    {"strncat", COPIES_STRING_PREFIX},
};

/* _FORTIFY_SOURCE calls __NAME_chk, with one more argument at the end. */
static bool is_name_or_checked(const char *callee, const char *name) {
    return strcmp(callee, name) == 0 || (starts_with(callee, "__") && starts_with(callee + 2, name) &&
                                         strcmp(callee + 2 + strlen(name), "_chk") == 0);
}

static bool has_operand(LLVMValueRef call, unsigned index, LLVMTypeRef type) {
    return LLVMGetNumArgOperands(call) > index && LLVMTypeOf(LLVMGetOperand(call, index)) == type;
}

static CopyKind copy_kind(Unit *unit, LLVMValueRef instruction) {
    if (LLVMIsAMemCpyInst(instruction) || LLVMIsAMemMoveInst(instruction))
        return has_operand(instruction, SIZE, unit->i64) ? COPIES_BYTES : COPIES_NOTHING;
    if (!is_ordinary_call(instruction) || !has_operand(instruction, SOURCE, unit->pointer))
        return COPIES_NOTHING;
    const char *callee = callee_name(instruction);
    for (size_t i = 0; i < COUNT_OF(copiers); i++)
        if (is_name_or_checked(callee, copiers[i].name) &&
            (copiers[i].kind == COPIES_STRING || has_operand(instruction, SIZE, unit->i64)))
            return copiers[i].kind;
    return COPIES_NOTHING;
}

static LLVMValueRef emit_string_size(Unit *unit, LLVMValueRef call, CopyKind kind) {
    enum { READS_ARGUMENTS = 1 }; /* as the `memory` attribute encodes it */
    LLVMValueRef arguments[] = {LLVMGetOperand(call, SOURCE),
                                kind == COPIES_STRING ? NULL : LLVMGetOperand(call, SIZE)};
    LLVMValueRef length = kind == COPIES_STRING ? emit_call(unit, "strlen", unit->i64, arguments, 1)
                                                : emit_call(unit, "strnlen", unit->i64, arguments, 2);
    add_attribute(unit, length, "memory", READS_ARGUMENTS);
    add_attribute(unit, length, "willreturn", 0);
    LLVMValueRef sizes[] = {LLVMBuildAdd(unit->builder, length, constant(unit, 1), ""), arguments[1]};
    return kind == COPIES_STRING_WITHIN ? emit_intrinsic(unit, "llvm.umin", &unit->i64, 1, sizes, 2) : sizes[0];
}

static LLVMValueRef emit_size(Unit *unit, LLVMValueRef call, CopyKind kind) {
    emit_before(unit, call);
    if (kind == COPIES_BYTES)
        return LLVMGetOperand(call, SIZE);
    if (kind == COPIES_WIDE_CHARACTERS)
        return LLVMBuildMul(unit->builder, LLVMGetOperand(call, SIZE), constant(unit, WIDE_CHARACTER_SIZE), "");
    return emit_string_size(unit, call, kind);
}

static void mark_copy(Unit *unit, LLVMValueRef call, CopyKind kind) {
    Frames frames = frames_at(unit, call);
    LLVMValueRef size = frames.count > 0 ? emit_size(unit, call, kind) : NULL;
    if (size && !(LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) < SMALLEST_CONSTANT_COPY)) {
        Copy copy = {frames.items[0], unit_new_tally(unit)};
        add_marker(unit, call, copy.bytes, size);
        LIST_ADD(unit->copies, copy);
    }
    free(frames.items);
}

void mark_copies(Unit *unit, LLVMValueRef function) {
    FOR_FUNCTION_CODE (instruction, function) {
        CopyKind kind = copy_kind(unit, instruction);
        if (kind != COPIES_NOTHING)
            mark_copy(unit, instruction, kind);
    }
}
