#include "unit.h"

#include <string.h>

Unit *unit_create(Host *host) {
    Unit *unit = allocate(1, sizeof *unit);
    unit->host = host;
    unit_new_figure(unit);
    return unit;
}

void unit_destroy(Unit *unit) {
    FOR_EACH (FigureDefinition, figure, unit->figures)
        free(figure->terms.items);
    FOR_EACH (char *, string, unit->strings)
        free(*string);
    FOR_EACH (File, file, unit->files)
        free(file->path);
    FOR_EACH (Site, site, unit->sites)
        free(site->frames.items);
    void *lists[] = {unit->figures.items,   (void *)unit->strings.items, unit->files.items,
                     unit->functions.items, unit->pieces.items,          unit->loops.items,
                     unit->calls.items,     unit->copies.items,          unit->sites.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]);
    Map *maps[] = {&unit->string_by_text,         &unit->file_by_node,    &unit->file_by_path,
                   &unit->function_by_subprogram, &unit->site_by_content, &unit->jumps_on};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    if (unit->builder)
        LLVMDisposeBuilder(unit->builder);
    options_free(&unit->options);
    free(unit);
}

const char *unit_set_option(Unit *unit, const char *option) {
    return options_set(&unit->options, option);
}

void unit_attach(Unit *unit, LLVMModuleRef module) {
    unit->module = module;
    unit->context = LLVMGetModuleContext(module);
    if (!unit->builder)
        unit->builder = LLVMCreateBuilderInContext(unit->context);
    unit->i1 = LLVMInt1TypeInContext(unit->context);
    unit->i8 = LLVMInt8TypeInContext(unit->context);
    unit->i32 = LLVMInt32TypeInContext(unit->context);
    unit->i64 = LLVMInt64TypeInContext(unit->context);
    unit->pointer = LLVMPointerTypeInContext(unit->context, 0);
}

uint32_t unit_string(Unit *unit, const char *text) {
    uint64_t key = text_key(text);
    uint32_t index = map_get(&unit->string_by_text, key);
    if (index != NONE && strcmp(unit->strings.items[index], text) == 0)
        return index;
    map_set(&unit->string_by_text, key, unit->strings.count);
    LIST_ADD(unit->strings, copy_text(text, strlen(text)));
    return unit->strings.count - 1;
}

Figure unit_new_figure(Unit *unit) {
    LIST_ADD(unit->figures, (FigureDefinition){.counter = NONE});
    return unit->figures.count - 1;
}

void unit_add_term(Unit *unit, Figure sum, Figure part, int64_t factor) {
    FigureDefinition *definition = &unit->figures.items[sum];
    LIST_ADD(definition->terms, (Term){part, factor});
}
