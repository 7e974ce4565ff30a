/* Keeps values in registers, the red zone and errno across markers, and prints what they come to.
 * The output must be the same with and without the timer. */
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <valgrind/benchgrind.h>

typedef double Vector __attribute__((vector_size(32)));

#define EIGHT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DECLARE(n)                      \
    unsigned long word##n = seed + (n); \
    Vector vector##n = {(double)seed, (n), 2, 3};
#define STIR(n)                     \
    word##n = word##n * 33 + round; \
    vector##n = vector##n * 1.5 + (n);
#define GATHER(n) \
    sum += (double)(word##n % 1000) + vector##n[0] + vector##n[1] + vector##n[2] + vector##n[3];

/* It calls nothing, so the compiler keeps `below` under the stack pointer. */
__attribute__((noinline)) static double stir(unsigned long seed)
{
    volatile unsigned long below[8];
    double sum = 0;
    EIGHT(DECLARE)
    for (int i = 0; i < 8; i++)
        below[i] = seed * i;
    for (unsigned long round = 0; round < seed + 4; round++) {
        BENCHGRIND_START("a name that is long enough for vector code to compare it");
        EIGHT(STIR)
        BENCHGRIND_OPS(round);
        BENCHGRIND_PAUSE();
        EIGHT(STIR)
        BENCHGRIND_RESUME();
        BENCHGRIND_STOP();
    }
    EIGHT(GATHER)
    for (int i = 0; i < 8; i++)
        sum += (double)below[i];
    return sum;
}

int main(int count, char **words)
{
    (void)words;
    fesetround(FE_UPWARD);
    errno = EDOM;
    double sum = stir((unsigned long)count);
    printf("%a %d %d\n", sum, errno == EDOM, fegetround() == FE_UPWARD);
    return 0;
}
