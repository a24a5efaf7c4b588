/* What DWARF says of an address: its source line, and the calls that were inlined to get there. */
#ifndef PROFMERGE_PROFILE_SYMBOLS_DEBUG_INFO_H
#define PROFMERGE_PROFILE_SYMBOLS_DEBUG_INFO_H

#include "profile/symbols/symbols.h"

#include <stdbool.h>

/* The texts live as long as the DebugInfo, and each may be null. */
typedef struct {
    const char *function; /* its symbol, or with line tables alone its bare name */
    const char *file;
    const char *folder;    /* of the compilation */
    uint32_t line, column; /* line 0 marks what the compiler merged, moved or made up */
} SourceFrame;

typedef struct {
    SourceFrame *frames; /* innermost first; empty if no line table covers the address */
    size_t count;
} SourceChain;

typedef struct DebugInfo DebugInfo;

/* Null if the file's DWARF cannot be read. `elf` must outlive the result. */
DebugInfo *debug_info_open(Elf *elf);
/* Accepts null. */
void debug_info_close(DebugInfo *info);

/* `function` is the symbol at the address. The caller frees the result's frames. */
SourceChain debug_info_chain(DebugInfo *info, uint64_t address, Symbol function);

#endif
