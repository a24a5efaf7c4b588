/* Include this in place of <benchmark/benchmark.h>, or pass `-include lineprof/benchmark.h`. The timed loop of each
 * Google Benchmark benchmark is then a phase, with its iterations as the units of work. The code before and after the
 * loop is in no phase. Without the plugin this is <benchmark/benchmark.h> and nothing more. It needs C++11.
 *
 * A phase is named like the benchmark: BM_sort/1024, Fixture/Case/size:8, BM_queue/threads:4.
 *
 * The library has no hook around the timed loop, and before 1.8 it does not tell a benchmark its name. So four of its
 * names are changed while its header is read, and are then defined here to do a little more than the originals. */
#ifndef LINEPROF_BENCHMARK_H
#define LINEPROF_BENCHMARK_H

#ifdef __cplusplus /* -include also reaches a target's C files */

#include "lineprof.h"

#if !defined(LINEPROF_ENABLED)
#include <benchmark/benchmark.h>
#elif defined(BENCHMARK_BENCHMARK_H_)
#error "include <lineprof/benchmark.h> before <benchmark/benchmark.h>, or in its place"
#else

#pragma clang system_header

#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#define StartKeepRunning lineprof_start_loop
#define FinishKeepRunning lineprof_finish_loop
#define RegisterBenchmarkInternal lineprof_register
#define Fixture LineprofPlainFixture
#include <benchmark/benchmark.h>
#undef StartKeepRunning
#undef FinishKeepRunning
#undef RegisterBenchmarkInternal
#undef Fixture

namespace lineprof_benchmark {

using benchmark::State;
/* Its namespace depends on the library's version. */
using Benchmark =
    std::remove_pointer<decltype(benchmark::RegisterBenchmark("", static_cast<void (*)(State &)>(nullptr)))>::type;

/* The library's own State::StartKeepRunning and State::FinishKeepRunning. */
void start_loop(State *state) __asm__("_ZN9benchmark5State16StartKeepRunningEv");
void finish_loop(State *state) __asm__("_ZN9benchmark5State17FinishKeepRunningEv");

/* An explicit instantiation may name private members. This one hands them out through its friends. */
const std::string &name_of(const Benchmark &family);
const std::vector<std::string> &argument_names_of(const Benchmark &family);
template <class ThisFile, std::string Benchmark::*Name, std::vector<std::string> Benchmark::*ArgumentNames>
struct Opener {
    friend const std::string &name_of(const Benchmark &family) {
        return family.*Name;
    }
    friend const std::vector<std::string> &argument_names_of(const Benchmark &family) {
        return family.*ArgumentNames;
    }
};
namespace {
struct ThisFile;
}
template struct Opener<ThisFile, &Benchmark::name_, &Benchmark::arg_names_>;

/* One thread's call of a benchmark. The library makes several while it looks for the number of iterations. */
class Call {
public:
    LINEPROF_SKIP explicit Call(const Benchmark &family) : family_(family) {
        present() = this;
    }
    /* A loop that is left after SkipWithError never finishes. */
    LINEPROF_SKIP ~Call() {
        leave_phase();
        present() = nullptr;
    }
    Call(const Call &) = delete;
    Call &operator=(const Call &) = delete;

    /* The calling thread's, or null. */
    LINEPROF_SKIP static Call *&present() {
        static thread_local Call *call;
        return call;
    }

    /* The first thread to come starts the phase, and the others wait until it has. */
    LINEPROF_SKIP void enter_phase(const std::vector<int64_t> &arguments, int threads) {
        std::lock_guard<std::mutex> guard(phase().lock);
        is_inside_ = true;
        if (phase().is_open)
            return;
        phase().is_open = true;
        lineprof_phase(phase_name(arguments, threads).c_str());
    }

    LINEPROF_SKIP void leave_phase() {
        std::lock_guard<std::mutex> guard(phase().lock);
        if (is_inside_ && phase().is_open) {
            phase().is_open = false;
            lineprof_phase(nullptr);
        }
        is_inside_ = false;
    }

    bool was_skipped = false;

private:
    struct Phase {
        std::mutex lock;
        bool is_open = false;
    };

