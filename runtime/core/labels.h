/* The labels of threads and phases, each recorded once. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_LABELS_H
#define LINEPROF_RUNTIME_LABELS_H

#include "core/threads.h"

#include <lineprof/raw.h>

#define LABEL_TEXT_BYTES 4096 /* a longer name is cut; the terminator is included */

typedef struct Label {
    uint32_t number; /* in the file; 0 if it had no room */
    struct lineprof_raw_label_figures *figures;
} Label;

/* These never give null. Once a kind of label has reached its limit, a new one is that of all the others. */
Label *label_of_thread(const char *name);
Label *label_of_start(const ThreadStart *start);
Label *label_of_phase(const char *name);

void labels_restart_in_child(void);

#endif
