/* Errors, which travel up to a command, and diagnostics, which go to stderr.
 * A message names the file, the cause and the next step, and has no final newline:
 *
 *     return fail(error, "%s: the file is cut short; copy it again, or pass --skip-bad", path);
 */
#ifndef PROFMERGE_BASE_ERROR_H
#define PROFMERGE_BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

enum { STATUS_DONE = 0, STATUS_LIMIT_EXCEEDED = 1, STATUS_BAD_INPUT = 2 };

typedef struct {
    char message[4096];
} Error;

/* Sets the message, which may be one of the arguments. */
PRINTF_LIKE(2, 3) void error_set(Error *error, const char *format, ...);
/* Calls error_set and evaluates to false, for `return fail(...)`. */
#define fail(error, ...) (error_set((error), __VA_ARGS__), false)

/* Each prints "profmerge: KIND: ...", with control characters made visible. It is one line, but on a terminal. */
PRINTF_LIKE(1, 2) void print_note(const char *format, ...);
PRINTF_LIKE(1, 2) void print_warning(const char *format, ...);
/* The warning for an input that --skip-bad passes over. */
void print_skipped(const Error *error);
/* These two return STATUS_BAD_INPUT. */
PRINTF_LIKE(1, 2) int print_error(const char *format, ...);
int error_report(const Error *error);
/* Prints an error and exits with STATUS_BAD_INPUT. Code that reads an input must use `fail` instead, because under
 * --skip-bad its caller goes on to the next input. */
PRINTF_LIKE(1, 2) _Noreturn void die(const char *format, ...);

#endif
