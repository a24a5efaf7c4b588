/* Notices an allocator that the runtime could not find. */
#include "profile/import/allocators.h"

#include "base/text/text.h"
#include "lineprof/allocators.h"

#include <string.h>

static bool is_own_name(const char *name) {
    for (unsigned prefix = LINEPROF_PREFIX_JE; prefix < LINEPROF_PREFIX_LIMIT; prefix++) {
        if (!text_starts_with(name, lineprof_prefixes[prefix]))
            continue;
        const char *stem = name + strlen(lineprof_prefixes[prefix]);
        for (size_t i = 0; i < COUNT_OF(lineprof_stems); i++)
            if (lineprof_stems[i].prefixes >> prefix & 1 && strcmp(stem, lineprof_stems[i].name) == 0)
                return lineprof_stems[i].action != LINEPROF_FREES; /* names such as tc_free are common elsewhere */
    }
    return false;
}

static bool calls_own_name(CodeUnit *unit) {
    const Description *description = &unit->description;
    for (size_t i = 0; !unit->callees_examined && i < description->site_count; i++)
        unit->calls_allocator |= is_own_name(description->strings[description->sites[i].callee]);
    unit->callees_examined = true;
    return unit->calls_allocator;
}

bool allocator_was_missed(const ProcessFile *file) {
    if (!(file->header.flags & LINEPROF_RAW_HEAP) || file->header.flags & LINEPROF_RAW_OWN_NAMES)
        return false;
    for (size_t i = 0; i < file->unit_count; i++)
        if (calls_own_name(file->units[i].unit))
            return true;
    return false;
}
