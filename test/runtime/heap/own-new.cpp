// An operator new that passes on a block from malloc adds none. One that has its own memory does.
// RUN: %cxx -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <cstddef>

static constexpr std::size_t Header = 16;
alignas(16) static char arena[1024];
static std::size_t used;

void *operator new(std::size_t size) {
    char *block = static_cast<char *>(malloc(size + Header)); // expect allocs=5 alloc_bytes=100 live_bytes=0
    return block + Header;
}

void operator delete(void *block) noexcept {
    free(static_cast<char *>(block) - Header);
}

void *operator new[](std::size_t size) {
    used += size;
    return arena + used - size;
}

void operator delete[](void *) noexcept {}

int main() {
    for (int i = 0; i < 5; i++)
        operator delete(keep(new int)); // expect allocs=0 total_alloc_bytes=100
    for (int i = 0; i < 5; i++)
        operator delete[](keep(new char[32])); // expect allocs=5 alloc_bytes=160 peak_bytes=32 live_bytes=0
}
