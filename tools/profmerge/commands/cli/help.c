/* profmerge help, and the text of --help. */
#include "commands/cli/help.h"

#include "base/number.h"
#include "base/screen/fold.h"
#include "base/screen/screen.h"
#include "commands/cli/arguments.h"
#include "commands/cli/registry.h"

#include <stdarg.h>
#include <string.h>

enum { HELP_WIDTH = 80, OPTION_HELP_COLUMN = 28 };

/* Prints a line, broken to the width of the help or to that of a narrower terminal. */
PRINTF_LIKE(2, 3) static void print_folded(FILE *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = xvformat(format, values);
    va_end(values);
    size_t width = terminal_width(out);
    char *folded = fold_lines(text, width > 0 ? min_u64(width, HELP_WIDTH) : HELP_WIDTH);
    (void)fprintf(out, "%s\n", folded);
    free(folded);
    free(text);
}

static void print_paragraph(const char *text, FILE *out) {
    while (*text) {
        int size = (int)strcspn(text, "\n");
        print_folded(out, "\n%.*s", size, text);
        text += size + (text[size] == '\n');
    }
}

void help_print_overview(FILE *out) {
    (void)fputs("Usage: profmerge COMMAND [OPTION...] [INPUT...]\n"
                "       profmerge --version\n\n"
                "Compile with clang -fplugin=lineprof.so, run the program, then use a command:\n\n",
                out);
    const Command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++)
        print_folded(out, "  %-10s" FOLD_HANG "%s", command->name, command->summary);
    print_paragraph(INPUT_HELP, out);
    print_paragraph("'profmerge COMMAND --help' lists a command's options. The exit status is 0 when done, 1 if a "
                    "limit of diff or bench was exceeded, and 2 for bad usage or input.",
                    out);
}

char *help_of_option(const Option *option) {
    if (!option->choices)
        return xstrdup(option->help);
    char *choices = choices_joined(option->choices, ", ");
    char *help = xformat("%s. One of: %s", option->help, choices);
    free(choices);
    return help;
}

static void print_option(const Option *option, FILE *out) {
    char letter[] = {'-', option->letter, ',', '\0'};
    char *names = xformat("  %3s --%s%s%s", option->letter ? letter : "", option->name, option->value ? " " : "",
                          option->value ? option->value : "");
    bool is_long = strlen(names) + 2 > OPTION_HELP_COLUMN;
    char *help = help_of_option(option);
    print_folded(out, "%s%s%-*s" FOLD_HANG "%s", is_long ? names : "", is_long ? "\n" : "", OPTION_HELP_COLUMN,
                 is_long ? "" : names, help);
    free(help);
    free(names);
}

static void print_examples(const char *examples, FILE *out) {
    (void)fputs("\nExamples:\n", out);
    while (*examples) {
        int size = (int)strcspn(examples, "\n");
        (void)fprintf(out, "  %.*s\n", size, examples);
        examples += size + (examples[size] == '\n');
    }
}

void help_print_command(const Command *command, FILE *out) {
    (void)fprintf(out, "Usage: profmerge %s [OPTION...] %s\n\n%s.\n", command->name, command->operands,
                  command->summary);
    if (command->description)
        print_paragraph(command->description, out);
    if (strstr(command->operands, "INPUT"))
        print_paragraph(INPUT_HELP, out);
    (void)fputs("\nOptions:\n", out);
    OptionList options = command_options(command);
    for (size_t i = 0; i < options.count; i++)
        print_option(&options.items[i], out);
    free(options.items);
    if (command->examples)
        print_examples(command->examples, out);
}

static int run(const Arguments *args) {
    if (args->operand_count > 1)
        usage_error(args, "name one command at most");
    if (args_flag(args, "man"))
        manual_print(stdout);
    else if (strcmp(args_value(args, "completion", ""), "bash") == 0)
        completion_print_bash(stdout);
    else if (args_flag(args, "completion"))
        completion_print_zsh(stdout);
    else if (args->operand_count == 1)
        help_print_command(command_named(args->operands[0]), stdout);
    else
        help_print_overview(stdout);
    return STATUS_DONE;
}

static const Option options[] = {
    {.name = "man", .help = "Write the man page, as roff"},
    {.name = "completion", .value = "SHELL", .choices = "bash|zsh", .help = "Write a shell's completion script"},
    {0},
};

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Show help, the man page or a completion script",
    .options = options,
    .run = run,
};
