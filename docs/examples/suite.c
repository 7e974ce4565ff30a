/* A small suite of benchmarks, for the pages on gating and CI. */
#include <stdlib.h>
#include <valgrind/benchgrind.h>

#ifndef COUNT
#define COUNT 1000
#endif

static int items[COUNT];

__attribute__((noinline)) static long sum(void)
{
    long total = 0;
    for (int i = 0; i < COUNT; i++)
        total += items[i];
    return total;
}

__attribute__((noinline)) static void fill(void)
{
    for (int i = 0; i < COUNT; i++)
        items[i] = i * 7919 % 1000;
}

int main(void)
{
    BENCHGRIND_BENCH ("fill") {
        fill();
    }
    BENCHGRIND_BENCH ("sum") {
        long total = sum();
        BENCHGRIND_ESCAPE(total);
    }
    return EXIT_SUCCESS;
}
