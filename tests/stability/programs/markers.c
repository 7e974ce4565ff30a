/* The markers as functions, for other languages. */
#include "cases.h"

void region_start(const char *name);
void region_stop(void);

UNUSED_EDIT(markers)

void region_start(const char *name)
{
    BENCHGRIND_START(name);
}

void region_stop(void)
{
    BENCHGRIND_STOP();
}
