/* A marker says "add this amount to this figure" until the last pass turns it into code:
 *
 *     call i64 @llvm.annotation.i64.p0(i64 AMOUNT, ptr null, ptr null, i32 FIGURE) nomerge
 *
 * The optimizer may copy that intrinsic but never drops or speculates it, it touches no memory that
 * the program can see, and every cost model takes it as free, so inlining and unrolling decide as
 * they would without it. The amount may also be a condition, of type i1. */
#ifndef PLUGIN_MARKER_H
#define PLUGIN_MARKER_H

#include "unit.h"

LLVMValueRef add_marker(Unit *unit, LLVMValueRef before, Figure figure, LLVMValueRef amount);
bool is_marker(LLVMValueRef instruction);
Figure marker_figure(LLVMValueRef marker);
LLVMValueRef marker_amount(LLVMValueRef marker);
LLVMValueRef emit_wide_amount(Unit *unit, LLVMValueRef marker); /* as an i64, at the builder */
Values find_markers(LLVMValueRef function);                     /* the caller frees the list */

#endif
