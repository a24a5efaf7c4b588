// Clang puts the clean-ups of an unbraced statement on its last token. They are not that line's code.
// RUN: %levels %cxx -std=c++17
#include <vector>

static volatile int sink;

struct Guard {
    int value;
    Guard(int value) : value(value) {}
    ~Guard() { sink = value; }
    explicit operator bool() const { return value == 3; }
};

#define NOTE sink = 1
#define BAIL goto out

static int find(const std::vector<int> &all) {
    for (Guard guard : all)  // expect count=4
        if (guard.value == 3)  // expect count=4
            return 1;  // expect count=1
    return 0;  // expect count=0
}

int main() {
    const std::vector<int> all = {0, 1, 2, 3, 4};
    for (Guard guard : all)  // expect count=6
        if (guard.value == 2)  // expect count=5
            sink = sink + guard.value;  // expect count=1
    for (Guard guard : all)
        if (guard.value == 2)
            NOTE;  // expect count=1
    for (Guard guard : all)
        if (guard.value > 2)
            continue;  // expect count=2
    for (int i = 0; i < 5; i++)
        if (Guard guard = i)  // expect count=5
            sink = i;  // expect count=1
    int left = 2;
    while (Guard guard = left > 0 ? 3 : 0)  // expect count=3
        left--;  // expect count=2
    while (Guard guard = left < 4 ? 3 : 0)  // expect count=5
        if (++left == 2)  // expect count=4
            sink = left;  // expect count=1
    find(all);
    for (int i = 0;; i++) {
        switch (i) {
        case 0:
            if (sink == 99)  // expect count=1
                NOTE;  // expect count=0
        case 1:  // expect count=none
            sink = 0;  // expect count=2
        }
        if (i == 2)
            break;
    }
    if (sink == 0)
        BAIL;  // expect count=1
    sink = 5;  // expect count=0
out:  // expect count=none
    return 0;  // expect count=1
}
