/* Reads symbol tables with libelf. */
#include "profile/symbols/symbols.h"

#include "base/number.h"
#include "profile/symbols/binary.h"

#include <string.h>

/* Of the aliases of a function, the one that its callers would write: malloc, not __libc_malloc. */
static bool is_plainer(const char *name, const char *other) {
    int order = compare_u64(strspn(name, "_"), strspn(other, "_"));
    order = order ? order : compare_u64(strcspn(name, "@"), strcspn(other, "@"));
    return (order ? order : strcmp(other, name)) < 0;
}

static int compare_symbols(const void *left, const void *right) {
    return compare_u64(((const Symbol *)left)->start, ((const Symbol *)right)->start);
}

static void read_table(Elf *elf, Elf_Scn *section, Symbols *symbols) {
    GElf_Shdr header;
    Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0)
            continue;
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && *name)
            *ARRAY_PUSH(symbols->all, symbols->count) =
                (Symbol){name, symbol.st_value, add_u64(symbol.st_value, symbol.st_size)};
    }
}

static void keep_one_alias_each(Symbols *symbols) {
    array_sort(symbols->all, symbols->count, sizeof *symbols->all, compare_symbols);
    size_t kept = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        if (kept == 0 || symbols->all[kept - 1].start != symbols->all[i].start)
            symbols->all[kept++] = symbols->all[i];
        else if (is_plainer(symbols->all[i].name, symbols->all[kept - 1].name))
            symbols->all[kept - 1] = symbols->all[i];
    }
    symbols->count = kept;
}

Symbols symbols_read(Elf *elf) {
    Symbols symbols = {0};
    Elf_Scn *full = binary_section(elf, ".symtab");
    read_table(elf, full ? full : binary_section(elf, ".dynsym"), &symbols);
    keep_one_alias_each(&symbols);
    for (size_t i = 0; i < symbols.count; i++)
        ranges_add(&symbols.ranges, symbols.all[i].start, symbols.all[i].end, i);
    ranges_sort(&symbols.ranges);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    free(symbols->all);
    ranges_free(&symbols->ranges);
}

Symbol symbols_find(const Symbols *symbols, uint64_t address) {
    const Range *range = ranges_find(&symbols->ranges, address);
    return range ? symbols->all[range->item] : (Symbol){.end = UINT64_MAX};
}
