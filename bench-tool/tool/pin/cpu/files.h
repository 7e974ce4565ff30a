/* The virtual machine as /proc and /sys show it. */
#ifndef BG_TOOL_PIN_CPU_FILES_H
#define BG_TOOL_PIN_CPU_FILES_H

#include "tool/core.h"

void cpu_files_start(UInt count);

#endif
