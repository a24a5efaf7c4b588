/* For each process, adds up the counters of a unit's slabs and evaluates the unit's equations. The results are summed
 * in the unit, and go into the profile only once, at the end. */
#include "profile/import/counts.h"

#include "base/number.h"
#include "lineprof/description.h"
#include "profile/build/builder.h"
#include "profile/import/code.h"
#include "profile/import/project_map.h"

#include <stdio.h>
#include <string.h>

static void sum_counters(const ProcessFile *file, const RawUnit *unit, uint64_t *counters) {
    size_t count = unit->record->counter_count;
    if (file->header.flags & LINEPROF_RAW_PAUSED) {
        if (unit->pause)
            memcpy(counters, unit->pause->counters, count * sizeof *counters);
        return;
    }
    for (size_t number = unit->last_slab; number > 0; number = file->slabs[number - 1].previous) {
        const uint64_t *slab = file->slabs[number - 1].counters;
        for (size_t i = 0; i < count; i++)
            counters[i] += slab[i];
    }
    for (size_t i = 0; unit->pause && i < count; i++)
        counters[i] -= unit->pause->counters[count + i];
}

static bool has_run(const RawUnit *unit) {
    return unit->last_slab || unit->pause;
}

void counts_evaluate(ProcessFile *file) {
    for (size_t i = 0; i < file->unit_count; i++) {
        RawUnit *raw = &file->units[i];
        if (!has_run(raw))
            continue;
        sum_counters(file, raw, evaluator_begin(&raw->unit->evaluator, &raw->unit->description));
        raw->values = evaluator_finish(&raw->unit->evaluator, &raw->unit->description);
    }
}

static void add_call(Profile *profile, const CodeUnit *unit, const UnitCall *call, uint32_t callee, uint64_t count) {
    Frame at = unit_frame(unit, call->at);
    profile_add_row(profile, TABLE_CALLS, &(Call){at.function, at.file, at.line, callee, count});
}

static bool is_indirect(const CodeUnit *unit, const UnitCall *call) {
    return !*unit->description.strings[call->callee];
}

/* Whether the call's row is the same in every process. A call to another unit is not: what it reaches depends on the
 * libraries that the process loaded. */
static bool is_settled(const CodeUnit *unit, const UnitCall *call) {
    return unit->defined[call->callee] != NO_INDEX || is_indirect(unit, call);
}

static void add_calls_to_other_units(const ProcessFile *file, const RawUnit *caller, Profile *profile) {
    const CodeUnit *unit = caller->unit;
    for (size_t i = 0; i < unit->open_call_count; i++) {
        const UnitCall *call = &unit->open_calls[i];
        uint64_t count = values_get(&caller->values, call->count);
        uint32_t callee = count > 0 ? resolve_callee(file, caller, call->callee) : NO_INDEX;
        if (callee != NO_INDEX)
            add_call(profile, unit, call, callee, count);
    }
}

static void find_open_calls(CodeUnit *unit) {
    for (size_t i = 0; i < unit->description.call_count; i++)
        if (!is_settled(unit, &unit->description.calls[i]))
            *ARRAY_PUSH(unit->open_calls, unit->open_call_count) = unit->description.calls[i];
}

static void add_unit(const ProcessFile *file, const RawUnit *raw, Profile *profile) {
    CodeUnit *unit = raw->unit;
    if (!unit->sums) {
        unit->sums = xcalloc(description_value_count(&unit->description), sizeof *unit->sums);
        find_open_calls(unit);
    }
    UnitValues values = raw->values;
    for (size_t i = 0; i < values.count; i++)
        unit->sums[values.numbers[i]] = add_u64(unit->sums[values.numbers[i]], values.amounts[i]);
    add_calls_to_other_units(file, raw, profile);
}

void counts_add_process(const ProcessFile *file, Profile *profile) {
    for (size_t i = 0; i < file->unit_count; i++)
        if (has_run(&file->units[i]))
            add_unit(file, &file->units[i], profile);
}

static bool has_counts(const CodeUnit *unit) {
    return !(unit->description.flags & LINEPROF_UNIT_NO_COUNTS);
}

static uint64_t sum_of(const CodeUnit *unit, uint32_t value) {
    return unit->sums ? unit->sums[value] : 0;
}

static uint64_t sum_of_products(const CodeUnit *unit, UnitSum sum) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < sum.product_count; i++) {
        const Product *product = &unit->description.products[sum.first_product + i];
        result = add_u64(result, multiply_u64(sum_of(unit, product->value), product->factor));
    }
    return result;
}

static void finish_functions(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; i < unit->description.function_count; i++) {
        const UnitFunction *described = &unit->description.functions[i];
        Function *function = &profile->functions[unit->functions[i]];
        if (described->flags & LINEPROF_FUNCTION_COUNTED)
            function->calls = add_u64(function->calls, sum_of(unit, described->calls));
    }
}

