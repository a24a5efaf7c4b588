// A suite with every way to write and register a benchmark. -DSLOWER plants a regression in Table/Find/50 alone.
#include <lineprof/benchmark.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

static std::vector<int> scrambled(int64_t size) {
    std::vector<int> values(static_cast<size_t>(size));
    for (size_t i = 0; i < values.size(); i++)
        values[i] = static_cast<int>(i * 7919 % 1009);
    return values;
}

// Its set-up costs more than all of its iterations.
static void BM_sum(benchmark::State &state) {
    std::vector<int> values = scrambled(1000000);
    values.resize(static_cast<size_t>(state.range(0)));
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(std::accumulate(values.begin(), values.end(), 0));
}
BENCHMARK(BM_sum)->Range(8, 512);

// Only the first iteration of each run allocates.
static void BM_sort(benchmark::State &state) {
    const std::vector<int> values = scrambled(state.range(0) * state.range(1));
    std::vector<int> copy;
    while (state.KeepRunning()) {
        state.PauseTiming();
        copy = values;
        state.ResumeTiming();
        std::sort(copy.begin(), copy.end());
    }
}
BENCHMARK(BM_sort)->Args({10, 20})->ArgNames({"rows", ""})->Name("Sort");

template <class Value>
static void BM_fill(benchmark::State &state) {
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(std::vector<Value>(100).data());
}
BENCHMARK_TEMPLATE(BM_fill, char);
BENCHMARK_TEMPLATE(BM_fill, long);

static void BM_batch(benchmark::State &state, int size) {
    while (state.KeepRunningBatch(size))
        for (int i = 0; i < size; i++)
            benchmark::DoNotOptimize(i);
}
BENCHMARK_CAPTURE(BM_batch, of_seven, 7)->Iterations(100);

static void BM_threads(benchmark::State &state) {
    const std::vector<int> values = scrambled(state.thread_index() == 1 ? 1000000 : 100);
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(std::accumulate(values.begin(), values.begin() + 100, 0));
    benchmark::DoNotOptimize(scrambled(100000).data());
}
BENCHMARK(BM_threads)->Threads(1)->Threads(3);

static void BM_gives_up(benchmark::State &state) {
    for ([[maybe_unused]] auto _ : state) {
        state.SkipWithError("on purpose");
        break;
    }
}
BENCHMARK(BM_gives_up);

class Table : public benchmark::Fixture {
public:
    Table() {
        Arg(50);
    }
    void SetUp(benchmark::State &state) override {
        for (int key : scrambled(state.range(0)))
            rows[key] = std::to_string(key);
    }
    void TearDown(benchmark::State & /*state*/) override {
        rows.clear();
    }

protected:
    std::map<int, std::string> rows;
};

BENCHMARK_F(Table, Find)(benchmark::State &state) {
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(rows.find(856));
#ifdef SLOWER
        benchmark::DoNotOptimize(rows.count(703));
#endif
    }
}

int main(int argc, char **argv) {
    benchmark::RegisterBenchmark("registered/function", BM_fill<short>);
    benchmark::RegisterBenchmark("registered/lambda", [](benchmark::State &state) { BM_batch(state, 1); });
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
