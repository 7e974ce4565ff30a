/* Regions whose instructions can be counted by eye, on any processor. */
#include "benchgrind.h"

int main(void)
{
    BENCHGRIND_START("empty");
    BENCHGRIND_STOP();

    BENCHGRIND_START("three");
    __asm__ volatile("nop\n\tnop\n\tnop");
    BENCHGRIND_STOP();

    for (int i = 0; i < 4; i++) {
        BENCHGRIND_START("repeated");
        __asm__ volatile("nop\n\tnop");
        BENCHGRIND_STOP();
    }
    return 0;
}
