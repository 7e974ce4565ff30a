/* Makes the cost of getenv() depend on the variable sought alone, and not on the others. */
#ifndef BG_TOOL_PIN_STACK_GETENV_H
#define BG_TOOL_PIN_STACK_GETENV_H

#include "tool/core.h"

/* `variables` is the program's first environment; `scratch` is SCRATCH_BYTES of its memory. */
void getenv_watch(HChar **variables, Addr scratch);

IRSB *getenv_rewrite(IRSB *block, const VexGuestLayout *layout);

#endif
