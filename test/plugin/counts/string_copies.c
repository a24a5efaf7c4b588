// The bytes that each of the copying functions moves.
// RUN: %levels %cc
// RUN: env LEVELS=-O2 %levels %cc -D_FORTIFY_SOURCE=2
#define _GNU_SOURCE
#include <string.h>

static char to[1000];
static const char *volatile from = "0123456789";
static volatile size_t four = 4, twenty = 20;
static char *volatile end;

int main(void) {
    end = strcpy(to, from);  // expect copy_bytes=11
    end = stpcpy(to, from);  // expect copy_bytes=11
    end = strcat(to, from);  // expect copy_bytes=11
    end = strncat(to, from, four);  // expect copy_bytes=5
    end = strncpy(to, from, four);  // expect copy_bytes=4
    end = strncpy(to, from, twenty);  // expect copy_bytes=11
    end = mempcpy(to, from, four);  // expect copy_bytes=4
    for (size_t i = 0; i < twenty; i++)
        end = memmove(to + 1, to, i);  // expect copy_bytes=190
    return 0;
}
