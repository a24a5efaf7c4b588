/* Reads lines of a kind and a number, and prints each again with its figure. */
#include "base/text/figure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Figure format(const char *kind, long double value) {
    if (strcmp(kind, "share") == 0)
        return format_share((double)value);
    if (strcmp(kind, "growth") == 0)
        return format_growth((double)value);
    if (strcmp(kind, "count") == 0)
        return format_amount(QUANTITY_COUNT, value, false);
    return format_amount(strcmp(kind, "bytes") == 0 ? QUANTITY_BYTES : QUANTITY_TIME, value, false);
}

int main(void) {
    char kind[16], number[40];
    while (scanf("%15s %39s", kind, number) == 2)
        printf("%s %s = %s\n", kind, number, format(kind, strtod(number, NULL)).text);
}
