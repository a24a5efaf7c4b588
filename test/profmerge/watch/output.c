// -o holds this run alone, with its children, while the folder gathers every run.
// RUN: %cc -O2 %s -o app && ./app && %profmerge run -- ./app
// RUN: mkdir elsewhere && %profmerge run -o one.json -- sh -c './app && cd elsewhere && ../app'
// RUN: %expect --input one.json %s
// RUN: %{holds} --input one.json 'runs == 1' 'sum(p.instrumented for p in processes) == 2' '"wait_ns" in measured'
// RUN: %{holds} 'runs == 3' && test ! -e elsewhere/lineprof.out

// A process that ends before the first reading still gets its peak, and is listed once.
// RUN: rm -r lineprof.out && %profmerge run -o - -- ./app > quick.json
// RUN: %{holds} --input quick.json 'len(processes) == 1' 'processes[0].instrumented' 'processes[0].rss.peak > 0'
// RUN: %profmerge clean && test ! -e lineprof.out
int main(void) {
    return 0; // expect count=2
}
