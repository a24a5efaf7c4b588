/* Walks the portions of one row. What they leave is the main slice's. */
#include "report/exports/slices.h"

#include "profile/build/portions.h"
#include "profile/query.h"

/* The index of the first portion that is not before the key. */
static size_t portion_from(const Profile *profile, Portion key) {
    size_t low = 0, high = profile->portion_count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (portion_compare(&profile->portions[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Division division_of(const Profile *profile, TableId table, uint32_t row, const Amounts whole) {
    Division division = {0};
    for (Measure measure = 0; measure < MEASURE_LIMIT; measure++)
        division.rest[measure] = measures[measure].parts ? 0 : whole[measure];
    if (profile->portion_count > 0) {
        division.next = profile->portions + portion_from(profile, (Portion){.table = table, .row = row});
        division.end = profile->portions + portion_from(profile, (Portion){.table = table, .row = row + 1});
    }
    return division;
}

bool division_next(Division *division) {
    memset(division->part, 0, sizeof division->part);
    while (division->next != division->end) {
        division->slice = division->next->slice;
        for (; division->next != division->end && division->next->slice == division->slice; division->next++) {
            Measure measure = portion_measure(division->next);
            division->part[measure] = min_u64(division->next->value, division->rest[measure]);
            division->rest[measure] -= division->part[measure];
        }
        if (!amounts_are_zero(division->part))
            return true;
    }
    division->slice = MAIN_SLICE;
    memcpy(division->part, division->rest, sizeof division->part);
    memset(division->rest, 0, sizeof division->rest);
    return !amounts_are_zero(division->part);
}

static int compare_piece_with(const Piece *piece, const Line *line) {
    return place_compare((Place){piece->file, piece->line}, (Place){line->file, line->line});
}

/* Pieces are sorted by line. */
uint32_t counted_piece(const Profile *profile, const Line *line) {
    size_t low = 0, high = profile->piece_count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (compare_piece_with(&profile->pieces[middle], line) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < profile->piece_count && compare_piece_with(&profile->pieces[low], line) == 0; low++)
        if (profile->pieces[low].count == line->values[MEASURE_COUNT])
            return (uint32_t)low;
    return NO_INDEX;
}
