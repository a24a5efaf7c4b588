/* profmerge: finds the command, parses its arguments, and runs it. */
#include "base/output.h"
#include "commands/cli/arguments.h"
#include "commands/cli/help.h"
#include "commands/cli/registry.h"

#include <string.h>

static int dispatch(const char *name, char *const *words) {
    if (strcmp(name, "--version") == 0) {
        puts("profmerge (lineprof) " LINEPROF_VERSION);
        return STATUS_DONE;
    }
    bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const Command *command = wants_help ? &help_command : command_named(name);
    Arguments args = args_parse(command, words);
    int status = STATUS_DONE;
    if (args_flag(&args, "help"))
        help_print_command(command, stdout);
    else
        status = command->run(&args);
    args_free(&args);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        help_print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    int status = dispatch(argv[1], argv + 2);
    Error error;
    Output output;
    return output_open(&output, NULL, &error) && output_commit(&output, &error) ? status : error_report(&error);
}
