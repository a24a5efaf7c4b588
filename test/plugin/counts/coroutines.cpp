// A coroutine's name has its calls, not its resumptions, and it may go on in another thread.
// RUN: %levels %cxx -std=c++20
// RUN: env LEVELS=-O2 %levels %cxx -std=c++20 -flto=thin -fuse-ld=lld
#include <coroutine>
#include <thread>

static volatile int sink;

struct Task {
    struct promise_type {
        std::coroutine_handle<> waiting = std::noop_coroutine();
        struct Final : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
                return self.promise().waiting;  // expect count=100002
            }
        };
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        Final final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int) { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
    ~Task() { handle.destroy(); }
    bool await_ready() const { return false; }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiting) const {
        handle.promise().waiting = waiting;
        return handle;
    }
    void await_resume() const {}
};

static Task count_to(int limit) {  // expect count=2
    for (int i = 0; i < limit; i++) {  // expect count=8
        sink = i;  // expect count=7
        co_yield i;  // expect count=7
        sink = -i;  // expect count=6
    }
    co_return;  // expect count=1
}

static Task leaf() {  // expect count=100000
    co_return;  // expect count=100000
}

static Task chain() {  // expect count=1
    for (int i = 0; i < 100000; i++)
        co_await leaf();  // expect count=100000
    sink = 0;  // expect count=1
}

int main() {
    Task whole = count_to(5), abandoned = count_to(9);
    while (!whole.handle.done())
        std::thread([&] { whole.handle.resume(); }).join();
    abandoned.handle.resume();
    abandoned.handle.resume();
    chain().handle.resume();
}
