/* What `run` and `watch` share: their options, and what they do when the watching ends. */
#ifndef PROFMERGE_COMMANDS_WATCHING_H
#define PROFMERGE_COMMANDS_WATCHING_H

#include "commands/cli/command.h"
#include "watch/watcher.h"

extern const Option watching_options[];

/* Also sees that --output can be written, so that a long run is not wasted. Exits on bad usage. */
WatchOptions watching_options_of(const Arguments *args);

/* Finishes the watcher, prints the summary on stderr and writes --output. False if --output could
 * not be written; `saved` says whether the watcher's own file was. */
bool watching_conclude(const Arguments *args, Watcher *watcher, const Recording *recording, bool *saved);

#endif
