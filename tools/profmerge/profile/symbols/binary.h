/* Finds the ELF files that describe a program or library as it was when it ran. No file is used
 * unless it is proven to be of that very build, and none is ever fetched. */
#ifndef PROFMERGE_PROFILE_SYMBOLS_BINARY_H
#define PROFMERGE_PROFILE_SYMBOLS_BINARY_H

#include "base/error.h"
#include "lineprof/raw.h"

#include <gelf.h>

typedef struct {
    const char *path; /* where it was loaded from */
    const struct lineprof_raw_binary *identity;
    const char *kept_path; /* its link or copy in the run's folder; may be null */
    bool is_image;         /* it is instrumented, so its line tables are wanted */
    uint64_t blobs_hash;   /* of an image: Build.hash */
    const char *const *debug_files;
    size_t debug_file_count;
} BinaryQuery;

/* The members may be one and the same file, and each is null if none was found. */
typedef struct {
    Elf *first;   /* the binary itself, if that is still there */
    Elf *symbols; /* with the fullest symbol table */
    Elf *lines;   /* with DWARF */
} Binary;

Binary binary_find(const BinaryQuery *query);
void binary_close(Binary *binary);

/* Null unless it is a regular file in the ELF format. Release it with elf_end. */
Elf *binary_open(const char *path, Error *error);
/* Like binary_open, for a path that comes from a file and not from the user. It gives no message, and never opens a
 * device. */
Elf *binary_try(const char *path);
bool binary_has_build_id(Elf *elf, const void *id, size_t size);

/* The first section with this name, or null. */
Elf_Scn *binary_section(Elf *elf, const char *name);
/* The lowest address of any instruction. */
uint64_t binary_code_start(Elf *elf);

/* A build id in hexadecimal. The caller frees it. */
char *build_id_text(const unsigned char *id, size_t size);

#endif
