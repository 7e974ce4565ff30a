/* A floating-point kernel: heat spreading over a plate, and a product of matrices. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256 };

static double plate[2][SIDE][SIDE], product[SIDE][SIDE];

static void spread(double to[SIDE][SIDE], double from[SIDE][SIDE])
{
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++)
            to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
}

static void multiply(void)
{
    for (int y = 0; y < SIDE; y++)
        for (int k = 0; k < SIDE; k++)
            for (int x = 0; x < SIDE; x++)
                product[y][x] += plate[0][y][k] * plate[1][k][x];
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            plate[0][y][x] = plate[1][y][x] = 1 + (x * y) % 7;
    for (long round = 0; round < rounds; round++) {
        for (int step = 0; step < 100; step++)
            spread(plate[step % 2], plate[1 - step % 2]);
        multiply();
    }
    printf("%g\n", product[SIDE / 2][SIDE / 2]);
    return 0;
}
