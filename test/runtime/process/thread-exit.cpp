// A thread's record is reused, but not while its last destructors still count and allocate.
// RUN: %cxx -O2 %s -o app && ./app && %expect %s
// RUN: test $(stat -c %%s lineprof.out/*.lpraw) -lt 2000000
#include "../Inputs/testing.h"
#include <climits>
#include <cstdint>

static pthread_key_t key;

struct Local {
    void *block = keep(malloc(24)); // expect allocs=400 live_bytes=0
    ~Local() {
        free(block); // expect count=400
    }
};

static void destroy(void *value) {
    for (int i = 0; i < 1000; i++)
        keep(value);        // expect count=1600000
    free(keep(malloc(16))); // expect allocs=1600 live_bytes=0 peak_bytes<=64
    auto round = reinterpret_cast<std::uintptr_t>(value);
    if (round < PTHREAD_DESTRUCTOR_ITERATIONS)
        pthread_setspecific(key, reinterpret_cast<void *>(round + 1));
}

static void *work(void *unused) {
    thread_local Local local;
    pthread_setspecific(key, reinterpret_cast<void *>(1));
    return unused;
}

int main() {
    pthread_key_create(&key, destroy);
    pthread_t threads[4];
    for (int i = 0; i < 404; i++) {
        if (i >= 4)
            pthread_join(threads[i % 4], nullptr);
        if (i < 400)
            pthread_create(&threads[i % 4], nullptr, work, nullptr);
    }
}
