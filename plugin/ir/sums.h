/* Adds up the amounts of markers in a register.
 *
 * A vector of conditions is added to a vector of sums, one for each lane. These are as narrow as the data that was
 * compared, since that takes one instruction: a comparison of 16 bytes gives 16 bytes that are 0 or -1. So they must be
 * taken out before they wrap. Any other amount is added to a 64-bit sum. */
#ifndef PLUGIN_IR_SUMS_H
#define PLUGIN_IR_SUMS_H

#include "ir/unit.h"

LLVMTypeRef sum_type(Unit *unit, LLVMValueRef marker);
uint32_t sum_capacity(LLVMTypeRef type); /* how many amounts it is sure to hold */
/* Emits `sum` plus the marker's amount. */
LLVMValueRef emit_added(Unit *unit, LLVMValueRef sum, LLVMValueRef marker);
/* Emits the total of all its lanes, as a 64-bit number. */
LLVMValueRef emit_total(Unit *unit, LLVMValueRef sum);

#endif
