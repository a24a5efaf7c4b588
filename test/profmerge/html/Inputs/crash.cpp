// Fifteen threads, of which the last to start ends the process in the way that the argument names.
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <unistd.h>

namespace {

enum : unsigned char { SLEEPERS = 12 };

const char *ending;
std::atomic<int> ready;
int *volatile nowhere;
int pipe_ends[2];

bool ends_by(const char *name) {
    return std::strcmp(ending, name) == 0;
}

void *sleeper(void * /*unused*/) {
    pthread_setname_np(pthread_self(), "sleeper");
    ready++;
    sleep(1000); // sleeps
    return nullptr;
}

void *reader(void * /*unused*/) {
    char byte = 0;
    ready++;
    while (ends_by("busy"))
        while (nowhere == nullptr)
            continue;
    return read(pipe_ends[0], &byte, 1) == 1 ? pipe_ends : nullptr;
}

__attribute__((noinline)) void store() {
    if (ends_by("abort"))
        std::abort(); // aborts
    if (ends_by("throw"))
        throw 1;
    *nowhere = 1;
}

__attribute__((noinline)) void handle() {
    store(); // calls store
    ready++;
}

void *culprit(void * /*unused*/) {
    pthread_setname_np(pthread_self(), "culprit");
    while (ready < SLEEPERS + 2)
        usleep(1000);
    usleep(500000); // The others have yet to enter their calls.
    if (ends_by("killed") && fork() == 0)
        _exit(kill(getppid(), SIGKILL));
    if (ends_by("killed"))
        sleep(1000);
    handle(); // calls handle
    return pipe_ends;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 2 || pipe(pipe_ends) != 0)
        return 1;
    ending = arguments[1];
    pthread_t thread;
    for (int i = 0; i < SLEEPERS; i++)
        pthread_create(&thread, nullptr, sleeper, nullptr);
    pthread_create(&thread, nullptr, reader, nullptr);
    pthread_create(&thread, nullptr, culprit, nullptr);
    ready++;
    return pthread_join(thread, nullptr);
}
