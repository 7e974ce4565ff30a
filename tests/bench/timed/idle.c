/* Prints the cycles that a marker takes when nothing serves it, with a chain of 3-cycle
 * multiplications as the yardstick. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <valgrind/benchgrind.h>

#define FIVE(x) (x, x, x, x, x)

enum { PASSES = 5000000 };

int main(void)
{
    uint64_t x = 3;
    BENCHGRIND_ESCAPE(x);
    clock_t start = clock();
    for (int i = 0; i < PASSES; i++)
        FIVE((x *= x, BENCHGRIND_ESCAPE(x)));
    clock_t middle = clock();
    for (int i = 0; i < PASSES; i++)
        FIVE((BENCHGRIND_START("idle"), BENCHGRIND_STOP()));
    printf("%f\n", 3.0 / 2 * (double)(clock() - middle) / (double)(middle - start));
    return 0;
}
