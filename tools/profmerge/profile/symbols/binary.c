/* The places tried are the run's folder, the original path, --debug-file, and then those where GDB
 * looks for a separate debug file. */
#include "profile/symbols/binary.h"

#include "base/file.h"
#include "base/number.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

Elf *binary_open(const char *path, Error *error) {
    size_t size = 0;
    int fd = file_open_regular(path, &size, error);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        error_set(error, "%s: it is not an ELF file; name the unstripped program or its debug file", path);
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

Elf_Scn *binary_section(Elf *elf, const char *name) {
    size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const char *found = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (found && header.sh_type != SHT_NOBITS && strcmp(found, name) == 0)
            return section;
    }
    return NULL;
}

uint64_t binary_code_start(Elf *elf) {
    uint64_t start = UINT64_MAX;
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
            start = min_u64(start, header.sh_addr);
    }
    return start;
}

char *build_id_text(const unsigned char *id, size_t size) {
    Buffer text = {0};
    for (size_t i = 0; i < size; i++)
        buffer_format(&text, "%02x", id[i]);
    return buffer_take(&text);
}

bool binary_has_build_id(Elf *elf, const void *id, size_t size) {
    const void *found = NULL;
    ssize_t found_size = dwelf_elf_gnu_build_id(elf, &found);
    return found_size > 0 && min_u64((size_t)found_size, LINEPROF_RAW_BUILD_ID_MAX) == size &&
           memcmp(found, id, size) == 0;
}

static bool has_blobs_and_size(Elf *elf, const BinaryQuery *query) {
    size_t size = 0;
    const Elf_Data *blobs = elf_getdata(binary_section(elf, LINEPROF_BLOB_SECTION), NULL);
    return elf_rawfile(elf, &size) && size == query->identity->size && blobs && blobs->d_buf &&
           XXH3_64bits(blobs->d_buf, blobs->d_size) == query->blobs_hash;
}

/* Whether `stripped` names this as its debug file, by checksum. */
static bool is_linked_debug_file(Elf *elf, Elf *stripped) {
    GElf_Word checksum = 0;
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return stripped && dwelf_elf_gnu_debuglink(stripped, &checksum) && bytes &&
           crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

static bool is_same_build(Elf *elf, const BinaryQuery *query, const Binary *found) {
    if (query->identity->build_id_size > 0)
        return binary_has_build_id(elf, query->identity->build_id, query->identity->build_id_size);
    return query->is_image && (has_blobs_and_size(elf, query) || is_linked_debug_file(elf, found->first));
}

/* Merely opening a device can have an effect. */
Elf *binary_try(const char *path) {
    struct stat status;
    bool plausible = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    return plausible ? binary_open(path, NULL) : NULL;
}

static void try_path(const char *path, const BinaryQuery *query, Binary *found) {
    bool complete = found->symbols && (found->lines || !query->is_image);
    Elf *elf = complete ? NULL : binary_try(path);
    if (elf && is_same_build(elf, query, found)) {
        if (!found->first)
            found->first = elf;
        if (!found->symbols && binary_section(elf, ".symtab"))
            found->symbols = elf;
        if (!found->lines && query->is_image && binary_section(elf, ".debug_line"))
            found->lines = elf;
    }
    if (elf != found->first && elf != found->symbols && elf != found->lines)
        elf_end(elf);
}

static void try_and_free(char *path, const BinaryQuery *query, Binary *found) {
    try_path(path, query, found);
    free(path);
}

/* Whether the file at the original path may still be the one that ran. A build id is compared later. Without one,
 * the modification time must agree, because a rebuild can have the same size and the same instrumented code. */
static bool may_be_original(const BinaryQuery *query) {
    struct stat status;
    if (query->identity->build_id_size > 0)
        return true;
    return stat(query->path, &status) == 0 &&
           ((uint64_t)status.st_mtim.tv_sec * 1000000000) + (uint64_t)status.st_mtim.tv_nsec ==
               query->identity->modified_ns;
}

static void try_debug_link(const BinaryQuery *query, Binary *found) {
    GElf_Word checksum = 0;
    const char *name = found->first ? dwelf_elf_gnu_debuglink(found->first, &checksum) : NULL;
    if (!name || strchr(name, '/'))
        return;
    int folder_size = (int)(path_base(query->path) - query->path);
    try_and_free(xformat("%.*s%s", folder_size, query->path, name), query, found);
    try_and_free(xformat("%.*s.debug/%s", folder_size, query->path, name), query, found);
    try_and_free(xformat(DEBUG_FOLDER "%.*s%s", folder_size, query->path, name), query, found);
}

Binary binary_find(const BinaryQuery *query) {
    Binary found = {0};
    if (query->kept_path)
        try_path(query->kept_path, query, &found);
    if (strchr(query->path, '/') && may_be_original(query))
        try_path(query->path, query, &found);
    for (size_t i = 0; i < query->debug_file_count; i++)
        try_path(query->debug_files[i], query, &found);
    if (query->identity->build_id_size > 1) {
        char *id = build_id_text(query->identity->build_id, query->identity->build_id_size);
        try_and_free(xformat(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2), query, &found);
        free(id);
    }
    try_debug_link(query, &found);
    if (!found.symbols)
        found.symbols = found.first;
    return found;
}

void binary_close(Binary *binary) {
    if (binary->lines != binary->symbols && binary->lines != binary->first)
        elf_end(binary->lines);
    if (binary->symbols != binary->first)
        elf_end(binary->symbols);
    elf_end(binary->first);
}
