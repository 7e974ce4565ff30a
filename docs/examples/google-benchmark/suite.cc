// An ordinary Google Benchmark suite, which knows nothing of Benchgrind.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

static void copy_string(benchmark::State &state)
{
    std::string text(100, 'x');
    for (auto _ : state) { // NOLINT(clang-analyzer-deadcode.DeadStores)
        std::string copy = text;
        benchmark::DoNotOptimize(copy);
    }
}
BENCHMARK(copy_string);

static void sort_numbers(benchmark::State &state)
{
    std::vector<unsigned> items(state.range(0));
    for (auto _ : state) { // NOLINT(clang-analyzer-deadcode.DeadStores)
        state.PauseTiming();
        for (unsigned i = 0; i < items.size(); i++)
            items[i] = i * 2654435761U;
        state.ResumeTiming();
        std::sort(items.begin(), items.end());
    }
}
BENCHMARK(sort_numbers)->Arg(16)->Arg(256);

BENCHMARK_MAIN();
