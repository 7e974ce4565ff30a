/* Explains an instruction that Valgrind cannot run, and for which the program gets SIGILL. */
#ifndef BG_TOOL_CODE_UNSUPPORTED_H
#define BG_TOOL_CODE_UNSUPPORTED_H

#include "tool/extension.h"

extern const Extension unsupported_instructions;

void unsupported_reached(Addr address);

#endif
