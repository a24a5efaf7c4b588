/* Parses a command's words. Unlike getopt_long it takes no abbreviations, which a later option
 * could make ambiguous. */
#include "commands/cli/arguments.h"

#include "base/buffer.h"
#include "base/text/figure.h"
#include "base/text/text.h"
#include "commands/cli/registry.h"

#include <inttypes.h>
#include <string.h>

/* There is one for each option of the command, given or not. */
struct GivenOption {
    Option option;
    const char **values; /* a flag has an empty string for each use */
    size_t count;
};

void usage_error(const Arguments *args, const char *format, ...) {
    Error error;
    va_list values;
    va_start(values, format);
    char *message = xvformat(format, values);
    va_end(values);
    error_set(&error, "%s", message);
    free(message);
    die("%s; see 'profmerge %s --help'", error.message, args->command->name);
}

char *choices_joined(const char *choices, const char *separator) {
    Buffer text = {0};
    for (const char *at = choices; *at; at++)
        buffer_add(&text, *at == '|' ? separator : at, *at == '|' ? strlen(separator) : 1);
    return buffer_take(&text);
}

static bool is_among(const char *choices, const char *value) {
    while (*choices) {
        size_t size = strcspn(choices, "|");
        if (strlen(value) == size && strncmp(choices, value, size) == 0)
            return true;
        choices += size + (choices[size] == '|');
    }
    return false;
}

static struct GivenOption *find_option(const Arguments *args, const char *name, size_t size) {
    for (size_t i = 0; i < args->given_count; i++)
        if (strlen(args->given[i].option.name) == size && strncmp(args->given[i].option.name, name, size) == 0)
            return &args->given[i];
    return NULL;
}

static _Noreturn void unknown_option(const Arguments *args, const char *word) {
    for (size_t i = 0; i < args->given_count; i++) {
        const char *name = args->given[i].option.name;
        if (strcmp(word + 1, name) == 0 || is_near_miss(word + strspn(word, "-"), name))
            die("unknown option '%s'; did you mean '--%s'?", word, name);
    }
    usage_error(args, "unknown option '%s'", word);
}

/* Finds the option that a word names, and the value written within that word, if any. */
static struct GivenOption *option_in_word(const Arguments *args, const char *word, const char **value) {
    if (word[1] == '-') {
        size_t size = strcspn(word + 2, "=");
        *value = word[2 + size] ? word + 3 + size : NULL;
        return find_option(args, word + 2, size);
    }
    *value = word[2] ? word + 2 : NULL;
    if (find_option(args, word + 1, strlen(word + 1)) && *value)
        return NULL; /* "-output" is a slip, not "-o utput" */
    for (size_t i = 0; i < args->given_count; i++)
        if (args->given[i].option.letter == word[1])
            return &args->given[i];
    return NULL;
}

/* Returns how many words it took. */
static size_t take_option(Arguments *args, char *const *words) {
    const char *value = NULL;
    struct GivenOption *given = option_in_word(args, words[0], &value);
    if (!given)
        unknown_option(args, words[0]);
    const Option *option = &given->option;
    if (!option->value && value)
        usage_error(args, "--%s takes no value", option->name);
    bool takes_next = option->value && !value;
    value = takes_next ? words[1] : value;
    if (option->value && (!value || !*value))
        usage_error(args, "--%s needs a value: %s", option->name, option->choices ? option->choices : option->value);
    if (value && option->choices && !is_among(option->choices, value))
        die("unknown value '%s' for --%s; choose from %s", value, option->name, choices_joined(option->choices, ", "));
    *ARRAY_PUSH(given->values, given->count) = value ? value : "";
    return takes_next ? 2 : 1;
}

Arguments args_parse(const Command *command, char *const *words) {
    OptionList options = command_options(command);
    Arguments args = {
        .command = command, .given = xcalloc(options.count, sizeof *args.given), .given_count = options.count};
    for (size_t i = 0; i < options.count; i++)
        args.given[i].option = options.items[i];
    free(options.items);
    for (bool options_ended = false; *words;) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            *ARRAY_PUSH(args.operands, args.operand_count) = *words++;
            options_ended |= command->runs_program;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
            words++;
        } else {
            words += take_option(&args, words);
        }
    }
    *ARRAY_PUSH(args.operands, args.operand_count) = NULL;
    args.operand_count--;
    return args;
}

void args_free(Arguments *args) {
    for (size_t i = 0; i < args->given_count; i++)
        free((void *)args->given[i].values);
    free(args->given);
    free((void *)args->operands);
}

Values args_values(const Arguments *args, const char *name) {
    const struct GivenOption *given = find_option(args, name, strlen(name));
    return given ? (Values){given->values, given->count} : (Values){0};
}

bool args_flag(const Arguments *args, const char *name) {
    return args_values(args, name).count > 0;
}

const char *args_value(const Arguments *args, const char *name, const char *fallback) {
    Values values = args_values(args, name);
    return values.count ? values.items[values.count - 1] : fallback;
}

uint64_t args_number(const Arguments *args, const char *name, uint64_t fallback, uint64_t least, uint64_t most) {
    const char *text = args_value(args, name, NULL);
    uint64_t number = fallback;
    if (!text || (parse_u64(text, &number) && number >= least && number <= most))
        return number;
    if (most >= INT32_MAX)
        usage_error(args, "--%s needs a whole number of at least %" PRIu64 ", not '%s'", name, least, text);
    usage_error(args, "--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least, most, text);
}
