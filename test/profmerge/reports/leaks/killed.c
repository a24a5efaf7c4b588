// A leak shows in a process that is running, and after it is killed. A batch that fills and empties is none,
// though it is nearly full at the end.
//
// RUN: %compile %s -o planted && %compile -DFIXED %s -o fixed
// RUN: not --crash ./planted 'profmerge leaks --format json > live.json'
// RUN: %check-json 'len(leaks) == 1' 'marked(leaks, "leak").live_blocks == 300' 'marked(held, "batch")' < live.json
// RUN: profmerge leaks --format json | %check-json 'ended_early' 'len(leaks) == 1' 'marked(leaks, "leak")'
// RUN: profmerge summary --format json | %check-json 'wall_is_lower_bound' 'processes[0].ending == "unknown"'
// RUN: profmerge clean && not --crash ./fixed true
// RUN: profmerge leaks --format json | %check-json 'leaks == []' 'marked(held, "batch").live_blocks == 30'
#include "../Inputs/pace.h"

#include <signal.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static void *batch[30];
    for (int request = 0; request < 300; request++) {
        for (int i = 0; request % 30 == 0 && i < 30; i++)
            free(batch[i]);
        batch[request % 30] = malloc(65536); // batch
        USE(batch);
        void *reply = malloc(2000); // leak
        USE(reply);
#ifdef FIXED
        free(reply);
#endif
        SLEEP_MS(3);
    }
    if (argc == 2 && system(argv[1]) == 0)
        raise(SIGKILL);
}
