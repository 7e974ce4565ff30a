/* Makes arm64's load-exclusive and store-exclusive pairs fail only when another thread or a signal
 * came between them. */
#ifndef BG_TOOL_ARCH_EXCLUSIVE_H
#define BG_TOOL_ARCH_EXCLUSIVE_H

#include "tool/extension.h"

extern const Extension exclusive_pairs;

#endif
