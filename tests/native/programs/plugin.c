/* A library with markers in its constructor and in a function. */
#include "touch.h"

#include <valgrind/benchgrind.h>

__attribute__((constructor)) static void construct(void)
{
    BENCHGRIND_START("constructor");
    touch(1);
    BENCHGRIND_STOP();
}

void plugin_work(void)
{
    BENCHGRIND_START("plugin");
    touch(1);
    BENCHGRIND_OPS(2);
    BENCHGRIND_STOP();
}
