/* Completion scripts for bash and zsh. */
#include "commands/cli/help.h"

#include "commands/cli/arguments.h"
#include "commands/cli/registry.h"
#include "profile/measures.h"

#include <string.h>

/* The words that an option's value may be, which the caller frees; null if it may be anything. */
static char *value_words(const Option *option) {
    if (option->choices)
        return choices_joined(option->choices, " ");
    if (!option->value || strcmp(option->value, "COLUMN") != 0)
        return NULL;
    return measure_names(all_columns(), " ");
}

static void print_bash_command(const Command *command, FILE *out) {
    OptionList options = command_options(command);
    (void)fprintf(out, "    %s)\n        options='", command->name);
    for (size_t i = 0; i < options.count; i++)
        (void)fprintf(out, "%s--%s", i ? " " : "", options.items[i].name);
    (void)fputs("'\n", out);
    for (size_t i = 0; i < options.count; i++) {
        char *words = value_words(&options.items[i]);
        if (words)
            (void)fprintf(out, "        [[ $previous == --%s ]] && words='%s'\n", options.items[i].name, words);
        free(words);
    }
    (void)fputs("        ;;\n", out);
    free(options.items);
}

void completion_print_bash(FILE *out) {
    (void)fputs("# bash completion for profmerge\n"
                "_profmerge() {\n"
                "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "    local options='--help --version' words=''\n"
                "    if [[ $current == = ]]; then\n"
                "        current=''\n"
                "    elif [[ $previous == = ]]; then\n"
                "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "    fi\n"
                "    case ${COMP_WORDS[1]} in\n",
                out);
    const Command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++)
        print_bash_command(command, out);
    (void)fputs("    esac\n    [[ $COMP_CWORD == 1 || $previous == help ]] && words='", out);
    for (size_t i = 0; (command = command_at(i)); i++)
        (void)fprintf(out, "%s%s", i ? " " : "", command->name);
    (void)fputs("'\n"
                "    [[ $current == -* ]] && words=$options\n"
                "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                "}\n"
                "complete -o default -F _profmerge profmerge\n",
                out);
}

/* Escapes text for a place that is both inside single quotes and inside a specification for zsh's _arguments or
 * _describe. */
static void print_zsh_text(const char *text, FILE *out) {
    for (; *text; text++) {
        if (*text == '\'')
            (void)fputs("'\\''", out);
        else
            (void)fprintf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_option(const Option *option, FILE *out) {
    const char *equals = option->value ? "=" : "";
    if (option->letter)
        (void)fprintf(out, "            '*'{-%c%s,--%s%s}'[", option->letter, option->value ? "+" : "", option->name,
                      equals);
    else
        (void)fprintf(out, "            '*--%s%s[", option->name, equals);
    print_zsh_text(option->help, out);
    char *words = value_words(option);
    if (words)
        (void)fprintf(out, "]:%s:(%s)' \\\n", option->value, words);
    else if (option->value)
        (void)fprintf(out, "]:%s:_files' \\\n", option->value);
    else
        (void)fputs("]' \\\n", out);
    free(words);
}

static void print_zsh_command(const Command *command, FILE *out) {
    (void)fprintf(out, "    %s)\n        _arguments -S \\\n", command->name);
    OptionList options = command_options(command);
    for (size_t i = 0; i < options.count; i++)
        print_zsh_option(&options.items[i], out);
    free(options.items);
    (void)fprintf(out, "            '%s'\n        ;;\n",
                  command->runs_program ? "*::command:_normal" : "*:input:_files");
}

void completion_print_zsh(FILE *out) {
    (void)fputs("#compdef profmerge\n\nlocal -a subcommands=(\n", out);
    const Command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++) {
        (void)fprintf(out, "    '%s:", command->name);
        print_zsh_text(command->summary, out);
        (void)fputs("'\n", out);
    }
    (void)fputs(")\n"
                "if (( CURRENT == 2 )); then\n"
                "    _describe command subcommands\n"
                "    return\n"
                "fi\n"
                "shift words\n"
                "(( CURRENT-- ))\n"
                "case $words[1] in\n",
                out);
    for (size_t i = 0; (command = command_at(i)); i++)
        print_zsh_command(command, out);
    (void)fputs("esac\n", out);
}
