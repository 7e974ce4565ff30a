/* Instruments a block of the program's code. */
#ifndef BG_TOOL_CODE_INSTRUMENT_H
#define BG_TOOL_CODE_INSTRUMENT_H

#include "tool/core.h"

IRSB *instrument_block(const IRSB *in);

#endif
