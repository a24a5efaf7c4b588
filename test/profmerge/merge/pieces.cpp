// A line shows its largest piece after the runs are added, and not the sum of each run's largest.
//
// RUN: %cxx -O1 %s -o pieces
// RUN: env LINEPROF_DIR=a ./pieces && env LINEPROF_DIR=b ./pieces second
// RUN: profmerge merge -o a.json a && profmerge merge -o b.json b
// RUN: profmerge export --format csv a.json b.json | FileCheck %s

static volatile int sink;

int main(int argc, char **) {
    // CHECK: pieces.cpp,[[@LINE+1]],10,
    void (*const choices[])() = {[] { sink = 1; }, [] { sink = 2; }};
    for (int i = 0; i < 10; i++)
        choices[argc - 1]();
}
