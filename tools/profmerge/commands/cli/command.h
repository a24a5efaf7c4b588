/* Commands and their options. These definitions drive parsing, help, the man page and completion.
 *
 *     static const Option options[] = {
 *         {.name = "by", .value = "UNIT", .choices = "line|function", .help = "What a row is (default: line)"},
 *         {.name = "rows", .letter = 'n', .value = "N", .help = "How many rows to show"},
 *         {0}};
 *     const Command top_command = {.name = "top", .operands = "[INPUT...]", .summary = "Rank lines",
 *                                  .shared = SHARED_REPORT, .formats = "text|json", .options = options, .run = run};
 */
#ifndef PROFMERGE_COMMANDS_CLI_COMMAND_H
#define PROFMERGE_COMMANDS_CLI_COMMAND_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    const char *name;    /* without the dashes */
    char letter;         /* the short form, or 0 */
    const char *value;   /* its name in help, null for a flag. FILE and COLUMN also steer completion */
    const char *choices; /* "a|b|c" if only these are valid */
    const char *help;    /* one phrase, with no final stop */
} Option;

/* Options that several commands have. shared.h acts on them. */
enum {
    SHARED_LOAD = 1,    /* --skip-bad, --debug-file FILE */
    SHARED_EXCLUDE = 2, /* --exclude GLOB */
    SHARED_SINCE = 4,   /* --since SNAPSHOT */
    SHARED_SOURCE = 8,  /* --source-map OLD=NEW */
    SHARED_EXACT = 16,  /* --exact */
    SHARED_OUTPUT = 32, /* -o, --output FILE */
    SHARED_LABELS = 64, /* --thread GLOB, --phase GLOB */
    SHARED_WIDTH = 128, /* --width N */
    SHARED_PAGER = 256, /* --no-pager */
    SHARED_INPUTS = SHARED_LOAD | SHARED_EXCLUDE | SHARED_SINCE | SHARED_LABELS,
    SHARED_REPORT = SHARED_INPUTS | SHARED_SOURCE | SHARED_EXACT | SHARED_OUTPUT | SHARED_WIDTH | SHARED_PAGER,
};

typedef struct Arguments Arguments;

typedef struct {
    const char *name;
    const char *operands;    /* for the usage line: "[INPUT...]" */
    const char *summary;     /* one phrase, with no final stop */
    const char *description; /* optional; help wraps it, and "\n" starts a paragraph */
    const char *examples;    /* optional; command lines separated by "\n" */
    unsigned shared;
    const char *formats;               /* "text|json" adds --format, with the first as its default */
    const Option *options;             /* ends with {0}; may be null */
    bool runs_program;                 /* options end at the first operand */
    int (*run)(const Arguments *args); /* returns the exit status */
} Command;

struct Arguments {
    const Command *command;
    const char **operands; /* followed by a null pointer */
    size_t operand_count;
    struct GivenOption *given;
    size_t given_count;
};

typedef struct {
    const char *const *items;
    size_t count;
} Values;

/* Options are asked for by their long name. One that the command lacks was not given. */
bool args_flag(const Arguments *args, const char *name);
/* The last value given, or `fallback`. */
const char *args_value(const Arguments *args, const char *name, const char *fallback);
/* Every value given, in order. They live as long as `args`. */
Values args_values(const Arguments *args, const char *name);
/* A whole number from `least` to `most`; anything else is a usage error. */
uint64_t args_number(const Arguments *args, const char *name, uint64_t fallback, uint64_t least, uint64_t most);

/* Prints the message and where to find help, and exits with STATUS_BAD_INPUT. */
PRINTF_LIKE(2, 3) _Noreturn void usage_error(const Arguments *args, const char *format, ...);

extern const Command help_command, merge_command, annotate_command, export_command, clean_command, run_command,
    watch_command, summary_command, top_command, leaks_command, graph_command, advise_command, diff_command,
    bench_command, html_command, callers_command;

#endif
