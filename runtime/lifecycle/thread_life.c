/* Follows each thread from its start to its end. */
#include "lifecycle/thread_life.h"

#include "base/hooks.h"
#include "core/fork_check.h"
#include "heap/heap.h"
#include "signals/masks.h"
#include "signals/signals.h"
#include "time/sampler.h"

#include <pthread.h>

static void finish_thread(void *thread) {
    fork_catch_up();
    sampler_finish_thread();
    thread_retire(thread);
    heap_finish_thread(thread);
}

void thread_life_start(void) {
    threads_start(signals_start_thread, finish_thread);
}

static void *start_thread(void *data) {
    Thread *reserved = data;
    void *(*routine)(void *) = reserved->routine;
    void *argument = reserved->argument;
    masks_inherit(reserved->mask_meaning);
    thread_attach(reserved);
    thread_meet();
    return routine(argument);
}

static int (*real_pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static int hooked_pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *),
                                 void *argument) {
    Thread *reserved = thread_reserve();
    if (!reserved)
        return real_pthread_create(handle, attributes, routine, argument);
    reserved->routine = routine;
    reserved->argument = argument;
    reserved->mask_meaning = masks_meaning();
    int error = real_pthread_create(handle, attributes, start_thread, reserved);
    if (error)
        thread_retire(reserved);
    return error;
}

void thread_life_queue_hooks(void) {
    HOOK_LIBC(pthread_create);
}