static void finish_pieces(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; i < unit->description.piece_count; i++) {
        const UnitPiece *piece = &unit->description.pieces[i];
        Frame at = unit_frame(unit, piece->at);
        uint64_t count = sum_of(unit, piece->count);
        profile_add_row(profile, TABLE_PIECES,
                        &(Piece){at.function, at.file, at.line, piece->column, piece->part, count});
    }
}

static Loop loop_without_figures(const CodeUnit *unit, const UnitLoop *loop) {
    Frame at = unit_frame(unit, loop->at);
    return (Loop){at.function, at.file, at.line, loop->column, loop->part, .last_line = loop->last_line};
}

static void finish_loops(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; i < unit->description.loop_count; i++) {
        const UnitLoop *described = &unit->description.loops[i];
        Loop loop = loop_without_figures(unit, described);
        loop.entries = sum_of(unit, described->entries);
        loop.passes = sum_of(unit, described->passes);
        profile_add_row(profile, TABLE_LOOPS, &loop);
    }
}

static void finish_burdens(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; has_counts(unit) && i < unit->description.burden_count; i++) {
        const UnitBurden *burden = &unit->description.burdens[i];
        Loop loop = loop_without_figures(unit, &unit->description.loops[burden->loop]);
        loop.own = sum_of_products(unit, burden->own);
        loop.added = sum_of_products(unit, burden->added);
        loop.lost = sum_of_products(unit, burden->lost);
        profile_add_row(profile, TABLE_LOOPS, &loop);
    }
}

static void finish_calls(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; i < unit->description.call_count; i++) {
        const UnitCall *call = &unit->description.calls[i];
        if (sum_of(unit, call->count) > 0 && is_settled(unit, call))
            add_call(profile, unit, call, unit->defined[call->callee], sum_of(unit, call->count));
    }
}

/* One note for each unit names the first of the tail calls after which counts were a guess. */
static void note_unsure_returns(const CodeUnit *unit, Profile *profile) {
    Frame first = {0};
    size_t count = 0;
    for (size_t i = 0; i < unit->description.call_count; i++) {
        const UnitCall *call = &unit->description.calls[i];
        if (sum_of(unit, call->count) > 0 &&
            !strcmp(unit->description.strings[call->callee], LINEPROF_UNSURE_RETURNS) && count++ == 0)
            first = unit_frame(unit, call->at);
    }
    if (count == 0)
        return;
    char others[64] = "";
    if (count > 1)
        snprintf(others, sizeof others, ", and %zu more in that source file,", count - 1);
    profile_add_warning(profile, "the counts of the lines that follow the tail call at %s:%u%s may be wrong",
                        profile->files[first.file].path, (unsigned)first.line, others);
}

static void add_fact(Profile *profile, Frame at, Measure measure, uint64_t amount) {
    LineFact fact = {at.function, at.file, at.line, {0}};
    fact.values[measure] = amount;
    if (amount > 0)
        profile_add_row(profile, TABLE_FACTS, &fact);
}

static void finish_facts(const CodeUnit *unit, Profile *profile) {
    const Description *described = &unit->description;
    for (size_t i = 0; i < described->copy_count; i++)
        add_fact(profile, unit_frame(unit, described->copies[i].at), MEASURE_COPY_BYTES,
                 sum_of(unit, described->copies[i].bytes));
    for (size_t i = 0; i < described->cost_count; i++)
        add_fact(profile, unit_frame(unit, described->costs[i].at), MEASURE_INSTRUCTIONS,
                 sum_of_products(unit, described->costs[i].instructions));
}

static void finish_library_costs(const CodeUnit *unit, Profile *profile) {
    for (size_t i = 0; i < unit->description.library_cost_count; i++) {
        const UnitLibraryCost *cost = &unit->description.library_costs[i];
        uint64_t instructions = sum_of_products(unit, cost->instructions);
        if (instructions == 0)
            continue;
        char *name = function_name_of(unit->description.strings[cost->symbol]);
        profile_add_library_cost(profile, name, instructions);
        free(name);
    }
}

void counts_finish(const Builds *builds, Profile *profile) {
    for (size_t i = 0; i < builds->unit_count; i++) {
        const CodeUnit *unit = builds->units[i];
        if (!unit->entered)
            continue;
        finish_functions(unit, profile);
        finish_pieces(unit, profile);
        finish_loops(unit, profile);
        finish_calls(unit, profile);
        note_unsure_returns(unit, profile);
        finish_facts(unit, profile);
        finish_library_costs(unit, profile);
        finish_burdens(unit, profile);
    }
}
