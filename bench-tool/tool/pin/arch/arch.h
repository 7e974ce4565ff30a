/* What the pins need to know of a processor. Each has one file here that defines it all. */
#ifndef BG_TOOL_PIN_ARCH_ARCH_H
#define BG_TOOL_PIN_ARCH_ARCH_H

#include "tool/pin/syscall.h"

extern const Int syscall_number_offset;
extern const Int syscall_argument_offsets[SYSCALL_ARGUMENTS];

#endif
