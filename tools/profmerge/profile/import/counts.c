/* The values of all processes are summed in the unit, and go into the profile only once, at the end. */
#include "profile/import/counts.h"

#include "base/number.h"
#include "lineprof/description.h"
#include "profile/build/builder.h"
#include "profile/build/portions.h"
#include "profile/import/code.h"
#include "profile/import/counters.h"
#include "profile/import/project_map.h"

#include <stdio.h>
#include <string.h>

/* Where rows go: to the whole profile, or to the portions of one slice. */
typedef struct {
    Profile *profile;
    bool is_whole;
    uint32_t slice;
} Target;

/* The sums of a unit, for the whole profile or for one slice. */
typedef struct {
    const CodeUnit *unit;
    const uint64_t *values; /* null if it never ran */
    Target to;
} Sums;

static void add_row(Target to, TableId table, const void *row) {
    if (to.is_whole)
        profile_add_row(to.profile, table, row);
    else
        portions_add_row(to.profile, to.slice, table, row);
}

static void add_call(Target to, const CodeUnit *unit, const UnitCall *call, uint32_t callee, uint64_t count) {
    Frame at = unit_frame(unit, call->at);
    add_row(to, TABLE_CALLS, &(Call){at.function, at.file, at.line, callee, count});
}

static bool is_indirect(const CodeUnit *unit, const UnitCall *call) {
    return !*unit->description.strings[call->callee];
}

/* Whether the call's row is the same in every process. A call to another unit is not: what it reaches depends on the
 * libraries that the process loaded. */
static bool is_settled(const CodeUnit *unit, const UnitCall *call) {
    return unit->defined[call->callee] != NO_INDEX || is_indirect(unit, call);
}

static void add_calls_to_other_units(const ProcessFile *file, const RawUnit *caller, const UnitValues *values,
                                     Target to) {
    const CodeUnit *unit = caller->unit;
    for (size_t i = 0; i < unit->open_call_count; i++) {
        const UnitCall *call = &unit->open_calls[i];
        uint64_t count = values_get(values, call->count);
        uint32_t callee = count > 0 ? resolve_callee(file, caller, call->callee) : NO_INDEX;
        if (callee != NO_INDEX)
            add_call(to, unit, call, callee, count);
    }
}

static void find_open_calls(CodeUnit *unit) {
    for (size_t i = 0; i < unit->description.call_count; i++)
        if (unit->description.calls[i].count != 0 && !is_settled(unit, &unit->description.calls[i]))
            *ARRAY_PUSH(unit->open_calls, unit->open_call_count) = unit->description.calls[i];
}

static void add_part(const ProcessFile *file, const RawUnit *raw, const UnitValues *values, Target to) {
    if (to.slice == MAIN_SLICE)
        return;
    CodeUnit *unit = raw->unit;
    size_t index = map_number(&unit->sums_by_slice, &to.slice, sizeof to.slice);
    if (index == unit->slice_sum_count)
        ARRAY_PUSH(unit->slice_sums, unit->slice_sum_count)->owner = to.slice;
    values_add(&unit->slice_sums[index].values, values);
    add_calls_to_other_units(file, raw, values, to);
}

static void add_unit(const ProcessFile *file, const RawUnit *raw, const uint32_t *slices, Profile *profile) {
    CodeUnit *unit = raw->unit;
    if (!unit->sums) {
        unit->sums = xcalloc(description_value_count(&unit->description), sizeof *unit->sums);
        find_open_calls(unit);
    }
    UnitValues values = raw->values;
    for (size_t i = 0; i < values.count; i++)
        unit->sums[values.numbers[i]] = add_u64(unit->sums[values.numbers[i]], values.amounts[i]);
    add_calls_to_other_units(file, raw, &values, (Target){profile, .is_whole = true});
    if (file->parts.count == 1)
        add_part(file, raw, &values, (Target){profile, .slice = slices[0]});
    for (const OwnedValues *part = raw->parts; part && part < raw->parts + raw->part_count; part++)
        add_part(file, raw, &part->values, (Target){profile, .slice = slices[part->owner]});
}

void counts_add_process(const ProcessFile *file, const uint32_t *slices, Profile *profile) {
    for (size_t i = 0; i < file->unit_count; i++)
        if (unit_has_run(&file->units[i]))
            add_unit(file, &file->units[i], slices, profile);
}

static bool has_counts(const CodeUnit *unit) {
    return !(unit->description.flags & LINEPROF_UNIT_NO_COUNTS);
}

static uint64_t sum_of(const Sums *sums, uint32_t value) {
    return sums->values ? sums->values[value] : 0;
}

static uint64_t sum_of_products(const Sums *sums, UnitSum sum) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < sum.product_count; i++) {
        const Product *product = &sums->unit->description.products[sum.first_product + i];
        result = add_u64(result, multiply_u64(sum_of(sums, product->value), product->factor));
    }
    return result;
}

static void finish_functions(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; i < unit->description.function_count; i++) {
        const UnitFunction *described = &unit->description.functions[i];
        Function *function = &sums->to.profile->functions[unit->functions[i]];
        uint64_t calls = described->flags & LINEPROF_FUNCTION_COUNTED ? sum_of(sums, described->calls) : 0;
        if (sums->to.is_whole)
            function->calls = add_u64(function->calls, calls);
        else
            portions_add(sums->to.profile, (Portion){TABLE_FUNCTIONS, 0, unit->functions[i], sums->to.slice, calls});
    }
}

