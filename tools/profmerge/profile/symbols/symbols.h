/* The functions of an ELF file's symbol table. */
#ifndef PROFMERGE_PROFILE_SYMBOLS_SYMBOLS_H
#define PROFMERGE_PROFILE_SYMBOLS_SYMBOLS_H

#include "profile/symbols/ranges.h"

#include <gelf.h>

typedef struct {
    const char *name; /* in the Elf's memory; null if no function has the address */
    uint64_t start, end;
} Symbol;

typedef struct {
    Symbol *all;
    size_t count;
    Ranges ranges;
} Symbols;

/* Reads the full table or, from a stripped file, the dynamic one. `elf` may be null. */
Symbols symbols_read(Elf *elf);
void symbols_free(Symbols *symbols);

/* The function that holds the address. An address between two functions gets a null name, not that of the function
 * before it. */
Symbol symbols_find(const Symbols *symbols, uint64_t address);

#endif
