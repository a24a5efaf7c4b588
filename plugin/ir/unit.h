/* What the passes know of one translation unit. The tables become its description; see
 * <lineprof/description.h> for what each field means. */
#ifndef PLUGIN_IR_UNIT_H
#define PLUGIN_IR_UNIT_H

#include <llvm-c/Core.h>

#include "bridge/entry_points.h"
#include "ir/support.h"
#include "target/target.h"

typedef LIST(char *) Strings; /* it owns them */

typedef enum { MODE_FULL, MODE_COUNTS, MODE_COST } Mode;
extern const char *const mode_names[];

/* What options.c has read. All zero is the default. */
typedef struct {
    Mode mode;
    bool omit_source;
    bool plain_counting; /* a counter on every piece, before optimization: slow, for tests */
    Strings includes, excludes;
    char error[512];
} Options;

/* A tally is a number that profmerge will know after the run, such as how often a piece of code ran.
 * It is what its markers add, plus its terms, which are multiples of other tallies. For example, an
 * `else` arm may have no marker and the terms `1 * whole_if` and `-1 * then_arm`. Tally 0 is always zero. */
typedef uint32_t Tally;

typedef struct {
    Tally tally;
    int64_t factor;
} Term;

typedef LIST(Term) Terms;

typedef struct {
    Terms terms;
    uint32_t counter; /* NONE until one of its markers becomes code */
    uint32_t size;    /* the instructions that counting runs each time that a marker adds 1 to it */
    bool pinned;      /* see pin_marker in ir/marker.h */
    bool vectorized;  /* one of its markers is in a loop that the vectorizer has made */
} TallyDefinition;

typedef struct {
    char *path;
    uint32_t in_host; /* its index for the host_ functions of bridge.h */
} File;

typedef struct {
    uint32_t file, line, column;
} FilePosition;

typedef struct {
    uint32_t symbol, flags;
    FilePosition name;
    uint64_t tag;
    uint32_t first_line, last_line;
    Tally calls;
    const HostFunction *written; /* its definition in the source; null if the compiler generated it */
} Function;

typedef struct {
    uint32_t function;
    FilePosition where;
    uint32_t part;
    Tally count;
} Piece;

typedef struct {
    uint32_t function;
    FilePosition where;
    uint32_t part, last_line;
    Tally entries, passes;
    Terms own, added; /* its instructions, and those that counting adds to them */
    /* The passes of copies that would be vectorized or removed if they held no markers. Those that are
     * vectorized all the same are left out of the description. */
    Terms at_risk;
} Loop;

/* A project line, and the function that it is a line of. */
typedef struct {
    uint32_t function, file, line;
} Frame;

typedef struct {
    Frame frame;
    uint32_t callee;
    Tally count;
} Call;

typedef struct {
    Frame frame;
    Tally bytes;
} Copy;

/* The instructions that a line executes, or a library function if `frame.function` is NONE. */
typedef struct {
    Frame frame;
    uint32_t symbol; /* of the library function */
    Terms instructions;
} Cost;

typedef LIST(Frame) Frames;
typedef LIST(LLVMValueRef) Values;

typedef struct {
    uint32_t flags, callee;
    Frames frames;
} Site;

struct Unit {
    Host *host;
    const Target *target;
    Options options;

    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef i8, i32, i64, pointer;

    LIST(TallyDefinition) tallies;
    Strings strings;
    LIST(File) files;
    LIST(Function) functions;
    LIST(Piece) pieces;
    LIST(Loop) loops;
    LIST(Call) calls;
    LIST(Copy) copies;
    LIST(Site) sites;
    LIST(Cost) costs;
    uint32_t counter_count;
    uint32_t flags;
    bool is_weighed; /* `costs` came from its machine code */

    Map string_by_text, file_by_node, file_by_host_index, function_by_subprogram, site_by_content, cost_by_line;
    Map function_by_initializer;
    Map known_entries;                   /* see place/entries.c */
    Map takes_slab;                      /* see lower/handing.c */
    Map jumps_on, jumped_to, sure_jumps; /* see lower/jumps.c */
    LLVMValueRef record, slab_cache;     /* see describe/globals.h */
    bool switches_fibers, runs_early;    /* see study_threads in lower/slab.h */
};

/* Each pass calls this first. */
void unit_attach(Unit *unit, LLVMModuleRef module);
uint32_t unit_string(Unit *unit, const char *text); /* its index in `strings`, where it is added if new */
Tally unit_new_tally(Unit *unit);
void unit_add_term(Unit *unit, Tally sum, Tally part, int64_t factor); /* sum += factor * part */

static inline bool records_counts(const Unit *unit) {
    return unit->options.mode != MODE_COST;
}

/* Time, heap, copies and instructions. */
static inline bool records_cost(const Unit *unit) {
    return unit->options.mode != MODE_COUNTS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): they declare their first argument
#define FOR_FUNCTIONS(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define FOR_BLOCKS(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_INSTRUCTIONS(instruction, block)                                     \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define FOR_FUNCTION_CODE(instruction, function) \
    FOR_BLOCKS (instruction##_block, function)   \
        FOR_INSTRUCTIONS (instruction, instruction##_block)
// NOLINTEND(bugprone-macro-parentheses)

#endif
