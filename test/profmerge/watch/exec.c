// After an exec, waits and memory belong to the new program, and the ending to the last one.
// RUN: %cc -O2 %s -o app && not %profmerge run -- ./app again && %expect %s
// RUN: %{holds} 'len(processes) == 2' \
// RUN:   '{(p.command, p.ending, p.exit_status) for p in processes} == \
// RUN:    {("./app again", "exec", None), ("./app", "exit", 7)}' 'all(p.rss.n > 0 for p in processes)'
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc > 1) {
        usleep(400000); // expect wait_ns>=2e8 wait_ns<=6e8
        execl(argv[0], argv[0], (char *)NULL);
    }
    usleep(400000); // expect wait_ns>=2e8 wait_ns<=6e8
    return 7;
}
