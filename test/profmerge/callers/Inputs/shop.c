/* Every allocation has a size of its own, so that a figure shows which paths it came by. */
#include <stdlib.h>
#include <string.h>

static void *volatile kept;
char from[4096], to[4096];

static void take(size_t size) {
    kept = malloc(size); // malloc
    free(kept);
    memcpy(to, from, size % sizeof to); // copy
}

static void fill(size_t size) {
    take(size); // fill takes
}

static void small(void) {
    for (int i = 0; i < 5; i++)
        fill(100); // small fills
}

static void large(void) {
    fill(3000); // large fills
    take(200);  // large takes
}

static void descend(int depth) {
    if (depth > 0)
        descend(depth - 1); // deeper
    else
        take(300); // bottom
    kept = NULL;
}

static void unused(void) {
    take(1);
}

static void (*volatile action)(size_t) = take;
int main(int argc, char **argv) {
    small();      // main small
    large();      // main large
    descend(3);   // main descends
    action(1000); // pointer
    if (argc > 9 && strlen(argv[0]) > 1)
        unused();
    return (int)strspn(argv[0], "#"); // uncosted
}
