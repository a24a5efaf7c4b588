/* Parses a command's words. command.h says how to ask for the results. */
#ifndef PROFMERGE_COMMANDS_CLI_ARGUMENTS_H
#define PROFMERGE_COMMANDS_CLI_ARGUMENTS_H

#include "commands/cli/command.h"

/* `words` are those after the command's name, end with a null pointer, and must outlive the result.
 * Exits on bad usage. */
Arguments args_parse(const Command *command, char *const *words);
void args_free(Arguments *args);

/* Choices, "a|b|c", with another separator. The caller frees the result. */
char *choices_joined(const char *choices, const char *separator);

#endif
