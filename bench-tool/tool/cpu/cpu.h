/* --sim=cpu: connects the processor model to the tool. */
#ifndef BG_TOOL_CPU_CPU_H
#define BG_TOOL_CPU_CPU_H

#include "tool/extension.h"

extern const Extension processor_model;

#endif
