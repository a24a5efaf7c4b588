/* What a reader must know to trust a comparison. */
#include "profile/query.h"
#include "report/diff/compare.h"
#include "report/diff/compilers.h"
#include "report/diff/labels.h"
#include "report/diff/units.h"
#include "report/header.h"

#include <string.h>

static void note_runs(const Comparison *comparison, Notes *notes) {
    size_t old = comparison->runs[OLD], new = comparison->runs[NEW];
    if (old != new)
        notes_add(notes, "The old side holds %zu run%s and the new side %zu, so figures are compared per run.", old,
                  plural(old), new);
    else if (old > 1)
        notes_add(notes, "Each side holds %zu runs, and figures are %s.", old,
                  comparison->per_run ? "per run" : "summed over them");
}

static void note_columns(Notes *notes, MeasureSet columns, Side side, const char *reason) {
    char *names = measure_names(columns & all_columns(), ", ");
    if (*names)
        notes_add(notes, "Not compared, because the %s side %s: %s.", side_name(side), reason, names);
    free(names);
}

static void note_missing_columns(const Comparison *comparison, Side side, Notes *notes) {
    const Profile *profile = comparison->profile[side];
    MeasureSet lacking = comparison->profile[other_side(side)]->measured & ~profile->measured;
    MeasureSet unsampled = profile->sampling ? lacking & measures_known_from(measures_from(ORIGIN_SAMPLER)) : 0;
    note_columns(notes, lacking & ~unsampled, side, "did not measure it");
    note_columns(notes, unsampled, side, "was too short to sample");
    note_columns(notes, profile->measured & ~comparison->measured[side], side, "measured it in only some runs");
}

static void note_total_time(const Comparison *comparison, Notes *notes) {
    const Profile *old = comparison->profile[OLD], *new = comparison->profile[NEW];
    if (!profile_measured(old, MEASURE_TOTAL_NS) || !profile_measured(new, MEASURE_TOTAL_NS))
        return;
    bool has_wait = profile_measured(old, MEASURE_WAIT_NS) || profile_measured(new, MEASURE_WAIT_NS);
    if (!column_compared(comparison, MEASURE_TOTAL_NS))
        notes_add(notes, "Not compared, because its parts are not: total_ns.");
    else if (has_wait && !column_compared(comparison, MEASURE_WAIT_NS))
        notes_add(notes, "total_ns leaves out waiting on both sides.");
}

static bool has_note(Notes notes, const char *sentence) {
    for (size_t i = 0; i < notes.count; i++)
        if (strcmp(notes.sentences[i], sentence) == 0)
            return true;
    return false;
}

static void note_headers(const Comparison *comparison, Notes *notes) {
    Notes old = header_notes(comparison->whole[OLD]), new = header_notes(comparison->whole[NEW]);
    for (size_t i = 0; i < old.count; i++)
        notes_add(notes, "%s: %s", has_note(new, old.sentences[i]) ? "Both sides" : "Old side", old.sentences[i]);
    for (size_t i = 0; i < new.count; i++)
        if (!has_note(old, new.sentences[i]))
            notes_add(notes, "New side: %s", new.sentences[i]);
    notes_free(old);
    notes_free(new);
}

Notes comparison_notes(const Comparison *comparison) {
    Notes notes = {0};
    if (!comparison_is_per_unit(comparison))
        note_runs(comparison, &notes);
    note_units(comparison, &notes);
    for (Side side = OLD; side < SIDES; side++)
        if (side_is_narrowed_away(comparison, side))
            notes_add(&notes, "Nothing on the %s side passes --thread and --phase.", side_name(side));
    note_compilers(comparison, &notes);
    note_missing_columns(comparison, OLD, &notes);
    note_missing_columns(comparison, NEW, &notes);
    FOR_EACH_MEASURE (column, comparison->uneven)
        notes_add(&notes, "Not compared, because the two sides measured it for different code: %s.",
                  measures[column].name);
    note_total_time(comparison, &notes);
    FOR_EACH_MEASURE (column, comparison->compared)
        if (comparison_is_narrowed(comparison) && measures[column].merge == MERGE_MAX)
            notes_add(&notes, "With a filter, the total of %s is that of the largest line.", measures[column].name);
    note_headers(comparison, &notes);
    return notes;
}
