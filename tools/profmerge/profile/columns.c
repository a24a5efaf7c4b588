/* The columns' names and meanings. */
#include "profile/columns.h"

#include "base/buffer.h"
#include "base/number.h"

#include <string.h>

static const struct {
    const char *name, *heading, *description;
    Quantity quantity;
    bool adds_up;
} columns[COLUMN_LIMIT] = {
    [COLUMN_COUNT] = {"count", "count", "Times executed", QUANTITY_COUNT, true},
    [COLUMN_OWN_NS] = {"own_ns", "own", "CPU time in own code", QUANTITY_TIME, true},
    [COLUMN_LIBRARY_NS] = {"library_ns", "library", "CPU time in library code", QUANTITY_TIME, true},
    [COLUMN_SYSTEM_NS] = {"system_ns", "system", "CPU time in the kernel", QUANTITY_TIME, true},
    [COLUMN_WAIT_NS] = {"wait_ns", "wait", "Time blocked", QUANTITY_TIME, true},
    [COLUMN_TOTAL_NS] = {"total_ns", "total", "Time with callees", QUANTITY_TIME, false},
    [COLUMN_ALLOCS] = {"allocs", "allocs", "Heap blocks allocated", QUANTITY_COUNT, true},
    [COLUMN_ALLOC_BYTES] = {"alloc_bytes", "bytes", "Heap bytes allocated", QUANTITY_BYTES, true},
    [COLUMN_TOTAL_ALLOC_BYTES] = {"total_alloc_bytes", "total bytes", "Heap bytes allocated with callees",
                                  QUANTITY_BYTES, false},
    [COLUMN_PEAK_BYTES] = {"peak_bytes", "peak", "Most heap bytes live at once", QUANTITY_BYTES, false},
    [COLUMN_LIVE_BYTES] = {"live_bytes", "live", "Heap bytes live at the end", QUANTITY_BYTES, true},
    [COLUMN_COPY_BYTES] = {"copy_bytes", "copied", "Bytes copied", QUANTITY_BYTES, true},
};

const char *column_name(Column column) {
    return columns[column].name;
}

const char *column_heading(Column column) {
    return columns[column].heading;
}

const char *column_description(Column column) {
    return columns[column].description;
}

Quantity column_quantity(Column column) {
    return columns[column].quantity;
}

bool column_adds_up(Column column) {
    return columns[column].adds_up;
}

bool column_find(const char *name, Column *column, Error *error) {
    for (Column i = 0; i < COLUMN_LIMIT; i++) {
        if (strcmp(name, columns[i].name) == 0) {
            *column = i;
            return true;
        }
    }
    Buffer names = {0};
    for (Column i = 0; i < COLUMN_LIMIT; i++)
        buffer_format(&names, "%s%s", i ? ", " : "", columns[i].name);
    error_set(error, "unknown column '%s'; the columns are %s", name, buffer_text(&names));
    buffer_free(&names);
    return false;
}

static const char *how_to_measure(const Profile *profile, Column column) {
    if (column == COLUMN_WAIT_NS)
        return "run the program under 'profmerge run'";
    if (!profile_measured(profile, COLUMN_COUNT))
        return "compile the program with -fplugin=lineprof.so";
    if (column_quantity(column) != QUANTITY_TIME)
        return "compile with the plugin's mode=full, which is the default";
    if (profile->sampling)
        return "the run was too short to sample, so give the program more work";
    return "compile with the plugin's mode=full, which is the default, and run without LINEPROF_TIME=0";
}

bool column_require(const Profile *profile, Column column, Error *error) {
    return profile_measured(profile, column) ||
           fail(error, "%s was not measured in this profile; %s", column_name(column), how_to_measure(profile, column));
}

uint64_t cost_value(const Cost *cost, Column column) {
    switch (column) {
    case COLUMN_OWN_NS:
        return cost->own_ns;
    case COLUMN_LIBRARY_NS:
        return cost->library_ns;
    case COLUMN_SYSTEM_NS:
        return cost->system_ns;
    case COLUMN_WAIT_NS:
        return cost->wait_ns;
    case COLUMN_TOTAL_NS:
        return add_u64(cost_cpu_ns(cost), cost->wait_ns);
    case COLUMN_ALLOCS:
        return cost->allocs;
    case COLUMN_ALLOC_BYTES:
    case COLUMN_TOTAL_ALLOC_BYTES:
        return cost->alloc_bytes;
    case COLUMN_LIVE_BYTES:
        return cost->live_bytes;
    default:
        return 0;
    }
}

uint64_t cost_cpu_ns(const Cost *cost) {
    return add_u64(add_u64(cost->own_ns, cost->library_ns), cost->system_ns);
}

uint64_t values_cpu_ns(const uint64_t values[COLUMN_LIMIT]) {
    return add_u64(add_u64(values[COLUMN_OWN_NS], values[COLUMN_LIBRARY_NS]), values[COLUMN_SYSTEM_NS]);
}
