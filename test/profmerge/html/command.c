// Where the page goes, and what bad use gets.
// RUN: %cc %s -o program && ./program

// RUN: %profmerge html -o report.html | count 0
// RUN: %profmerge html | cmp - report.html
// RUN: FileCheck %s --check-prefix=PAGE < report.html
// PAGE: <!DOCTYPE html>
// PAGE: Content-Security-Policy
// PAGE: Permission is hereby granted
// PAGE: </html>

// On a terminal the page goes to a file.
// RUN: %python -c 'import pty, sys; pty.spawn(sys.argv[1:])' %profmerge html < /dev/null \
// RUN:   | FileCheck %s --check-prefix=TERMINAL
// RUN: cmp lineprof.html report.html
// TERMINAL: wrote lineprof.html

// RUN: %profmerge html --diff lineprof.out 2> error.txt || test $? = 2
// RUN: FileCheck %s --check-prefix=ONE < error.txt
// ONE: --diff takes two inputs, OLD and NEW

// RUN: %profmerge html -o nowhere/report.html 2> error.txt || test $? = 2
// RUN: FileCheck %s --check-prefix=OUTPUT < error.txt
// OUTPUT: error: {{.*}}nowhere/report.html

// A bad input leaves an earlier report as it was.
// RUN: %profmerge html --diff lineprof.out absent.json -o report.html 2> error.txt || test $? = 2
// RUN: FileCheck %s --check-prefix=INPUT < error.txt
// RUN: cmp lineprof.html report.html
// INPUT: error: absent.json

int main(void) {
    return 0;
}
