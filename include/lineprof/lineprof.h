/* What a program can tell lineprof, from C or C++. There is nothing to link. Without the plugin, and
 * with any compiler, each of these compiles to nothing and its arguments are not evaluated.
 *
 *     lineprof_pause();                  Stops recording counts, time and allocations, in every thread.
 *     lineprof_resume();                 Starts again. Pauses do not nest.
 *     lineprof_phase("name");            Starts a phase in every thread, and ends the one before. NULL only ends it.
 *     lineprof_work(units);              Adds units of work, such as iterations or requests, to the current phase.
 *     lineprof_pool_alloc(block, size);  Charges a block of a pool or arena to the calling line.
 *     lineprof_pool_free(block);         Says that such a block has been given back.
 *     LINEPROF_SKIP void f(void) {...}   Leaves a function out: it is treated as library code.
 */
#ifndef LINEPROF_LINEPROF_H
#define LINEPROF_LINEPROF_H

#include <stddef.h>
#include <stdint.h>

#if defined(__has_attribute)
#if __has_attribute(lineprof_skip)
#define LINEPROF_ENABLED 1 /* this file is being compiled with the plugin */
#endif
#endif

#ifdef LINEPROF_ENABLED

#ifdef __cplusplus
extern "C" {
#endif

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wreserved-identifier"
__attribute__((visibility("hidden"), nothrow)) void __lineprof_pause(void);
__attribute__((visibility("hidden"), nothrow)) void __lineprof_resume(void);
__attribute__((visibility("hidden"), nothrow)) void __lineprof_phase(const char *name);
__attribute__((visibility("hidden"), nothrow)) void __lineprof_work(uint64_t units);
__attribute__((visibility("hidden"), nothrow)) void __lineprof_pool_alloc(const void *block, size_t size);
__attribute__((visibility("hidden"), nothrow)) void __lineprof_pool_free(const void *block);
#pragma clang diagnostic pop

#ifdef __cplusplus
}
#endif

#define lineprof_pause() __lineprof_pause()
#define lineprof_resume() __lineprof_resume()
#define lineprof_phase(name) __lineprof_phase(name)
#define lineprof_work(units) __lineprof_work(units)
#define lineprof_pool_alloc(block, size) __lineprof_pool_alloc(block, size)
#define lineprof_pool_free(block) __lineprof_pool_free(block)
#define LINEPROF_SKIP __attribute__((lineprof_skip))

#else

/* The arguments are never evaluated, but the compiler counts them as used and so gives no warning. */
#define lineprof_pause() ((void)0)
#define lineprof_resume() ((void)0)
#define lineprof_phase(name) (1 ? (void)0 : (void)(name))
#define lineprof_work(units) (1 ? (void)0 : (void)(units))
#define lineprof_pool_alloc(block, size) (1 ? (void)0 : ((void)(block), (void)(size)))
#define lineprof_pool_free(block) (1 ? (void)0 : (void)(block))
#define LINEPROF_SKIP

#endif

#endif
