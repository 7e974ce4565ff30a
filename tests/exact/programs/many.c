/* many pairs|names|depth COUNT: that many entries of two regions, distinct regions, or levels. */
#include "asm.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    char name[32];
    for (long i = 0; i < count; i++) {
        if (argv[1][0] == 'p') {
            REGION(i % 2 ? "odd" : "even", "nop");
        } else if (argv[1][0] == 'n') {
            snprintf(name, sizeof name, "region-%ld", i);
            REGION(name, "nop");
        } else {
            BENCHGRIND_START("deep");
        }
    }
    for (long i = 0; i < count && argv[1][0] == 'd'; i++)
        BENCHGRIND_STOP();
    return 0;
}
