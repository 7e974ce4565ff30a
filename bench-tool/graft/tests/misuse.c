/* A STOP without a START. */
#include "benchgrind.h"

int main(void)
{
    BENCHGRIND_STOP();
    return 0;
}
