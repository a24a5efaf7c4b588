/* Equations are evaluated for each process apart. A killed one can leave a value under zero, which
 * must become zero before it meets the values of others, or the grouping of inputs would matter. */
#include "profile/raw/values.h"

#include "base/number.h"

#include <string.h>

uint64_t *values_begin(Values *values, const Description *description) {
    size_t count = description_value_count(description);
    if (!values->latest) {
        values->latest = xcalloc(count, sizeof *values->latest);
        values->sums = xcalloc(count, sizeof *values->sums);
        values->idle = memset(xcalloc(count, sizeof *values->idle), 0xff, count * sizeof *values->idle);
    }
    for (size_t i = 0; i < values->active_count; i++)
        values->latest[values->active[i]] = 0;
    return values->latest + 1;
}

static bool has_new_counter(const Values *values, size_t counter_count) {
    uint64_t moved = 0;
    for (size_t i = 1; i <= counter_count; i++)
        moved |= values->latest[i] & values->idle[i];
    return moved != 0;
}

static void find_active(Values *values, const Description *description) {
    for (size_t i = 1; i <= description->counter_count; i++)
        if (values->latest[i] != 0)
            values->idle[i] = 0;
    values->term_count = 0;
    for (size_t i = 0; i < description->term_count; i++) {
        Term term = description->terms[i];
        if (values->idle[term.value])
            continue;
        values->idle[term.result] = 0;
        *ARRAY_PUSH(values->terms, values->term_count) = term;
    }
    values->active_count = 0;
    for (size_t i = 0, count = description_value_count(description); i < count; i++)
        if (!values->idle[i])
            *ARRAY_PUSH(values->active, values->active_count) = (uint32_t)i;
}

void values_evaluate(Values *values, const Description *description) {
    if (has_new_counter(values, description->counter_count))
        find_active(values, description);
    uint64_t *latest = values->latest;
    const Term *terms = values->terms;
    for (size_t i = 0, count = values->term_count; i < count; i++)
        latest[terms[i].result] += latest[terms[i].value] * (uint64_t)terms[i].coefficient;
    for (size_t i = 0, count = values->active_count; i < count; i++) {
        uint32_t value = values->active[i];
        latest[value] = latest[value] > INT64_MAX ? 0 : latest[value];
        values->sums[value] = add_u64(values->sums[value], latest[value]);
    }
}

void values_free(Values *values) {
    free(values->latest);
    free(values->sums);
    free(values->idle);
    free(values->terms);
    free(values->active);
}
