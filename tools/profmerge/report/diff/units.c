/* Only the phases that have units on both sides are compared. What is outside them, such as a benchmark's set-up, runs
 * a number of times that the units do not tell.
 *
 * One such phase is divided by its units. Several are each scaled down to the units of the side that has fewer, and
 * then added up. Both sides then hold the same work, so another mix of iterations is no change. */
#include "report/diff/units.h"

#include "base/buffer.h"
#include "base/text/text.h"
#include "profile/narrow/weigh.h"
#include "report/diff/labels.h"

#include <inttypes.h>

enum { MOST_NAMED = 8, LONGEST_NAME = 80 };

static bool side_has_units(const Comparison *comparison, Side side) {
    for (size_t i = 0; i < comparison->phases.count; i++)
        if (comparison->phases.items[i].units[side] > 0)
            return true;
    return false;
}

static Work work_of_phases(const Comparison *comparison) {
    if (!side_has_units(comparison, OLD) || !side_has_units(comparison, NEW))
        return (Work){.basis = UNITS_UNUSED};
    if (!profile_has_slices(comparison->whole[OLD]) || !profile_has_slices(comparison->whole[NEW]))
        return (Work){.basis = UNITS_UNSLICED};
    Work work = {.basis = UNITS_UNMATCHED};
    for (size_t i = 0; i < comparison->phases.count; i++) {
        const LabelPair *pair = &comparison->phases.items[i];
        if (!pair_has_units(pair))
            continue;
        work.basis = ++work.phase_count == 1 ? UNITS_OF_ONE_PHASE : UNITS_OF_EACH_PHASE;
        work.differs |= pair->units[OLD] != pair->units[NEW];
        for (Side side = OLD; side < SIDES; side++) {
            work.units[side] = add_u64(work.units[side], pair->units[side]);
            work.starts[side] = add_u64(work.starts[side], pair->starts[side]);
        }
    }
    return work;
}

static Profile *weigh_side(const Comparison *comparison, Side side) {
    Weighing weighing = {LABEL_PHASE, xcalloc(comparison->phases.count, sizeof(LabelFactor)), 0, peak_measures()};
    for (size_t i = 0; i < comparison->phases.count; i++) {
        const LabelPair *pair = &comparison->phases.items[i];
        uint64_t own = pair->units[side], fewer = min_u64(pair->units[OLD], pair->units[NEW]);
        if (pair_has_units(pair))
            weighing.factors[weighing.count++] =
                (LabelFactor){pair->name[side], comparison->work.basis == UNITS_OF_ONE_PHASE ? own : fewer, own};
    }
    Profile *weighed = profile_weighed(comparison->whole[side], &weighing);
    free(weighing.factors);
    return weighed;
}

void choose_units(Comparison *comparison) {
    comparison->phases = pair_labels(comparison->whole, LABEL_PHASE);
    comparison->work = work_of_phases(comparison);
    for (Side side = OLD; side < SIDES; side++) {
        comparison->weighed[side] = comparison_is_per_unit(comparison) ? weigh_side(comparison, side) : NULL;
        comparison->profile[side] = comparison->weighed[side] ? comparison->weighed[side] : comparison->whole[side];
    }
}

bool require_comparable_units(const Comparison *comparison, Error *error) {
    if (comparison->work.basis == UNITS_UNMATCHED)
        return fail(error, "both sides have units of work, but no phase has them on both; 'profmerge diff --by phase' "
                           "lists the phases");
    for (Side side = OLD; side < SIDES && comparison->work.basis == UNITS_UNSLICED; side++)
        if (!profile_require_slices(comparison->whole[side], error))
            return fail(error, "on the %s side, %s", side_name(side), error->message);
    return true;
}

/* Why a phase is not compared. */
typedef enum {
    PHASE_COMPARED,
    PHASE_OUTSIDE,
    PHASE_ONLY_OLD,
    PHASE_ONLY_NEW,
    PHASE_HALF_COUNTED,
    PHASE_UNCOUNTED,
    FATE_LIMIT
} Fate;

