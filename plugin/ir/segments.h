/* A function's reachable blocks, cut after each call that may not return. Control that enters a
 * segment runs all of it, so a segment has one count. */
#ifndef PLUGIN_IR_SEGMENTS_H
#define PLUGIN_IR_SEGMENTS_H

#include "ir/unit.h"

typedef struct {
    uint32_t block;
    LLVMValueRef first, last; /* `first` is where new code may go */
    bool leaves;              /* `last` may leave the function, by returning or otherwise */
} Segment;

typedef struct {
    LLVMBasicBlockRef handle;
    uint32_t first_segment, last_segment;
} Block;

/* A function, cut into segments. Blocks and segments are in the order of the function's layout. */
typedef struct {
    Shape *shape;
    LIST(Block) blocks;
    LIST(Segment) segments;
    Map block_by_handle;
} Cut;

Cut cut_function(Unit *unit, LLVMValueRef function);
void cut_free(Cut *cut);
uint32_t cut_find_block(const Cut *cut, LLVMBasicBlockRef block); /* NONE if it is unreachable */

static inline LLVMBasicBlockRef segment_block(const Cut *cut, uint32_t segment) {
    return cut->blocks.items[cut->segments.items[segment].block].handle;
}

#define FOR_SEGMENT_CODE(instruction, segment)                     \
    for (LLVMValueRef instruction = (segment)->first; instruction; \
         (instruction) = (instruction) == (segment)->last ? NULL : LLVMGetNextInstruction(instruction))

#endif
