// Allocations keep their lines through merged calls, tail calls, exceptions and longjmp.
// RUN: %levels %cxx
#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <future>

static void *volatile block;
static void *(*volatile allocate)(size_t) = malloc;
static volatile int one = 1;
static std::jmp_buf escape;

__attribute__((noinline)) static void *either(int n) {
    if (n % 3)
        return malloc(8);  // expect allocs=4 alloc_bytes=32
    return malloc(16);  // expect allocs=2 alloc_bytes=32
}

__attribute__((noinline)) static void *indirect(size_t size) {
    return allocate(size);  // expect allocs=2 alloc_bytes=64
}

__attribute__((noinline)) static void *outer(size_t size) {
    return indirect(size);  // expect total_alloc_bytes=24
}

__attribute__((noinline)) static void deep(int n) {
    if (n > 0)
        deep(n - 1);  // expect total_alloc_bytes=40
    else
        block = indirect(40);
    one = 1;
}

__attribute__((noinline)) static void fail() {
    throw 1;  // expect allocs=2 total_alloc_bytes=264
}

__attribute__((noinline)) static void leave() {
    std::longjmp(escape, 1);  // expect total_alloc_bytes=0
}

int main() {
    for (int i = 0; i < 6 * one; i++)
        block = either(i);  // expect total_alloc_bytes=64
    block = outer(24);  // expect total_alloc_bytes=24
    deep(1500 * one);  // expect total_alloc_bytes=40
    try {
        fail();  // expect total_alloc_bytes=132
    } catch (int) {
        block = malloc(100);  // expect total_alloc_bytes=100
    }
    if (!setjmp(escape))
        leave();  // expect total_alloc_bytes=0
    block = malloc(200);  // expect total_alloc_bytes=200
    std::packaged_task<void()> task([] {
        fail();  // expect total_alloc_bytes=132
    });
    task();
}
