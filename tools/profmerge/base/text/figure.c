/* Figures as people read and type them. */
#include "base/text/figure.h"

#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

/* Writes the digits without printf, which would take a fifth of the time that writing a large profile takes. */
static Figure whole(uint64_t value, const char *suffix) {
    Figure figure;
    size_t size = 1;
    for (uint64_t rest = value / 10; rest > 0; rest /= 10)
        size++;
    memcpy(figure.text + size, suffix, strlen(suffix) + 1);
    for (; size > 0; value /= 10)
        figure.text[--size] = DIGITS[value % 10];
    return figure;
}

static int decimals_for_three_digits(double value) {
    if (value < 9.995)
        return 2;
    return value < 99.95 ? 1 : 0;
}

/* Shows the value in the largest unit that it reaches. The first suffix stands for `step`, the second for `step`
 * squared, and so on. */
static Figure scaled(uint64_t value, double step, const char *const *suffixes, size_t count) {
    double shown = (double)value / step;
    size_t at = 0;
    for (; shown >= step - 0.5 && at + 1 < count; at++)
        shown /= step;
    Figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%.*f%s", decimals_for_three_digits(shown), shown, suffixes[at]);
    return figure;
}

Figure format_count(uint64_t count, bool exact) {
    static const char *const suffixes[] = {"k", "M", "G", "T", "P", "E"};
    return exact || count < 100000 ? whole(count, "") : scaled(count, 1000, suffixes, COUNT_OF(suffixes));
}

Figure format_bytes(uint64_t bytes, bool exact) {
    static const char *const suffixes[] = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    if (exact || bytes < 1024)
        return whole(bytes, exact ? "" : " B");
    return scaled(bytes, 1024, suffixes, COUNT_OF(suffixes));
}

Figure format_time(uint64_t nanoseconds, bool exact) {
    static const char *const suffixes[] = {" us", " ms", " s"};
    if (exact || nanoseconds < 1000)
        return whole(nanoseconds, exact ? "" : " ns");
    return scaled(nanoseconds, 1000, suffixes, COUNT_OF(suffixes));
}

Figure format_value(Quantity quantity, uint64_t value, bool exact) {
    if (quantity == QUANTITY_BYTES)
        return format_bytes(value, exact);
    return quantity == QUANTITY_TIME ? format_time(value, exact) : format_count(value, exact);
}

Figure format_amount(Quantity quantity, long double amount, bool exact) {
    bool fraction_matters = amount != floorl(amount) && (exact || amount < 100);
    if (!fraction_matters)
        return format_value(quantity, (uint64_t)roundl(amount), exact);
    static const char *const suffixes[] = {[QUANTITY_COUNT] = "", [QUANTITY_BYTES] = " B", [QUANTITY_TIME] = " ns"};
    Figure figure;
    (void)snprintf(figure.text, sizeof figure.text, amount < 0.01L ? "%.1Lg%s" : "%.2Lf%s", amount,
                   exact ? "" : suffixes[quantity]);
    return figure;
}

Figure format_growth(double percent) {
    int decimals = fabs(percent) >= 100 ? 0 : 1;
    while (fabs(percent) < pow(10, -decimals) && decimals < 20)
        decimals++;
    Figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%+.*f%%", decimals, percent);
    return figure;
}

Figure format_share(double share) {
    if (share == 0)
        return (Figure){"0%"};
    if (share > 0 && share < 0.0005)
        return (Figure){"<0.1%"};
    Figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%.*f%%", share < 0.9995 ? 1 : 0, 100 * share);
    return figure;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

bool parse_u64(const char *text, uint64_t *value) {
    if (!*text || text[strspn(text, DIGITS)] != '\0')
        return false;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return errno == 0;
}

/* 0 for a suffix that the quantity does not have. */
static uint64_t suffix_factor(Quantity quantity, const char *suffix) {
    static const struct {
        Quantity quantity;
        const char *suffix;
        uint64_t factor;
    } known[] = {
        {QUANTITY_COUNT, "k", 1000},         {QUANTITY_COUNT, "K", 1000},           {QUANTITY_COUNT, "M", 1000000},
        {QUANTITY_COUNT, "G", 1000000000},   {QUANTITY_COUNT, "T", 1000000000000},  {QUANTITY_BYTES, "B", 1},
        {QUANTITY_BYTES, "KiB", 1ULL << 10}, {QUANTITY_BYTES, "MiB", 1ULL << 20},   {QUANTITY_BYTES, "GiB", 1ULL << 30},
        {QUANTITY_BYTES, "TiB", 1ULL << 40}, {QUANTITY_BYTES, "k", 1ULL << 10},     {QUANTITY_BYTES, "K", 1ULL << 10},
        {QUANTITY_BYTES, "M", 1ULL << 20},   {QUANTITY_BYTES, "G", 1ULL << 30},     {QUANTITY_BYTES, "T", 1ULL << 40},
        {QUANTITY_BYTES, "kB", 1000},        {QUANTITY_BYTES, "KB", 1000},          {QUANTITY_BYTES, "MB", 1000000},
        {QUANTITY_BYTES, "GB", 1000000000},  {QUANTITY_BYTES, "TB", 1000000000000}, {QUANTITY_TIME, "ns", 1},
        {QUANTITY_TIME, "us", 1000},         {QUANTITY_TIME, "ms", 1000000},        {QUANTITY_TIME, "s", 1000000000},
        {QUANTITY_TIME, "min", 60000000000},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].quantity == quantity && strcmp(known[i].suffix, suffix) == 0)
            return known[i].factor;
    return *suffix ? 0 : 1;
}

bool parse_value(Quantity quantity, const char *text, uint64_t *value) {
    size_t size = strspn(text, DIGITS);
    size_t decimals = text[size] == '.' ? strspn(text + size + 1, DIGITS) : 0;
    const char *end = text + size + (decimals ? decimals + 1 : 0);
    uint64_t factor = suffix_factor(quantity, end + (end[0] == ' ' && end[1]));
    if (end == text || factor == 0)
        return false;
    char *number = xstrndup(text, (size_t)(end - text));
    long double product = strtold(number, NULL) * (long double)factor; /* holds any 64-bit integer */
    free(number);
    if (product > (long double)UINT64_MAX)
        return false;
    *value = (uint64_t)product;
    *value += product - (long double)*value >= 0.5L;
    return true;
}
