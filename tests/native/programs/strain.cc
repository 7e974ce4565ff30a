// Markers in great numbers, and in awkward places. One case for each word.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <sys/time.h>
#include <thread>
#include <valgrind/benchgrind.h>
#include <vector>

static void region(const char *name)
{
    BENCHGRIND_START(name);
    BENCHGRIND_OPS(2);
    BENCHGRIND_STOP();
}

static void recurse(int depth)
{
    BENCHGRIND_START("deep");
    if (depth > 1)
        recurse(depth - 1);
    BENCHGRIND_STOP();
}

static void names(int count)
{
    for (int i = 0; i < count; i++)
        region(std::to_string(i).c_str());
}

static void crowd(int count)
{
    std::vector<std::thread> threads(count);
    for (auto &thread : threads)
        thread = std::thread([] {
            for (int i = 0; i < 100; i++)
                region("shared");
        });
    for (auto &thread : threads)
        thread.join();
}

static void signals(int count)
{
    itimerval often = {{0, 200}, {0, 200}}, never = {};
    std::signal(SIGALRM, [](int) { region("handler"); });
    setitimer(ITIMER_REAL, &often, nullptr);
    for (int i = 0; i < count; i++)
        region("interrupted");
    setitimer(ITIMER_REAL, &never, nullptr);
}

static void spawning(int count)
{
    BENCHGRIND_BENCH ("spawning") {
        for (int i = 0; i < count; i++)
            std::thread([] { BENCHGRIND_OPS(3); }).join();
    }
}

static void thrown(int)
{
    try {
        BENCHGRIND_BENCH ("thrown")
            throw std::runtime_error("out");
    } catch (const std::runtime_error &error) {
        std::puts(error.what());
    }
}

int main(int count, char **words)
{
    std::string word = count == 3 ? words[1] : "";
    auto *run = word == "deep"       ? recurse
                : word == "names"    ? names
                : word == "crowd"    ? crowd
                : word == "signals"  ? signals
                : word == "spawning" ? spawning
                                     : thrown;
    run(count == 3 ? std::atoi(words[2]) : 0);
}
