/* What the pins need to know of amd64. */
#include "tool/arch.h"
#include "tool/pin/arch/arch.h"

#ifdef VGA_amd64

const Int syscall_number_offset = GUEST_OFFSET(RAX);
const Int syscall_argument_offsets[SYSCALL_ARGUMENTS] = {
    GUEST_OFFSET(RDI), GUEST_OFFSET(RSI), GUEST_OFFSET(RDX),
    GUEST_OFFSET(R10), GUEST_OFFSET(R8),  GUEST_OFFSET(R9),
};

#endif
