/* The units that have been registered, and their slabs. */
#include "core/units.h"

#include "base/map.h"
#include "base/memory.h"
#include "store/storage.h"

#include <string.h>

_Static_assert(offsetof(struct lineprof_raw_slab, counters) - offsetof(struct lineprof_raw_slab, addresses) ==
                   offsetof(struct lineprof_slab, counters),
               "a slab record ends with a slab");

_Static_assert(MAX_UNITS <= SPARSE_LIMIT, "any slot can index the array of units");

static SparseArray units;
static uint32_t unit_count;
static uint32_t last_site;
static Map units_by_id;

uint32_t units_count(void) {
    return unit_count;
}

Unit *unit_in_slot(uint32_t slot) {
    return sparse_find(&units, slot, sizeof(Unit));
}

static uint32_t record_unit(const Unit *unit, const struct lineprof_unit *compiled, uint32_t image) {
    struct lineprof_raw_unit *record = image ? storage_begin(LINEPROF_RAW_UNIT, sizeof *record) : NULL;
    if (!record)
        return 0;
    record->id = compiled->id;
    record->image = image;
    record->flags = compiled->flags;
    record->counter_count = unit->counter_count;
    record->first_site = unit->first_site;
    record->site_count = unit->site_count;
    return storage_commit(&record->record, sizeof *record);
}

Unit *units_add(const struct lineprof_unit *compiled, uint32_t image) {
    Unit *unit = map_get(&units_by_id, compiled->id);
    if (unit)
        return unit;
    if (unit_count == MAX_UNITS || compiled->site_count >= (UINT32_C(1) << SITE_BITS) - last_site)
        return NULL;
    unit = sparse_make(&units, unit_count, sizeof *unit);
    if (!unit)
        return NULL;
    *unit = (Unit){.slot = unit_count,
                   .counter_count = compiled->counter_count,
                   .first_site = last_site + 1,
                   .site_count = compiled->site_count,
                   .site_lines = compiled->site_lines};
    last_site += unit->site_count;
    PUBLISH(unit_count, unit_count + 1);
    if (!map_put(&units_by_id, compiled->id, unit))
        return NULL;
    unit->number = record_unit(unit, compiled, image);
    return unit;
}

void unit_leave_image(Unit *unit, const struct lineprof_unit *compiled) {
    if (!unit->number || !unit->site_count || unit->site_lines != compiled->site_lines)
        return;
    size_t size = unit->site_count * sizeof *unit->site_lines;
    uint64_t *copy = memory_take(size);
    unit->site_lines = copy ? memcpy(copy, compiled->site_lines, size) : NULL;
}

const Unit *unit_of_site(uint32_t site) {
    if (site == 0 || site > last_site)
        return NULL;
    uint32_t low = 0, high = unit_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (unit_in_slot(middle)->first_site <= site)
            low = middle;
        else
            high = middle;
    }
    const Unit *unit = unit_in_slot(low);
    return unit->number && site - unit->first_site < unit->site_count ? unit : NULL;
}

uint64_t site_line(uint32_t site) {
    const Unit *unit = unit_of_site(site);
    return unit && unit->site_lines ? unit->site_lines[site - unit->first_site] : site;
}

size_t slab_bytes(uint32_t counter_count) {
    return round_up(sizeof(struct lineprof_raw_slab) + counter_count * sizeof(uint64_t), ARCH_CACHE_LINE_BYTES);
}

size_t units_slab_bytes(void) {
    size_t size = 0;
    for (uint32_t slot = 0; slot < unit_count; slot++)
        size += slab_bytes(unit_in_slot(slot)->counter_count);
    return size;
}

struct lineprof_slab *unit_make_slab(const Unit *unit, struct lineprof_stack *stack) {
    size_t size = slab_bytes(unit->counter_count);
    struct lineprof_raw_slab *record = unit->number ? storage_begin(LINEPROF_RAW_SLAB, size) : NULL;
    bool is_recorded = record != NULL;
    if (!is_recorded && !(record = memory_take(size)))
        return NULL;
    struct lineprof_slab head = {stack, (uint64_t)unit->first_site << LINEPROF_WORD_SITE_SHIFT};
    memcpy(record->addresses, &head, sizeof head);
    record->unit = unit->number;
    if (is_recorded)
        storage_commit(&record->record, sizeof *record);
    return (struct lineprof_slab *)record->addresses;
}

bool slab_is_recorded(const struct lineprof_slab *slab) {
    const char *start = (const char *)slab - offsetof(struct lineprof_raw_slab, addresses);
    return ((const struct lineprof_raw_record *)start)->kind == LINEPROF_RAW_SLAB;
}
