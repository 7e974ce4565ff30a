/* Recognises the markers of benchgrind.h in the program's code. */
#ifndef BG_TOOL_CODE_MARKER_H
#define BG_TOOL_CODE_MARKER_H

#include "tool/core.h"

/* The marker's kind plus 256 times its version, or 0 if there is no marker at the address. */
UInt marker_at(Addr address);

/* Whether there is a marker that reads the operand register. */
Bool marker_has_operand(Addr address);

/* Where the program goes on. At -O0, clang follows a BENCH statement with a jump of its own. */
Addr marker_sequel(Addr address, UInt code);

/* Whether the instruction is a jump that leads, through nothing but jumps, to the end of a BENCH
 * pass. Compilers make these of the macro's loop, so they belong to the marker. */
Bool marker_owns_jump(Addr address);

#endif
