// Over a million contexts are more than an entry of the block map can name. Their blocks are still resized and freed
// rightly, by another thread too, and a forked child starts afresh.
// RUN: %cc -O0 %s -o app && ./app && %expect %s
#include "../Inputs/doubling.h"
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static void level0(void) {
    free(keep(malloc(3))); // expect allocs=65536 alloc_bytes=196608 peak_bytes=3 live_bytes=0
}

// Each step of this chain adds a context to every path, for less than an allocation would cost.
#define ONCE(name, below)    \
    static void name(void) { \
        below();             \
    }
#define FOUR_DEEP(name, below) ONCE(name##a, below) ONCE(name##b, name##a) ONCE(name##c, name##b) ONCE(name, name##c)
FOUR_DEEP(chain4, level0)
FOUR_DEEP(chain8, chain4)
FOUR_DEEP(chain12, chain8)
FOUR_DEEP(chain16, chain12)
TIMES_256(level8, chain16)
TIMES_256(level16, level8)

static void *release(void *block) {
    free(block);
    return NULL;
}

static void late(void) {
    static char pool[10];
    for (int i = 0; i < 3; i++) {
        void *block = keep(malloc(10));     // expect allocs=6 alloc_bytes=60 peak_bytes=10 live_bytes=0
        block = keep(realloc(block, 9000)); // expect allocs=6 alloc_bytes=54000 peak_bytes=9000 live_bytes=0
        run_in_thread(release, block);
        keep(malloc(7));               // expect allocs=6 live_bytes=42
        lineprof_pool_alloc(pool, 10); // expect allocs=6 peak_bytes=10 live_bytes=0
        lineprof_pool_free(pool);
    }
}

int main(void) {
    level16(); // expect total_alloc_bytes=196608
    pid_t child = fork();
    late();
    if (child == 0)
        _exit(0);
    await_success(child);
}
