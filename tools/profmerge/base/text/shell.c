/* Quotes words for a POSIX shell. */
#include "base/text/shell.h"

#include <string.h>

void shell_add_word(Buffer *command, const char *word) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=/.,:@%";
    if (command->size > 0)
        buffer_add_char(command, ' ');
    if (*word && word[strspn(word, plain)] == '\0') {
        buffer_add_text(command, word);
        return;
    }
    buffer_add_char(command, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buffer_add_text(command, "'\\''");
        else
            buffer_add_char(command, *word);
    }
    buffer_add_char(command, '\'');
}
