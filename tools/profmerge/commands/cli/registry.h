/* The list of commands, and the full list of each one's options. */
#ifndef PROFMERGE_COMMANDS_CLI_REGISTRY_H
#define PROFMERGE_COMMANDS_CLI_REGISTRY_H

#include "commands/cli/command.h"

/* In the order of the help. Null past the last. */
const Command *command_at(size_t index);
/* Exits with a message if there is none of that name. */
const Command *command_named(const char *name);

typedef struct {
    Option *items;
    size_t count;
} OptionList;

/* A command's own options, then the shared ones and --help. The caller frees `items`. */
OptionList command_options(const Command *command);

#endif
