/* The layout pin: tells sim/layout.h what lies where in the program's memory. */
#ifndef BG_TOOL_PIN_LAYOUT_H
#define BG_TOOL_PIN_LAYOUT_H

#include "tool/extension.h"

enum { LAYOUT_PIN_VERSION = 1 };

extern const Extension layout_pin;

/* The unit of code around an address, from whose start its lines are counted. Without the pin, or
 * outside objects with symbols, the start is that of a page. */
void layout_code_unit(Addr address, Addr *start, Addr *end);

/* What the trace should give for a read of this fixed address. */
ULong layout_constant_address(Addr address);

#endif
