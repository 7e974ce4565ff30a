/* Chains of dependent multiplications, marked in each way that a user might. */
#include <stdint.h>
#include <valgrind/benchgrind.h>

#define MULTIPLY(x) ((x) *= (x), BENCHGRIND_ESCAPE(x))
#define TEN(x) (x, x, x, x, x, x, x, x, x, x)

int main(int count, char **words)
{
    uint64_t x = (uint64_t)count;
    (void)words;
    BENCHGRIND_BENCH ("1 in a BENCH")
        MULTIPLY(x);
    BENCHGRIND_BENCH ("1 in a BENCH, with OPS") {
        MULTIPLY(x);
        BENCHGRIND_OPS(1);
    }
    BENCHGRIND_BENCH ("100 in a BENCH") {
        TEN(TEN(MULTIPLY(x)));
        BENCHGRIND_OPS(100);
    }
    for (int i = 0; i < 1000; i++) {
        BENCHGRIND_START("100 in a region, 1000 times");
        TEN(TEN(MULTIPLY(x)));
        BENCHGRIND_OPS(100);
        BENCHGRIND_STOP();
    }
    BENCHGRIND_START("1000000 in a region");
    for (int i = 0; i < 100000; i++)
        TEN(MULTIPLY(x));
    BENCHGRIND_OPS(1000000);
    BENCHGRIND_STOP();
    return 0;
}
