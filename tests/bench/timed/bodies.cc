// Small bodies, for `benchgrind time` or, with -DPEER, for Google Benchmark. Each is a function
// that is not inlined, so that both harnesses time the same instructions.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <valgrind/benchgrind.h>

#define BODY __attribute__((noinline, aligned(64))) static void

static uint64_t carried = 3;
alignas(4096) static unsigned char from[4096], to[4096];

BODY multiply()
{
    uint64_t x = carried;
#pragma GCC unroll 100
    for (int i = 0; i < 100; i++) {
        x *= x;
        BENCHGRIND_ESCAPE(x);
    }
    carried = x;
}

BODY hash()
{
    uint64_t h = carried;
    BENCHGRIND_ESCAPE(from);
    for (int i = 0; i < 64; i++)
        h = (h ^ from[i]) * 1099511628211U;
    carried = h;
}

BODY copy()
{
    size_t size = sizeof to;
    BENCHGRIND_ESCAPE(size);
    memcpy(to, from, size);
    BENCHGRIND_ESCAPE(to);
}

BODY allocate()
{
    void *block = malloc(48), *shown = block;
    BENCHGRIND_ESCAPE(shown);
    free(block);
}

BODY sort()
{
    unsigned items[64];
    for (unsigned i = 0; i < 64; i++)
        items[i] = i * 2654435761U;
    BENCHGRIND_ESCAPE(items);
    std::sort(items, items + 64);
    BENCHGRIND_ESCAPE(items);
}

#define BODIES(X) X(multiply) X(hash) X(copy) X(allocate) X(sort)

#ifdef PEER
#include <benchmark/benchmark.h>

#define REGISTER(body)                                                \
    benchmark::RegisterBenchmark(#body, [](benchmark::State &state) { \
        while (state.KeepRunningBatch(1000))                          \
            for (int i = 0; i < 1000; i++)                            \
                body();                                               \
    });

int main(int count, char **words)
{
    BODIES(REGISTER) // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns them
    benchmark::Initialize(&count, words);
    benchmark::RunSpecifiedBenchmarks();
}
#else
#define TIME(body)           \
    BENCHGRIND_BENCH (#body) \
        body();

int main()
{
    BODIES(TIME)
}
#endif
