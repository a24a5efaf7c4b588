/* The list of commands, and the options that they share. */
#include "commands/cli/registry.h"

#include "base/text/text.h"

#include <string.h>

static const Command *const commands[] = {
    &annotate_command, &summary_command, &top_command,   &advise_command, &leaks_command, &callers_command,
    &graph_command,    &html_command,    &diff_command,  &bench_command,  &run_command,   &watch_command,
    &merge_command,    &export_command,  &clean_command, &help_command,
};

static const struct {
    unsigned group;
    Option option;
} shared_options[] = {
    {SHARED_OUTPUT,
     {.name = "output", .letter = 'o', .value = "FILE", .help = "Write to FILE, replacing it whole or not at all"}},
    {SHARED_EXACT, {.name = "exact", .help = "Print every digit, in bytes and nanoseconds"}},
    {SHARED_WIDTH,
     {.name = "width", .value = "N", .help = "Fit the text to N columns, or with 0 to none (default: the terminal's)"}},
    {SHARED_PAGER, {.name = "no-pager", .help = "Do not show long output through $PAGER"}},
    {SHARED_EXCLUDE,
     {.name = "exclude", .value = "GLOB", .help = "Treat the matching files as library code (repeatable)"}},
    {SHARED_LABELS,
     {.name = "thread", .value = "GLOB", .help = "Keep only the threads with a matching label (repeatable)"}},
    {SHARED_LABELS, {.name = "phase", .value = "GLOB", .help = "Keep only the matching phases (repeatable)"}},
    {SHARED_SINCE, {.name = "since", .value = "SNAPSHOT", .help = "Subtract an earlier 'merge' of the same run"}},
    {SHARED_SOURCE,
     {.name = "source-map",
      .value = "OLD=NEW",
      .help = "Look under NEW for source that was compiled under OLD (repeatable)"}},
    {SHARED_LOAD,
     {.name = "debug-file", .value = "FILE", .help = "Take a stripped binary's line tables from FILE (repeatable)"}},
    {SHARED_LOAD, {.name = "skip-bad", .help = "Name inputs that cannot be read, and go on"}},
};

const Command *command_at(size_t index) {
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

const Command *command_named(const char *name) {
    if (name[0] == '-')
        die("'%s' is not a command, and options go after the command; 'profmerge --help' lists the commands", name);
    const Command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++)
        if (strcmp(command->name, name) == 0)
            return command;
    for (size_t i = 0; (command = command_at(i)); i++)
        if (is_near_miss(name, command->name))
            die("unknown command '%s'; did you mean '%s'?", name, command->name);
    die("unknown command '%s'; 'profmerge --help' lists the commands", name);
}

/* A command may define a shared option itself, to word its help differently. */
static void add_unless_defined(OptionList *list, Option option) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, option.name) == 0)
            return;
    *ARRAY_PUSH(list->items, list->count) = option;
}

OptionList command_options(const Command *command) {
    OptionList list = {0};
    for (const Option *option = command->options; option && option->name; option++)
        add_unless_defined(&list, *option);
    if (command->formats)
        add_unless_defined(&list, (Option){.name = "format",
                                           .value = "FORMAT",
                                           .choices = command->formats,
                                           .help = "The form of the output (default: the first)"});
    for (size_t i = 0; i < COUNT_OF(shared_options); i++)
        if (command->shared & shared_options[i].group)
            add_unless_defined(&list, shared_options[i].option);
    add_unless_defined(&list, (Option){.name = "help", .letter = 'h', .help = "Show this help"});
    return list;
}
