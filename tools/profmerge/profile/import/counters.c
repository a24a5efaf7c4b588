/* A part's counters are its claims, and what no claim takes from the slabs of the tenants that are in it. The equations
 * are evaluated for the whole process, for each crew and for each part.
 *
 * A phase can begin while another thread is between two counters, which leaves a value one too high in one part and one
 * too low in the next. So the parts of a crew are cut to fit the crew, and the crews to fit the process. */
#include "profile/import/counters.h"

#include "base/number.h"

#define MINUS_ONE UINT64_MAX

/* Some neighbouring counters, which are added to a part's, or taken off them. */
typedef struct {
    uint32_t unit, part; /* indexes */
    uint32_t first, count;
    uint64_t sign;
    const uint64_t *counters;
} Addend;

typedef struct {
    Addend *items;
    size_t count;
} Addends;

static void add(Addends *addends, Addend addend) {
    if (addend.part != PAUSED_PART)
        *ARRAY_PUSH(addends->items, addends->count) = addend;
}

static uint32_t part_of_tenant(const ProcessFile *file, uint64_t number) {
    return file->parts.of_slice[number ? file->tenants[number - 1].slice : 0];
}

static void add_slabs(const ProcessFile *file, uint32_t unit, const Map *tenants, Addends *addends) {
    for (size_t number = file->units[unit].last_slab; number > 0; number = file->slabs[number - 1].previous) {
        const RawSlab *slab = &file->slabs[number - 1];
        const uint64_t *tenant = map_find(tenants, &slab->stack_address, sizeof slab->stack_address);
        add(addends, (Addend){unit, part_of_tenant(file, tenant ? *tenant : 0), 0,
                              file->units[unit].record->counter_count, 1, slab->counters});
    }
}

/* For a file without slices, as lineprof_raw_pause describes. */
static void add_unsliced(const ProcessFile *file, uint32_t unit, Addends *addends) {
    const struct lineprof_raw_pause *pause = file->units[unit].pause;
    uint32_t count = file->units[unit].record->counter_count;
    bool is_paused = file->header.flags & LINEPROF_RAW_PAUSED;
    if (!is_paused)
        add_slabs(file, unit, &(Map){0}, addends);
    if (pause)
        add(addends, (Addend){unit, 0, 0, count, is_paused ? 1 : MINUS_ONE, pause->counters + (is_paused ? 0 : count)});
}

static void add_claim(const ProcessFile *file, const struct lineprof_raw_counter_claim *claim, Addends *addends) {
    uint32_t after_first = file->units[claim->unit - 1].record->counter_count - claim->first;
    Addend addend = {claim->unit - 1,
                     file->parts.of_slice[claim->slice],
                     claim->first,
                     (uint32_t)min_u64(after_first, LINEPROF_RAW_CLAIM_COUNTERS),
                     1,
                     claim->counters};
    add(addends, addend);
    addend.part = part_of_tenant(file, file->slices[claim->slice].tenant);
    addend.sign = MINUS_ONE;
    add(addends, addend);
}

static int compare_addends(const void *left, const void *right) {
    const Addend *a = left, *b = right;
    return compare_u64((uint64_t)a->unit << 32 | a->part, (uint64_t)b->unit << 32 | b->part);
}

/* Sorted by unit and part, and so also by crew. */
static Addends addends_of(const ProcessFile *file) {
    Addends addends = {0};
    Map tenants = {0};
    for (size_t i = 0; i < file->tenant_count; i++)
        *map_put(&tenants, &file->tenants[i].stack_address, sizeof(uint64_t), NULL) = i + 1;
    for (uint32_t unit = 0; unit < file->unit_count; unit++) {
        if (file->header.flags & LINEPROF_RAW_SLICED)
            add_slabs(file, unit, &tenants, &addends);
        else
            add_unsliced(file, unit, &addends);
    }
    for (size_t i = 0; i < file->counter_claim_count; i++)
        add_claim(file, &file->counter_claims[i], &addends);
    map_free(&tenants);
    array_sort(addends.items, addends.count, sizeof(Addend), compare_addends);
    return addends;
}

static UnitValues evaluate(CodeUnit *unit, const Addend *addend, const Addend *end) {
    uint64_t *counters = evaluator_begin(&unit->evaluator, &unit->description);
    for (; addend < end; addend++) {
        uint64_t *to = counters + addend->first, flip = addend->sign == MINUS_ONE ? UINT64_MAX : 0;
        for (size_t i = 0, count = addend->count; i < count; i++)
            to[i] += (addend->counters[i] ^ flip) - flip;
    }
    return evaluator_finish(&unit->evaluator, &unit->description);
}

/* Takes over the crew's values. */
static void divide_crew(RawUnit *raw, UnitValues crew, const Addend *first, const Addend *end) {
    if (first->part == end[-1].part) {
        *ARRAY_PUSH(raw->parts, raw->part_count) = (OwnedValues){first->part, crew};
        return;
    }
    for (const Addend *next = first; first < end; first = next) {
        while (next < end && next->part == first->part)
            next++;
        UnitValues values = evaluate(raw->unit, first, next);
        values_take(&values, &crew);
        *ARRAY_PUSH(raw->parts, raw->part_count) = (OwnedValues){first->part, values};
    }
    values_free(&crew);
}

static void divide_process(const Part *parts, RawUnit *raw, const Addend *first, const Addend *end) {
    UnitValues rest = values_copy(&raw->values);
    for (const Addend *next = first; first < end; first = next) {
        while (next < end && parts[next->part].crew == parts[first->part].crew)
            next++;
        UnitValues crew = evaluate(raw->unit, first, next);
        values_take(&crew, &rest);
        divide_crew(raw, crew, first, next);
    }
    values_free(&rest);
}

void counters_evaluate(ProcessFile *file) {
    Addends addends = addends_of(file);
    for (size_t first = 0, next = 0; first < addends.count; first = next) {
        while (next < addends.count && addends.items[next].unit == addends.items[first].unit)
            next++;
        RawUnit *raw = &file->units[addends.items[first].unit];
        raw->values = evaluate(raw->unit, addends.items + first, addends.items + next);
        if (file->parts.count > 1)
            divide_process(file->parts.items, raw, addends.items + first, addends.items + next);
    }
    free(addends.items);
}
