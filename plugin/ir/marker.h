/* A marker says "add this amount to this tally" until the last pass turns it into code:
 *
 *     call i64 @llvm.annotation.i64.p0(i64 AMOUNT, ptr null, ptr null, i32 TALLY) nomerge
 *
 * The optimizer may copy that intrinsic, but it never drops one or runs it speculatively. It touches no
 * memory that the program can see. Every cost model takes it as free, so inlining and unrolling decide
 * as they would without it. The amount may also be a condition of type i1, which adds 1 when true.
 * In a vectorized loop it may be a vector of conditions, which adds 1 for each true lane. The intrinsic takes only
 * integers, so that vector is an operand bundle beside the amount 0. */
#ifndef PLUGIN_IR_MARKER_H
#define PLUGIN_IR_MARKER_H

#include "ir/unit.h"

LLVMValueRef add_marker(Unit *unit, LLVMValueRef before, Tally tally, LLVMValueRef amount);
/* Adds a marker that counts the runs of its segment. The next placement leaves it where it is, and takes that count
 * as known. */
LLVMValueRef pin_marker(Unit *unit, LLVMValueRef before);
bool is_marker(LLVMValueRef instruction);
Tally marker_tally(LLVMValueRef marker);
LLVMValueRef marker_amount(LLVMValueRef marker);
unsigned marker_lanes(LLVMValueRef marker); /* 1 unless its amount is a vector of conditions */
Values find_markers(LLVMValueRef function); /* the caller frees the list */

#endif
