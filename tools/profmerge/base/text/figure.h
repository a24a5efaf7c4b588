/* Figures as people read and type them. The text is returned by value, so it can be used within
 * one expression: printf("%s", format_bytes(size, exact).text).
 *
 * The HTML page prints the same text, in data/format.js. test/profmerge/cli/Inputs/figures.txt holds both to it. */
#ifndef PROFMERGE_BASE_TEXT_FIGURE_H
#define PROFMERGE_BASE_TEXT_FIGURE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { QUANTITY_COUNT, QUANTITY_BYTES, QUANTITY_TIME } Quantity;

typedef struct {
    char text[40];
} Figure;

/* With `exact`, each gives the bare digits. */
Figure format_count(uint64_t count, bool exact);      /* 99999, 123k, 4.56M, 7.89G */
Figure format_bytes(uint64_t bytes, bool exact);      /* 512 B, 1.50 KiB, 23.4 MiB */
Figure format_time(uint64_t nanoseconds, bool exact); /* 250 ns, 4.00 ms, 1.25 s */
Figure format_value(Quantity quantity, uint64_t value, bool exact);
/* As format_value, for a figure that may have a fraction, as a mean over runs does: 0.33, 2.50 B. */
Figure format_amount(Quantity quantity, long double amount, bool exact);
/* A change in percent, with its sign and at least one digit that is not 0: +8.3%, -0.002%, +250%. */
Figure format_growth(double percent);
/* A share from 0 to 1: 0%, <0.1%, 12.3%, 100%. */
Figure format_share(double share);
/* "s" unless the count is 1. */
const char *plural(uint64_t count);

/* Decimal digits and nothing else. */
bool parse_u64(const char *text, uint64_t *value);
/* A number, perhaps with a fraction, and an optional suffix of the quantity: k M G T for counts;
 * B, KiB to TiB, kB to TB, or K M G T (powers of 1,024) for bytes; ns us ms s min for time. */
bool parse_value(Quantity quantity, const char *text, uint64_t *value);

#endif
