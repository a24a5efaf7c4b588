/* What the passes know of one translation unit. The tables become its description; see
 * <lineprof/description.h> for what each field means. */
#ifndef PLUGIN_UNIT_H
#define PLUGIN_UNIT_H

#include <llvm-c/Core.h>

#include "options.h"
#include "passes.h"

/* A number that profmerge will know after the run: the sum of its terms, plus what the markers
 * that name it add. Figure 0 is zero. */
typedef uint32_t Figure;

typedef struct {
    Figure figure;
    int64_t factor;
} Term;

typedef struct {
    LIST(Term) terms;
    uint32_t counter; /* NONE until one of its markers becomes code */
} FigureDefinition;

typedef struct {
    char *path;
    uint32_t in_host;
} File;

typedef struct {
    uint32_t file, line, column;
} Place;

typedef struct {
    uint32_t symbol, flags;
    Place name;
    uint64_t tag;
    uint32_t first_line, last_line;
    Figure calls;
    const HostFunction *written; /* null for one that the compiler made up */
} Function;

typedef struct {
    uint32_t function;
    Place place;
    uint32_t part;
    Figure count;
} Piece;

typedef struct {
    uint32_t function;
    Place place;
    uint32_t part, last_line;
    Figure entries, passes;
} Loop;

/* A project line, and the function that it is a line of. */
typedef struct {
    uint32_t function, file, line;
} Frame;

typedef struct {
    Frame frame;
    uint32_t callee;
    Figure count;
} Call;

typedef struct {
    Frame frame;
    Figure bytes;
} Copy;

typedef LIST(Frame) Frames;
typedef LIST(LLVMValueRef) Values;

typedef struct {
    uint32_t flags, callee;
    Frames frames;
} Site;

struct Unit {
    Host *host;
    Options options;

    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, pointer;

    LIST(FigureDefinition) figures;
    LIST(char *) strings;
    LIST(File) files;
    LIST(Function) functions;
    LIST(Piece) pieces;
    LIST(Loop) loops;
    LIST(Call) calls;
    LIST(Copy) copies;
    LIST(Site) sites;
    uint32_t counter_count;
    uint32_t flags;

    Map string_by_text, file_by_node, file_by_path, function_by_subprogram, site_by_content;
    Map jumps_on;                     /* see calls.c */
    LLVMValueRef record, slab_cache;  /* see image.h */
    bool switches_fibers, runs_early; /* see slab.h */
};

/* Each pass calls this first. */
void unit_attach(Unit *unit, LLVMModuleRef module);
uint32_t unit_string(Unit *unit, const char *text);
Figure unit_new_figure(Unit *unit);
void unit_add_term(Unit *unit, Figure sum, Figure part, int64_t factor);

// NOLINTBEGIN(bugprone-macro-parentheses): they declare their first argument
#define FOR_FUNCTIONS(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define FOR_BLOCKS(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_INSTRUCTIONS(instruction, block)                                     \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
// NOLINTEND(bugprone-macro-parentheses)

#endif
