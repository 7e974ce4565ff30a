/* Users' names are any bytes. These keep them text. */
#ifndef BG_TOOL_OUTPUT_TEXT_H
#define BG_TOOL_OUTPUT_TEXT_H

#include "tool/core.h"

/* The length of the valid UTF-8 sequence that the text starts with, or 0. */
UInt utf8_length(const HChar *text);

/* With control characters and invalid bytes as \xHH. Valid until the next call. */
const HChar *for_terminal(const HChar *text);

#endif
