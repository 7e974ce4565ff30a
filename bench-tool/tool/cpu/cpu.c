/* --sim=cpu. */
#include "tool/cpu/cpu.h"

#include "tool/problems.h"

static void start(void)
{
    problem_fatal("this build has no processor model; use --sim=cache");
}

const Extension processor_model = {.start = start};
