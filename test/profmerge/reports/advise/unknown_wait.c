// Nothing says that a function which lineprof does not know waits for I/O. Its line is only listed as idle.
//
// RUN: %clang -O2 -DLIBRARY -c %s -o library.o && %compile %s library.o -o app && profmerge run -- ./app
// RUN: profmerge advise --format json | %check-json 'advice == []' 'marked(idlest, "wait")'
#include "../Inputs/pace.h"

void finish_job(void);

#ifdef LIBRARY
void finish_job(void) {
    SLEEP_MS(500);
}
#else
int main(void) {
    finish_job(); // wait
}
#endif