    LINEPROF_SKIP static Phase &phase() {
        static Phase shared;
        return shared;
    }

    LINEPROF_SKIP std::string phase_name(const std::vector<int64_t> &arguments, int threads) const {
        const std::vector<std::string> &names = argument_names_of(family_);
        std::string name = name_of(family_);
        for (size_t i = 0; i < arguments.size(); i++)
            name += "/" + (i < names.size() && !names[i].empty() ? names[i] + ":" : "") + std::to_string(arguments[i]);
        return threads > 1 ? name + "/threads:" + std::to_string(threads) : name;
    }

    const Benchmark &family_;
    bool is_inside_ = false;
};

/* It is registered in place of the benchmark of a function or a lambda, and so receives all of that one's settings. */
class StandIn : public Benchmark {
public:
    explicit StandIn(Benchmark *original) : Benchmark(name_of(*original).c_str()), original_(original) {}

    LINEPROF_SKIP void Run(State &state) override {
        Call call(*this);
        original_->Run(state);
    }

private:
    std::unique_ptr<Benchmark> original_;
};

} // namespace lineprof_benchmark

namespace benchmark {

/* The library's threads wait for each other in both of its functions. So after the first all have done their set-up,
 * and after the second all have left the loop. A single thread starts its phase before the library starts its clock. */
LINEPROF_SKIP __attribute__((noinline)) inline void State::lineprof_start_loop() {
    lineprof_benchmark::Call *call = lineprof_benchmark::Call::present();
    if (call && threads() == 1)
        call->enter_phase(range_, 1);
    lineprof_benchmark::start_loop(this);
    if (call && threads() > 1)
        call->enter_phase(range_, threads());
    if (call)
        call->was_skipped = total_iterations_ == 0;
}

LINEPROF_SKIP __attribute__((noinline)) inline void State::lineprof_finish_loop() {
    lineprof_benchmark::Call *call = lineprof_benchmark::Call::present();
    if (call && !call->was_skipped && !error_occurred())
        lineprof_work(static_cast<uint64_t>(max_iterations + batch_leftover_));
    lineprof_benchmark::finish_loop(this);
    if (call)
        call->leave_phase();
}

/* A fixture gets no stand-in, since its constructor may make settings. The namespace keeps it apart from the Fixture of
 * files that do not include this header. */
inline namespace with_lineprof {
class Fixture : public LineprofPlainFixture {
public:
    LINEPROF_SKIP void Run(State &state) override {
        lineprof_benchmark::Call call(*this);
        LineprofPlainFixture::Run(state);
    }
};
} // namespace with_lineprof

/* Older versions of the library pass plain pointers and newer ones unique_ptr. Only one set of these is ever called. */
namespace internal {

lineprof_benchmark::Benchmark *RegisterBenchmarkInternal(lineprof_benchmark::Benchmark *family);
lineprof_benchmark::Benchmark *RegisterBenchmarkInternal(std::unique_ptr<lineprof_benchmark::Benchmark> family);

/* RegisterBenchmark calls these. */
inline lineprof_benchmark::Benchmark *lineprof_register(lineprof_benchmark::Benchmark *family) {
    return RegisterBenchmarkInternal(new lineprof_benchmark::StandIn(family));
}

inline lineprof_benchmark::Benchmark *lineprof_register(std::unique_ptr<lineprof_benchmark::Benchmark> family) {
    return RegisterBenchmarkInternal(
        std::unique_ptr<lineprof_benchmark::Benchmark>(new lineprof_benchmark::StandIn(family.release())));
}

/* BENCHMARK and its relatives call these. */
inline lineprof_benchmark::Benchmark *RegisterBenchmarkInternal(FunctionBenchmark *family) {
    return lineprof_register(family);
}

template <class Family, class = typename std::enable_if<std::is_same<Family, FunctionBenchmark>::value>::type>
lineprof_benchmark::Benchmark *RegisterBenchmarkInternal(std::unique_ptr<Family> family) {
    return lineprof_register(std::unique_ptr<lineprof_benchmark::Benchmark>(family.release()));
}

} // namespace internal
} // namespace benchmark

#endif
#endif
#endif
