/* What the files of this folder share. */
#ifndef PLUGIN_PLACE_STEPS_H
#define PLUGIN_PLACE_STEPS_H

#include "ir/unit.h"

typedef LIST(LLVMBasicBlockRef) Blocks;

/* What register_loops.c tells registers.c about a loop. */
typedef struct RegisterLoop {
    LLVMBasicBlockRef preheader, header, latch;
    Blocks exits;
    LLVMValueRef repeats; /* its passes less one, if that is known when it starts */
    uint32_t most_passes, period, vector_sums;
    Tally entries;            /* of a pinned marker in the preheader */
    LLVMValueRef pass_marker; /* pinned in the header */
} RegisterLoop;

/* accumulate.c: replaces a marker by an addition to a local variable of its sum_type. */
void add_to_local(Unit *unit, LLVMValueRef marker, LLVMValueRef local);
/* Does that for each of `markers`, with a new variable. The variable is zeroed before `start`, and a new marker
 * before each of `ends` adds it to the tally. The variables are appended to `locals`, for ir_promote_allocas. */
void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals);

/* copy_pass.c: fills the empty block `copy` with one pass of a loop that is one block, but for its jump, and leaves the
 * builder at the end. The copy may run any number of times between `start` and the loop, which then goes on from where
 * the copy has stopped. The variables that carry this are appended to `locals`. */
bool can_copy_pass(const InnerLoop *loop);
void copy_pass(Unit *unit, LLVMBasicBlockRef loop, LLVMValueRef start, LLVMBasicBlockRef copy, Values *locals);

#endif
