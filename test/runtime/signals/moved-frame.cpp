// A handler whose frame has been moved can still be unwound, and the code that it interrupted keeps its registers.
// RUN: %clangxx -O2 %s -o plain && ./plain
// RUN: %cxx -O2 %s -o app && ./app
#include "../Inputs/testing.h"
#include <csignal>
#include <sys/time.h>

static volatile int alarms;
static volatile double spoiled = 3;

static void spoil_registers(int) {
    spoiled = spoiled / 7 + 1;
    alarms = alarms + 1;
}

__attribute__((noinline)) static double sum_of_halves(long count) {
    double sum = 0;
    for (long i = 0; i < count; i++)
        sum += 0.5;
    return sum;
}

static void throw_number(int signal) {
    throw signal;
}

static void handle(int signal, void (*handler)(int)) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    REQUIRE(sigaction(signal, &action, nullptr) == 0);
}

static void try_both() {
    static volatile long count = 1000000;
    for (alarms = 0; alarms < 50;)
        REQUIRE(sum_of_halves(count) == 500000);
    int (*volatile may_throw)(int) = raise;
    try {
        may_throw(SIGUSR1);
        REQUIRE(false);
    } catch (int signal) {
        REQUIRE(signal == SIGUSR1);
    }
}

int main() {
    static char memory[1 << 17];
    handle(SIGALRM, spoil_registers);
    handle(SIGUSR1, throw_number);
    const itimerval often = {{0, 500}, {0, 500}};
    setitimer(ITIMER_REAL, &often, nullptr);
    try_both();
    const stack_t own = {memory + 3, 0, sizeof memory - 8};
    REQUIRE(sigaltstack(&own, nullptr) == 0);
    try_both();
}
