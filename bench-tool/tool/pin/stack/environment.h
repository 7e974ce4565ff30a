/* Takes out of the environment what tells how Valgrind was started. */
#ifndef BG_TOOL_PIN_STACK_ENVIRONMENT_H
#define BG_TOOL_PIN_STACK_ENVIRONMENT_H

#include "tool/core.h"

/* The remaining variables in order of name, ending with NULL. All is for VG_(free). */
HChar **environment_of_user(const HChar *const *variables);

#endif
