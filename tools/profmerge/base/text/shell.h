/* Command lines as a shell would take them. */
#ifndef PROFMERGE_BASE_TEXT_SHELL_H
#define PROFMERGE_BASE_TEXT_SHELL_H

#include "base/buffer.h"

/* Appends the word, in quotes if it needs them, after a space unless it is the first. */
void shell_add_word(Buffer *command, const char *word);

#endif
