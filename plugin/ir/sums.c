#include "ir/sums.h"

#include <llvm-c/Target.h>

#include "ir/build.h"
#include "ir/marker.h"

enum { DEEPEST_LOGIC = 6 };

static unsigned lane_bits(Unit *unit, LLVMTypeRef vector) {
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), LLVMGetElementType(vector));
}

/* The width of the data in the comparison that gave these conditions, or in the first of several. */
static unsigned compared_bits(Unit *unit, LLVMValueRef conditions) {
    for (int depth = 0; depth < DEEPEST_LOGIC && LLVMIsAInstruction(conditions); depth++) {
        conditions = LLVMGetOperand(conditions, 0);
        unsigned bits = is_vector(LLVMTypeOf(conditions)) ? lane_bits(unit, LLVMTypeOf(conditions)) : 1;
        if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
            return bits;
    }
    return 32;
}

LLVMTypeRef sum_type(Unit *unit, LLVMValueRef marker) {
    if (marker_lanes(marker) == 1)
        return unit->i64;
    return LLVMVectorType(LLVMIntTypeInContext(unit->context, compared_bits(unit, marker_amount(marker))),
                          marker_lanes(marker));
}

/* The total is worked out in 16 bits or more, and has to fit as well. */
uint32_t sum_capacity(LLVMTypeRef type) {
    if (!is_vector(type))
        return UINT32_MAX;
    uint32_t in_total = UINT16_MAX / LLVMGetVectorSize(type);
    return LLVMGetIntTypeWidth(LLVMGetElementType(type)) == 8 && in_total > UINT8_MAX ? UINT8_MAX : in_total;
}

/* Emits -1 in each lane whose condition is true. The back end is poor at choosing between two vectors of conditions,
 * so the choice is made between the widened ones. */
static LLVMValueRef emit_mask(Unit *unit, LLVMValueRef conditions, LLVMTypeRef type, int depth) {
    if (!LLVMIsASelectInst(conditions) || depth == DEEPEST_LOGIC)
        return LLVMBuildSExt(unit->builder, conditions, type, "");
    LLVMValueRef if_true = emit_mask(unit, LLVMGetOperand(conditions, 1), type, depth + 1);
    LLVMValueRef if_false = emit_mask(unit, LLVMGetOperand(conditions, 2), type, depth + 1);
    return LLVMBuildSelect(unit->builder, LLVMGetOperand(conditions, 0), if_true, if_false, "");
}

LLVMValueRef emit_added(Unit *unit, LLVMValueRef sum, LLVMValueRef marker) {
    LLVMBuilderRef builder = unit->builder;
    if (marker_lanes(marker) > 1)
        return LLVMBuildSub(builder, sum, emit_mask(unit, marker_amount(marker), LLVMTypeOf(sum), 0), "");
    LLVMValueRef amount = LLVMBuildZExtOrBitCast(builder, marker_amount(marker), unit->i64, "");
    return sum == constant(unit, 0) ? amount : LLVMBuildAdd(builder, sum, amount, "");
}

static LLVMValueRef emit_splat(Unit *unit, LLVMTypeRef type, uint64_t number) {
    LLVMValueRef zero = LLVMConstNull(unit->i32), lane = LLVMConstInt(LLVMGetElementType(type), number, false);
    LLVMValueRef first = LLVMBuildInsertElement(unit->builder, LLVMGetPoison(type), lane, zero, "");
    return LLVMBuildShuffleVector(unit->builder, first, first,
                                  LLVMConstNull(LLVMVectorType(unit->i32, LLVMGetVectorSize(type))), "");
}

/* Adds each two neighbouring bytes, which gives half as many lanes of 16 bits. */
static LLVMValueRef emit_pairs(Unit *unit, LLVMValueRef bytes) {
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMVectorType(LLVMInt16TypeInContext(unit->context), LLVMGetVectorSize(LLVMTypeOf(bytes)) / 2);
    LLVMValueRef pairs = LLVMBuildBitCast(builder, bytes, type, "");
    return LLVMBuildAdd(builder, LLVMBuildAnd(builder, pairs, emit_splat(unit, type, UINT8_MAX), ""),
                        LLVMBuildLShr(builder, pairs, emit_splat(unit, type, 8), ""), "");
}

LLVMValueRef emit_total(Unit *unit, LLVMValueRef sum) {
    if (!is_vector(LLVMTypeOf(sum)))
        return sum;
    if (lane_bits(unit, LLVMTypeOf(sum)) == 8)
        sum = emit_pairs(unit, sum);
    LLVMTypeRef type = LLVMTypeOf(sum);
    return LLVMBuildZExtOrBitCast(unit->builder, emit_intrinsic(unit, "llvm.vector.reduce.add", &type, 1, &sum, 1),
                                  unit->i64, "");
}
