/* How a function learns about the chain of tail calls that it is in; chains.c explains chains.
 *
 * Before each call of a chain, the caller stores its stack pointer in the thread's *link*, with the chain's length or
 * number. A function continues that chain if its own frame starts at that address. The link is read on entry and
 * restored after the call, so that nothing which the function calls in between can break the chain. */
#ifndef PLUGIN_LOWER_LINKS_H
#define PLUGIN_LOWER_LINKS_H

#include "ir/unit.h"

/* What each call of a chain keeps among the slab's counters. */
enum { WORD_TAKEN_BY, WORD_DEBT, WORD_UNSURE, WORD_COUNT };
/* What emit_long_step gives if the call is to be a jump. The value is how often the caller must count the lines after
 * the call at once. Any higher value is the number of a chain that must now take the call. */
enum { STEP_OWED, STEP_GUESSED };

LLVMValueRef emit_link_address(Unit *unit, LLVMValueRef slab);
/* Gives how far the chain has come, which is less than JUMP_DEPTH while it is short. `pushed` is the most bytes of
 * arguments that the function's caller has put on the stack. */
LLVMValueRef emit_progress(Unit *unit, LLVMValueRef link, unsigned pushed);
/* These give the link for an ordinary call, in a short chain and in a long one. */
LLVMValueRef emit_longer_link(Unit *unit, LLVMValueRef link, LLVMValueRef progress);
LLVMValueRef emit_link(Unit *unit, LLVMValueRef number);

/* Decides how a long chain makes the call whose words are at `words`. For a jump it also updates them and the link. */
LLVMValueRef emit_long_step(Unit *unit, LLVMValueRef slab, LLVMValueRef words, LLVMValueRef link,
                            LLVMValueRef progress);
/* Gives the call back, after it has returned, and gives how many calls have returned with it. The last two arguments
 * are what its words held before it was taken. */
LLVMValueRef emit_release(Unit *unit, LLVMValueRef words, LLVMValueRef number, LLVMValueRef taken_by,
                          LLVMValueRef debt);

LLVMValueRef emit_word_address(Unit *unit, LLVMValueRef words, unsigned word);
LLVMValueRef emit_increase(Unit *unit, LLVMValueRef address, LLVMValueRef amount); /* gives the former value */
/* Takes off a debt what has been added since it was `before`, and gives that amount. */
LLVMValueRef emit_payment(Unit *unit, LLVMValueRef address, LLVMValueRef before);

#endif
