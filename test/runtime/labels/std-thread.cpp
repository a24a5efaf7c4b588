// The C++ library starts every std::thread in one function, so each is called after the first of the project's.
// RUN: %cxx -O2 %s -o app && ./app && %labels thread %s | %check %s
// RUN: rm -r lineprof.out && %cxx -O0 %s -o app && ./app && %labels thread %s | %check %s
// RUN: rm -r lineprof.out && %cxx -O2 -static-libstdc++ %s -o app && ./app && %labels thread %s | %check %s
// RUN: rm -r lineprof.out && %cxx -O2 -s %s -o app && ./app && %labels thread %s | %check %s
// mode=counts records no calls, so it cannot tell which function came first.
// RUN: rm -r lineprof.out && %cxx -O2 -fplugin-arg-lineprof-mode=counts %s -o app && ./app
// RUN: %labels thread %s | %check --check-prefix=COUNTS %s
// COUNTS: thread std::thread: threads=9
#include <future>
#include <thread>

static thread_local volatile int sink;

static void step(int times) {
    for (int i = 0; i < times; i++)
        sink = i; // row step
}

static void produce(int times) {
    step(times);
}

static void consume_all(int times) {
    for (int i = 0; i < times; i++)
        step(1);
}

static void consume(int times) {
    static void (*volatile method)(int) = consume_all;
    method(times);
}

namespace db {
struct Compactor {
    int times = 100;
    void run() const {
        step(times);
    }
};
} // namespace db

static int answer() {
    step(7);
    return 0;
}

// CHECK:      thread answer: threads=1
// CHECK-NEXT:   step count=7
// CHECK-NEXT: thread consume: threads=3
// CHECK-NEXT:   step count=30
// CHECK-NEXT: thread db::Compactor::run: threads=1
// CHECK-NEXT:   step count=100
// CHECK-NEXT: thread lambda at std-thread.cpp:[[@LINE+15]]: threads=1
// CHECK-NEXT:   step count=1000
// CHECK-NEXT: thread main: threads=1
// CHECK-NEXT: thread produce: threads=3
// CHECK-NEXT:   step count=3
// CHECK-NEXT: end
int main() {
    for (int i = 0; i < 3; i++) {
        std::thread producer(produce, 1);
        std::thread consumer(consume, 10);
        producer.join();
        consumer.join();
    }
    db::Compactor compactor;
    std::thread(&db::Compactor::run, &compactor).join();
    std::thread([] { step(1000); }).join();
    return std::async(std::launch::async, answer).get();
}
