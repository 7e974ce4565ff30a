/* Two ways to add up a table. They run the same instructions, and only one suits the cache. */
#include <valgrind/benchgrind.h>

enum { SIDE = 512 };

static int table[SIDE][SIDE];

static long sum(int row_step, int column_step)
{
    const int *cells = &table[0][0];
    long total = 0;
    BENCHGRIND_ESCAPE(cells);
    BENCHGRIND_ESCAPE(row_step);
    BENCHGRIND_ESCAPE(column_step);
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            total += cells[i * row_step + j * column_step];
    return total;
}

int main(void)
{
    BENCHGRIND_BENCH ("by rows") {
        long total = sum(SIDE, 1);
        BENCHGRIND_ESCAPE(total);
        BENCHGRIND_OPS(SIDE * SIDE);
    }
    BENCHGRIND_BENCH ("by columns") {
        long total = sum(1, SIDE);
        BENCHGRIND_ESCAPE(total);
        BENCHGRIND_OPS(SIDE * SIDE);
    }
    return 0;
}
