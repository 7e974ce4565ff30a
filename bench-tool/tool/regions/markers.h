/* What each marker of benchgrind.h does. */
#ifndef BG_TOOL_REGIONS_MARKERS_H
#define BG_TOOL_REGIONS_MARKERS_H

#include "tool/core.h"

/* `code` is the marker's kind, plus 256 times its version. Returns the operand or the answer. */
UWord marker_run(UWord code, Addr place, UWord operand, UWord second_operand);

#endif
