/* The man page, in roff. */
#include "commands/cli/help.h"

#include "commands/cli/registry.h"
#include "profile/measures.h"

/* Prints text and a newline, with `line_break` for each newline within it. */
static void print_text(const char *text, const char *line_break, FILE *out) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            (void)fputs("\\&.", out);
        else if (*at == '\n')
            (void)fputs(line_break, out);
        else if (*at == '-')
            (void)fputs("\\-", out);
        else if (*at == '\'')
            (void)fputs("\\(aq", out);
        else if (*at == '\\')
            (void)fputs("\\e", out);
        else
            (void)fputc(*at, out);
    }
    (void)fputc('\n', out);
}

static void print_prose(const char *text, FILE *out) {
    print_text(text, "\n.PP\n", out);
}

static void print_entry(const char *term, const char *meaning, FILE *out) {
    (void)fputs(".TP\n.B\n", out);
    print_prose(term, out);
    print_prose(meaning, out);
}

static void print_example(const char *lines, FILE *out) {
    (void)fputs(".PP\n.RS\n.EX\n", out);
    print_text(lines, "\n", out);
    (void)fputs(".EE\n.RE\n", out);
}

static void print_option(const Option *option, FILE *out) {
    char letter[] = {'-', option->letter, ',', ' ', '\0'};
    char *term = xformat("%s--%s%s%s", option->letter ? letter : "", option->name, option->value ? " " : "",
                         option->value ? option->value : "");
    char *help = help_of_option(option);
    print_entry(term, help, out);
    free(help);
    free(term);
}

static void print_command(const Command *command, FILE *out) {
    char *title = xformat("profmerge %s %s", command->name, command->operands);
    char *summary = xformat("%s.\n%s", command->summary, command->description ? command->description : "");
    (void)fputs(".SS\n", out);
    print_prose(title, out);
    print_text(summary, command->description ? "\n" : "", out);
    OptionList options = command_options(command);
    for (size_t i = 0; i + 1 < options.count; i++) /* the last is --help */
        print_option(&options.items[i], out);
    if (command->examples)
        print_example(command->examples, out);
    free(options.items);
    free(summary);
    free(title);
}

static void print_introduction(FILE *out) {
    (void)fputs(".TH PROFMERGE 1 \"\" \"lineprof " LINEPROF_VERSION "\" \"User Commands\"\n"
                ".SH NAME\nprofmerge \\- " PROFMERGE_SUMMARY "\n"
                ".SH SYNOPSIS\n.B profmerge\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ INPUT ...]\n"
                ".SH DESCRIPTION\n",
                out);
    print_prose("A program compiled with lineprof's Clang plugin records counts, time and heap use for each source "
                "line. profmerge reads what it recorded.",
                out);
    print_example("clang -O2 -fplugin=lineprof.so app.c -o app\n./app\nprofmerge annotate", out);
    (void)fputs(".PP\n", out);
    print_prose(INPUT_HELP "\nEvery command takes --help, and 'profmerge --version' prints the version.", out);
}

static void print_reference(FILE *out) {
    (void)fputs(".SH COLUMNS\n", out);
    FOR_EACH_MEASURE (column, all_columns())
        print_entry(measures[column].name, measures[column].description, out);
    (void)fputs(".SH ENVIRONMENT\n", out);
    print_entry("LINEPROF_DIR", "The folder that programs write to and profmerge reads (default: lineprof.out)", out);
    print_entry("LINEPROF", "0 turns a program's recording off", out);
    print_entry("LINEPROF_TIME", "0 turns a program's sampling of time off", out);
    print_entry("LINEPROF_RUNTIME", "The runtime library for a program to load", out);
    print_entry("NO_COLOR", "Turns colour off", out);
    (void)fputs(".SH EXIT STATUS\n", out);
    print_entry("0", "Done. 'run' passes on the program's status instead", out);
    print_entry("1", "A limit of diff or bench was exceeded", out);
    print_entry("2", "Bad usage or input", out);
}

void manual_print(FILE *out) {
    print_introduction(out);
    (void)fputs(".SH COMMANDS\n", out);
    const Command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++)
        print_command(command, out);
    print_reference(out);
}
