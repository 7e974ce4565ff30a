// Makes a region of the timed loop of each benchmark in a Google Benchmark 1.7 suite. Link it in
// with the flags in wrap.flags; the suite does not change, and outside the tool it runs as before.
//
// Copyright (c) 2026 The Benchgrind authors. SPDX-License-Identifier: MIT
#include <benchmark/benchmark.h>
#include <valgrind/benchgrind.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

// A count chosen by the clock would change with the code's speed, and the totals with it.
#ifndef ITERATIONS
#define ITERATIONS 100
#endif

using benchmark::State;
using benchmark::internal::Benchmark;

namespace benchmark
{
extern bool FLAGS_benchmark_enable_random_interleaving;
}

// The linker sends the suite's calls of `symbol` to wrap_NAME; real_NAME is the library's.
#define WRAP(Result, name, parameters, symbol)               \
    Result real_##name parameters __asm__("__real_" symbol); \
    Result wrap_##name parameters __asm__("__wrap_" symbol); \
    Result wrap_##name parameters

namespace
{

// The region of the benchmark that is running, or null if it is not being measured.
const char *current_region;

// The library names a benchmark only after it has run. So the suite runs twice: the first round
// warms up and lists the names, and the second is measured.
class Rounds : public benchmark::BenchmarkReporter
{
  public:
    size_t run()
    {
        benchmark::FLAGS_benchmark_enable_random_interleaving = false;
        benchmark::RunSpecifiedBenchmarks(this);
        if (regions.empty())
            fail("no benchmark ran", "check --benchmark_filter");
        measuring = true;
        last = Instance(-1, -1);
        aim();
        return benchmark::RunSpecifiedBenchmarks(this);
    }

    bool ReportContext(const Context &) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        if (runs.empty())
            return;
        const Run &first = runs.front();
        Instance instance(first.family_index, first.per_family_instance_index);
        if (instance == last) // its aggregates
            return;
        last = instance;
        if (measuring)
            finish(first);
        else
            list(first);
    }

  private:
    typedef std::pair<int64_t, int64_t> Instance;

    Instance last{-1, -1};
    std::vector<std::string> regions; // empty for a benchmark that skips itself
    size_t finished = 0;
    bool measuring = false;

    static void fail(const std::string &what, const char *cure)
    {
        std::fprintf(stderr, "%s; %s\n", what.c_str(), cure);
        std::exit(1);
    }

    static std::string region_of(const Run &run)
    {
        benchmark::BenchmarkName name = run.run_name;
        if (name.iterations == "iterations:" + std::to_string(ITERATIONS))
            name.iterations.clear();
        return run.error_occurred ? "" : name.str();
    }

    void list(const Run &run)
    {
        regions.push_back(region_of(run));
        if (run.error_occurred)
            std::fprintf(stderr, "%s is not measured: %s\n", run.run_name.function_name.c_str(),
                         run.error_message.c_str());
    }

    void finish(const Run &run)
    {
        if (region_of(run) != regions.at(finished++))
            fail(run.run_name.function_name + " failed in only one of two rounds",
                 "make it repeatable");
        aim();
    }

    void aim()
    {
        bool measured = finished < regions.size() && !regions[finished].empty();
        current_region = measured ? regions[finished].c_str() : nullptr;
    }
};

} // namespace

WRAP(size_t, run, (), "_ZN9benchmark22RunSpecifiedBenchmarksEv")
{
    return BENCHGRIND_RUNNING() ? Rounds().run() : real_run();
}

// The suite's own Iterations() comes later, and so wins.
WRAP(Benchmark *, add, (Benchmark * family),
     "_ZN9benchmark8internal25RegisterBenchmarkInternalEPNS0_9BenchmarkE")
{
    return real_add(BENCHGRIND_RUNNING() ? family->Iterations(ITERATIONS) : family);
}

WRAP(Benchmark *, min_time, (Benchmark * family, double seconds),
     "_ZN9benchmark8internal9Benchmark7MinTimeEd")
{
    return BENCHGRIND_RUNNING() ? family : real_min_time(family, seconds);
}

WRAP(Benchmark *, warm_up_time, (Benchmark * family, double seconds),
     "_ZN9benchmark8internal9Benchmark13MinWarmUpTimeEd")
{
    return BENCHGRIND_RUNNING() ? family : real_warm_up_time(family, seconds);
}

WRAP(void, start, (State * state), "_ZN9benchmark5State16StartKeepRunningEv")
{
    real_start(state);
    if (current_region)
        BENCHGRIND_START(current_region);
}

WRAP(void, finish, (State * state), "_ZN9benchmark5State17FinishKeepRunningEv")
{
    BENCHGRIND_PAUSE();
    real_finish(state);
    if (!current_region) {
        BENCHGRIND_RESUME();
        return;
    }
    BENCHGRIND_OPS(state->iterations());
    BENCHGRIND_RESUME();
    BENCHGRIND_STOP();
}

WRAP(void, pause, (State * state), "_ZN9benchmark5State11PauseTimingEv")
{
    if (current_region)
        BENCHGRIND_PAUSE();
    real_pause(state);
}

WRAP(void, resume, (State * state), "_ZN9benchmark5State12ResumeTimingEv")
{
    real_resume(state);
    if (current_region)
        BENCHGRIND_RESUME();
}
