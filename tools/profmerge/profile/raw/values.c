/* Equations are evaluated for each process separately. A killed process can leave a value below zero, which is
 * raised to zero before it is added to those of other processes. If it were added first, the result would depend on
 * how the inputs were grouped into merges. */
#include "profile/raw/values.h"

#include "base/number.h"

#include <string.h>

uint64_t values_get(const UnitValues *values, uint32_t number) {
    if (values->count == 0)
        return 0;
    const uint32_t *found = bsearch(&number, values->numbers, values->count, sizeof number, compare_u32_at);
    return found ? values->amounts[found - values->numbers] : 0;
}

UnitValues values_copy(const UnitValues *values) {
    return (UnitValues){xcopy(values->numbers, values->count, sizeof(uint32_t)),
                        xcopy(values->amounts, values->count, sizeof(uint64_t)), values->count};
}

void values_add(UnitValues *sum, const UnitValues *other) {
    size_t most = sum->count + other->count;
    UnitValues both = {xcalloc(most, sizeof(uint32_t)), xcalloc(most, sizeof(uint64_t)), 0};
    for (size_t i = 0, k = 0; i < sum->count || k < other->count; both.count++) {
        bool in_sum = k == other->count || (i < sum->count && sum->numbers[i] <= other->numbers[k]);
        uint32_t number = both.numbers[both.count] = in_sum ? sum->numbers[i] : other->numbers[k];
        uint64_t amount = in_sum ? sum->amounts[i++] : 0;
        bool in_other = k < other->count && other->numbers[k] == number;
        both.amounts[both.count] = add_u64(amount, in_other ? other->amounts[k++] : 0);
    }
    values_free(sum);
    *sum = both;
}

void values_take(UnitValues *part, UnitValues *rest) {
    for (size_t i = 0, k = 0; i < part->count; i++) {
        while (k < rest->count && rest->numbers[k] < part->numbers[i])
            k++;
        bool in_rest = k < rest->count && rest->numbers[k] == part->numbers[i];
        part->amounts[i] = in_rest ? min_u64(part->amounts[i], rest->amounts[k]) : 0;
        if (in_rest)
            rest->amounts[k] -= part->amounts[i];
    }
}

void owned_values_free(OwnedValues *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        values_free(&list[i].values);
    free(list);
}

void values_free(UnitValues *values) {
    free(values->numbers);
    free(values->amounts);
}

uint64_t *evaluator_begin(Evaluator *evaluator, const Description *description) {
    size_t count = description_value_count(description);
    if (!evaluator->scratch) {
        evaluator->scratch = xcalloc(count, sizeof *evaluator->scratch);
        evaluator->idle = memset(xcalloc(count, sizeof *evaluator->idle), 0xff, count * sizeof *evaluator->idle);
    }
    return evaluator->scratch + 1;
}

static bool has_new_counter(const Evaluator *evaluator, size_t counter_count) {
    uint64_t moved = 0;
    for (size_t i = 1; i <= counter_count; i++)
        moved |= evaluator->scratch[i] & evaluator->idle[i];
    return moved != 0;
}

static void find_active(Evaluator *evaluator, const Description *description) {
    for (size_t i = 1; i <= description->counter_count; i++)
        if (evaluator->scratch[i] != 0)
            evaluator->idle[i] = 0;
    evaluator->term_count = 0;
    for (size_t i = 0; i < description->term_count; i++) {
        Term term = description->terms[i];
        if (evaluator->idle[term.value])
            continue;
        evaluator->idle[term.result] = 0;
        *ARRAY_PUSH(evaluator->terms, evaluator->term_count) = term;
    }
    evaluator->active_count = 0;
    for (size_t i = 0, count = description_value_count(description); i < count; i++)
        if (!evaluator->idle[i])
            *ARRAY_PUSH(evaluator->active, evaluator->active_count) = (uint32_t)i;
}

UnitValues evaluator_finish(Evaluator *evaluator, const Description *description) {
    if (has_new_counter(evaluator, description->counter_count))
        find_active(evaluator, description);
    uint64_t *scratch = evaluator->scratch;
    const Term *terms = evaluator->terms;
    for (size_t i = 0, count = evaluator->term_count; i < count; i++)
        scratch[terms[i].result] += scratch[terms[i].value] * (uint64_t)terms[i].coefficient;

    size_t count = evaluator->active_count;
    UnitValues values = {xreallocarray(NULL, count, sizeof(uint32_t)), xreallocarray(NULL, count, sizeof(uint64_t)), 0};
    for (size_t i = 0; i < count; i++) {
        uint32_t number = evaluator->active[i];
        uint64_t amount = scratch[number];
        scratch[number] = 0;
        values.numbers[values.count] = number;
        values.amounts[values.count] = amount;
        values.count += amount > 0 && amount <= INT64_MAX;
    }
    return values;
}

void evaluator_free(Evaluator *evaluator) {
    free(evaluator->scratch);
    free(evaluator->idle);
    free(evaluator->terms);
    free(evaluator->active);
}
