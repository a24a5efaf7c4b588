/* Errors and diagnostics. */
#include "base/error.h"

#include "base/progress.h"
#include "base/screen/fold.h"
#include "base/screen/screen.h"
#include "base/text/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *message = xvformat(format, values);
    va_end(values);
    if (error)
        (void)snprintf(error->message, sizeof error->message, "%s", message);
    free(message);
}

PRINTF_LIKE(2, 0) static void print_diagnostic(const char *kind, const char *format, va_list values) {
    char *message = xvformat(format, values);
    char *safe = text_safe(message);
    char *line = xformat("profmerge: " FOLD_HANG "%s: %s\n", kind, safe);
    char *folded = fold_lines(line, terminal_width(stderr));
    progress_erase();
    (void)fputs(folded, stderr);
    free(folded);
    free(line);
    free(safe);
    free(message);
}

void print_note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_diagnostic("note", format, values);
    va_end(values);
}

void print_warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_diagnostic("warning", format, values);
    va_end(values);
}

void print_skipped(const Error *error) {
    const char *advice = strstr(error->message, ", or pass --skip-bad");
    print_warning("skipped %.*s", (int)(advice ? (size_t)(advice - error->message) : strlen(error->message)),
                  error->message);
}

int print_error(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_diagnostic("error", format, values);
    va_end(values);
    return STATUS_BAD_INPUT;
}

int error_report(const Error *error) {
    return print_error("%s", error->message);
}

void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_diagnostic("error", format, values);
    va_end(values);
    exit(STATUS_BAD_INPUT);
}
