/* The names and units of what a region can be ranked by. */
#include "report/measures.h"

#include "base/buffer.h"

#include <string.h>

static const struct Extra {
    const char *name, *heading;
    Column like; /* it has this column's quantity, and is measured when that is */
} extras[] = {
    [MEASURE_CPU_NS - COLUMN_LIMIT] = {"cpu_ns", "self CPU", COLUMN_OWN_NS},
    [MEASURE_TOTAL_CPU_NS - COLUMN_LIMIT] = {"total_cpu_ns", "total CPU", COLUMN_OWN_NS},
    [MEASURE_CALLS - COLUMN_LIMIT] = {"calls", "calls", COLUMN_COUNT},
    [MEASURE_ENTRIES - COLUMN_LIMIT] = {"entries", "entries", COLUMN_COUNT},
    [MEASURE_PASSES - COLUMN_LIMIT] = {"passes", "passes", COLUMN_COUNT},
};

static Column column_like(unsigned measure) {
    return measure < COLUMN_LIMIT ? measure : extras[measure - COLUMN_LIMIT].like;
}

const char *measure_name(unsigned measure) {
    return measure < COLUMN_LIMIT ? column_name(measure) : extras[measure - COLUMN_LIMIT].name;
}

const char *measure_heading(unsigned measure) {
    return measure < COLUMN_LIMIT ? column_heading(measure) : extras[measure - COLUMN_LIMIT].heading;
}

Quantity measure_quantity(unsigned measure) {
    return column_quantity(column_like(measure));
}

bool measure_applies(unsigned measure, Grouping grouping) {
    if (measure == MEASURE_ENTRIES || measure == MEASURE_PASSES)
        return grouping == BY_LOOP;
    return measure != MEASURE_CALLS || grouping == BY_FUNCTION;
}

bool measure_find(const char *name, Grouping grouping, unsigned *measure, Error *error) {
    Buffer names = {0};
    for (*measure = 0; *measure < MEASURE_LIMIT; ++*measure) {
        if (!measure_applies(*measure, grouping))
            continue;
        if (strcmp(name, measure_name(*measure)) == 0)
            break;
        buffer_format(&names, "%s%s", names.size ? ", " : "", measure_name(*measure));
    }
    if (*measure == MEASURE_LIMIT)
        error_set(error, "unknown column '%s'; the columns of this table are %s", name, buffer_text(&names));
    buffer_free(&names);
    return *measure < MEASURE_LIMIT;
}

bool measure_known(const Profile *profile, unsigned measure) {
    return profile_measured(profile, column_like(measure));
}

bool measure_require(const Profile *profile, unsigned measure, Error *error) {
    return column_require(profile, column_like(measure), error);
}

uint64_t measure_whole(const Profile *profile, unsigned measure) {
    if (measure == MEASURE_CPU_NS || measure == MEASURE_TOTAL_CPU_NS)
        return values_cpu_ns(profile->totals);
    return measure < COLUMN_LIMIT && measure != COLUMN_PEAK_BYTES ? profile->totals[measure] : 0;
}