static Fate fate_of(const LabelPair *pair) {
    if (pair->units[OLD] == 0 && pair->units[NEW] == 0 && !*pair->name[pair->name[NEW] ? NEW : OLD])
        return PHASE_OUTSIDE;
    if (pair_status(pair) != LINE_SAME)
        return pair_status(pair) == LINE_ADDED ? PHASE_ONLY_NEW : PHASE_ONLY_OLD;
    if (pair_has_units(pair))
        return PHASE_COMPARED;
    return pair->units[OLD] > 0 || pair->units[NEW] > 0 ? PHASE_HALF_COUNTED : PHASE_UNCOUNTED;
}

static void note_left_out(const LabelPairs *phases, Fate fate, Notes *notes) {
    static const char *const reasons[FATE_LIMIT] = {[PHASE_ONLY_OLD] = "only the old side has",
                                                    [PHASE_ONLY_NEW] = "only the new side has",
                                                    [PHASE_HALF_COUNTED] = "only one side has units of work in",
                                                    [PHASE_UNCOUNTED] = "there are no units of work in"};
    Buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < phases->count; i++) {
        if (fate_of(&phases->items[i]) != fate || count++ >= MOST_NAMED)
            continue;
        char *name = text_shorten(pair_name(&phases->items[i]), LONGEST_NAME);
        buffer_format(&names, "%s%s", count > 1 ? ", " : "", name);
        free(name);
    }
    if (count > MOST_NAMED)
        buffer_format(&names, " and %zu more", count - MOST_NAMED);
    if (count > 0)
        notes_add(notes, "Not compared or gated, because %s %s: %s.", reasons[fate], count == 1 ? "it" : "them",
                  buffer_text(&names));
    buffer_free(&names);
}

static void note_one_phase(const Comparison *comparison, Notes *notes) {
    const LabelPair *pair = comparison->phases.items;
    while (!pair_has_units(pair))
        pair++;
    Buffer where = {0};
    if (*pair->name[NEW])
        buffer_format(&where, " in the phase %s", pair->name[NEW]);
    if (strcmp(pair->name[OLD], pair->name[NEW]) != 0)
        buffer_format(&where, ", which was %s", label_shown(pair->name[OLD]));
    notes_add(notes,
              "Figures are per unit of work%s. The old side did %" PRIu64 " unit%s and the new side %" PRIu64 ".",
              buffer_text(&where), pair->units[OLD], plural(pair->units[OLD]), pair->units[NEW]);
    buffer_free(&where);
}

static void note_unused_units(const Comparison *comparison, Notes *notes) {
    Error error;
    if (!require_comparable_units(comparison, &error))
        notes_add(notes, "Figures are not per unit: %s.", error.message);
    else if (side_has_units(comparison, OLD) != side_has_units(comparison, NEW))
        notes_add(notes, "Figures are not per unit, because only the %s side has units of work.",
                  side_name(side_has_units(comparison, OLD) ? OLD : NEW));
}

void note_units(const Comparison *comparison, Notes *notes) {
    if (!comparison_is_per_unit(comparison)) {
        note_unused_units(comparison, notes);
        return;
    }
    if (comparison->work.basis == UNITS_OF_ONE_PHASE)
        note_one_phase(comparison, notes);
    else
        notes_add(notes,
                  "%zu phases are compared per unit of work. Totals and lines add them up, each scaled to the units of "
                  "the side that did fewer.",
                  comparison->work.phase_count);
    for (size_t i = 0; i < comparison->phases.count; i++)
        if (fate_of(&comparison->phases.items[i]) == PHASE_OUTSIDE)
            notes_add(notes, "What ran outside all phases is not compared or gated.");
    for (Fate fate = PHASE_ONLY_OLD; fate < FATE_LIMIT; fate++)
        note_left_out(&comparison->phases, fate, notes);
    MeasureSet peaks = comparison->compared & peak_measures();
    char *names = measure_names(peaks, ", ");
    if (peaks)
        notes_add(notes, "Peaks are not per unit, and leave out no phase: %s.", names);
    free(names);
}