static void finish_pieces(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; i < unit->description.piece_count; i++) {
        const UnitPiece *piece = &unit->description.pieces[i];
        Frame at = unit_frame(unit, piece->at);
        uint64_t count = sum_of(sums, piece->count);
        add_row(sums->to, TABLE_PIECES, &(Piece){at.function, at.file, at.line, piece->column, piece->part, count});
    }
}

static Loop loop_without_figures(const CodeUnit *unit, const UnitLoop *loop) {
    Frame at = unit_frame(unit, loop->at);
    return (Loop){at.function, at.file, at.line, loop->column, loop->part, .last_line = loop->last_line};
}

static void finish_loops(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; i < unit->description.loop_count; i++) {
        const UnitLoop *described = &unit->description.loops[i];
        Loop loop = loop_without_figures(unit, described);
        loop.entries = sum_of(sums, described->entries);
        loop.passes = sum_of(sums, described->passes);
        add_row(sums->to, TABLE_LOOPS, &loop);
    }
}

static void finish_burdens(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; has_counts(unit) && i < unit->description.burden_count; i++) {
        const UnitBurden *burden = &unit->description.burdens[i];
        Loop loop = loop_without_figures(unit, &unit->description.loops[burden->loop]);
        loop.own = sum_of_products(sums, burden->own);
        loop.added = sum_of_products(sums, burden->added);
        loop.lost = sum_of_products(sums, burden->lost);
        add_row(sums->to, TABLE_LOOPS, &loop);
    }
}

static void finish_calls(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; i < unit->description.call_count; i++) {
        const UnitCall *call = &unit->description.calls[i];
        if (sum_of(sums, call->count) > 0 && is_settled(unit, call))
            add_call(sums->to, unit, call, unit->defined[call->callee], sum_of(sums, call->count));
    }
}

/* One note for each unit names the first of the tail calls after which counts were a guess. */
static void note_unsure_returns(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    Frame first = {0};
    size_t count = 0;
    for (size_t i = 0; i < unit->description.call_count; i++) {
        const UnitCall *call = &unit->description.calls[i];
        if (sum_of(sums, call->count) > 0 &&
            !strcmp(unit->description.strings[call->callee], LINEPROF_UNSURE_RETURNS) && count++ == 0)
            first = unit_frame(unit, call->at);
    }
    if (count == 0)
        return;
    char others[64] = "";
    if (count > 1)
        snprintf(others, sizeof others, ", and %zu more in that source file,", count - 1);
    Profile *profile = sums->to.profile;
    profile_add_warning(profile, "the counts of the lines that follow the tail call at %s:%u%s may be wrong",
                        profile->files[first.file].path, (unsigned)first.line, others);
}

static void add_fact(const Sums *sums, Frame at, Measure measure, uint64_t amount) {
    LineFact fact = {at.function, at.file, at.line, {0}};
    fact.values[measure] = amount;
    if (amount > 0)
        add_row(sums->to, TABLE_FACTS, &fact);
}

static void finish_facts(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    const Description *described = &unit->description;
    for (size_t i = 0; i < described->copy_count; i++)
        add_fact(sums, unit_frame(unit, described->copies[i].at), MEASURE_COPY_BYTES,
                 sum_of(sums, described->copies[i].bytes));
    for (size_t i = 0; i < described->cost_count; i++)
        add_fact(sums, unit_frame(unit, described->costs[i].at), MEASURE_INSTRUCTIONS,
                 sum_of_products(sums, described->costs[i].instructions));
}

static void finish_library_costs(const Sums *sums) {
    const CodeUnit *unit = sums->unit;
    for (size_t i = 0; i < unit->description.library_cost_count; i++) {
        const UnitLibraryCost *cost = &unit->description.library_costs[i];
        uint64_t instructions = sum_of_products(sums, cost->instructions);
        if (instructions == 0)
            continue;
        char *name = function_name_of(unit->description.strings[cost->symbol]);
        uint32_t row = profile_add_library_cost(sums->to.profile, name, sums->to.is_whole ? instructions : 0);
        if (!sums->to.is_whole)
            portions_add(sums->to.profile, (Portion){TABLE_LIBRARY_COSTS, 0, row, sums->to.slice, instructions});
        free(name);
    }
}

static void finish_sums(const Sums *sums) {
    finish_functions(sums);
    finish_pieces(sums);
    finish_loops(sums);
    finish_calls(sums);
    finish_facts(sums);
    finish_library_costs(sums);
    finish_burdens(sums);
}

static void finish_slices(const CodeUnit *unit, Profile *profile) {
    uint64_t *values = xcalloc(description_value_count(&unit->description), sizeof *values);
    for (const OwnedValues *slice = unit->slice_sums; slice && slice < unit->slice_sums + unit->slice_sum_count;
         slice++) {
        for (size_t i = 0; i < slice->values.count; i++)
            values[slice->values.numbers[i]] = slice->values.amounts[i];
        finish_sums(&(Sums){unit, values, {profile, .slice = slice->owner}});
        for (size_t i = 0; i < slice->values.count; i++)
            values[slice->values.numbers[i]] = 0;
    }
    free(values);
}

void counts_finish(const Builds *builds, Profile *profile) {
    for (size_t i = 0; i < builds->unit_count; i++) {
        const CodeUnit *unit = builds->units[i];
        if (!unit->entered)
            continue;
        Sums whole = {unit, unit->sums, {profile, .is_whole = true}};
        finish_sums(&whole);
        note_unsure_returns(&whole);
        if (unit->slice_sum_count > 0)
            finish_slices(unit, profile);
    }
}
