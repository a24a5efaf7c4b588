// Something of every kind: recursion, an indirect call, two functions of one name, and a name with commas.
#include "shapes.h"

#include <cstring>
#include <ctime>
#include <unistd.h>

void *volatile kept;
static volatile size_t size = 1000;
static char from[1000], to[1000];

static void helper() {
    kept = std::malloc(30);
}

static void fill(int count, char byte) {
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++)
            from[k] = byte;
        std::memcpy(to, from, size);
        kept = std::malloc(size);
        std::free(kept);
    }
    kept = to;
}

static void descend(int depth) {
    helper();
    if (depth > 0)
        descend(depth - 1);
}

void never_called() {
    kept = nullptr;
}

static void spin() {
    timespec used{};
    while (clock_gettime(-4, &used) == 0 && used.tv_sec == 0 && used.tv_nsec < 60000000) // the thread's tick clock
        for (int i = 0; i < 100000; i++)
            size = 1000;
}

int main() {
    void (*volatile indirect)(int, char) = fill;
    for (int i = 0; i < 3; i++)
        indirect(50, 'x');
    descend(9);
    elsewhere();
    spin();
    usleep(100000);
    return Box<int>{2} < Box<int>{1};
}
