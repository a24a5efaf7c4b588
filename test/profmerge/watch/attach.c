// `watch` on a running program, which is in another folder and waits for its input to end.
// RUN: %cc -O2 %s -o app && mkdir there && mkfifo gate
// RUN: (cd there && exec ../app < ../gate) & app=$! && exec 3> gate
// DEFINE: %{there} = --input there/lineprof.out
// RUN: %{await} %{there} 'totals.count > 0'

// The folder can be read while both run. A second watcher would count the waits again, and is refused.
// RUN: %profmerge watch -o first.json $app 3>&- 2> err & watcher=$!
// RUN: %{await} %{there} 'getattr(totals, "wait_ns", 0) > 3e8' 'processes[0].ending == "running"' 'runs == 1'
// RUN: %{status2} %profmerge watch $app | FileCheck %s --check-prefix=TWICE
// TWICE: process {{[0-9]+}} is being watched already

// A signal ends the watching, and leaves the program running.
// RUN: kill -TERM $watcher && wait $watcher && kill -0 $app && test ! -e lineprof.out
// RUN: FileCheck %s < err && %expect --input first.json %s
// CHECK: cover only the time that it watched
// CHECK: Recorded in there/lineprof.out

// A later watcher adds to the first, and what it saved outlives it.
// RUN: first=$(%profmerge export --format folded --metric wait_ns first.json | awk '{n += $NF} END {printf "%%.0f", n}')
// RUN: %profmerge watch $app 3>&- & watcher=$!
// RUN: %{await} %{there} "totals.wait_ns > $first + 2e8"
// RUN: kill -KILL $watcher && { wait $watcher || true; }
// RUN: %{holds} %{there} "totals.wait_ns > $first + 2e8" 'any("watcher was killed" in each for each in warnings)'

// The last one stays until the program ends.
// RUN: %profmerge watch $app 3>&- & watcher=$!
// RUN: %{await} %{there} 'len(__import__("glob").glob("there/lineprof.out/*.lpwatch")) == 3'
// RUN: exec 3>&- && wait $watcher
// RUN: %{holds} %{there} 'len(processes) == 1' 'processes[0].exit_status == 3' 'rss.n > 0'
#include <stdio.h>

int main(void) {
    int end = getchar(); // expect wait_ns>=3e8
    return end == EOF ? 3 : 0;
}
