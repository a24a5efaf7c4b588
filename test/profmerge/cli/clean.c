// `clean` removes what runs wrote, and nothing else.
//
// RUN: %cc %s -o app && ./app && ./app
// RUN: echo mine > lineprof.out/notes.txt && mkdir lineprof.out/folder.lpraw
// RUN: profmerge clean | FileCheck --check-prefix=FOREIGN %s
// RUN: ls -A lineprof.out | count 2
// RUN: ./app
// FOREIGN: lineprof.out: removed {{[0-9]+}} files; kept 2 that lineprof did not write
//
// RUN: rm -r lineprof.out/notes.txt lineprof.out/folder.lpraw && profmerge clean && not test -e lineprof.out
// RUN: profmerge clean | grep 'nothing to remove'
// RUN: %{status2} profmerge clean elsewhere | grep 'elsewhere: cannot clean it'
//
// A folder that the user named stays.
// RUN: env LINEPROF_DIR=mine ./app && env LINEPROF_DIR=mine profmerge clean && rmdir mine
//
// A running process keeps all that its profile needs.
// RUN: ./app && ./app 'profmerge clean' | grep 'removed 1 file; kept those of 1 running process'
// RUN: profmerge annotate | FileCheck --check-prefix=KEPT %s
// KEPT: {{^}}1 run, 1 process

#include <stdlib.h>

int main(int argc, char **argv) {
    return argc > 1 && system(argv[1]) != 0;
}
