/* What differs between processors: registers and the calling convention. */
#ifndef BG_TOOL_ARCH_H
#define BG_TOOL_ARCH_H

#include "tool/core.h"

#define GUEST_OFFSET(name) ((Int)offsetof(VexGuestArchState, guest_##name))
#define STATE_WORD(state, offset) (*(const UWord *)((const UChar *)(state) + (offset)))

#if defined(VGA_amd64)

#define PLATFORM_NAME "amd64-linux"
#define OFFSET_OF_IP GUEST_OFFSET(RIP)
#define OFFSET_OF_SP GUEST_OFFSET(RSP)
#define OFFSET_OF_RESULT GUEST_OFFSET(RAX)
#define OFFSET_OF_SECOND_OPERAND GUEST_OFFSET(RDX)
#define CALL_PUSHES_RETURN_ADDRESS 1
#define CORE_CLONE do_syscall_clone_amd64_linux

/* At a function's first instruction: its first three arguments. Returns the return address. */
static inline Addr read_call(const VexGuestArchState *state, UWord arguments[3])
{
    arguments[0] = state->guest_RDI;
    arguments[1] = state->guest_RSI;
    arguments[2] = state->guest_RDX;
    return *(const Addr *)state->guest_RSP;
}

#else
#error "Benchgrind does not support this processor"
#endif

/* The core's way to start a host thread, which runs `function` and ends. */
extern UWord CORE_CLONE(Word (*function)(void *), void *stack, UWord flags, void *argument,
                        Int *child_tid, Int *parent_tid, void *tls);

static inline UWord guest_register(ThreadId tid, Int offset)
{
    UWord value;
    VG_(get_shadow_regs_area)(tid, (UChar *)&value, 0, offset, sizeof value);
    return value;
}

static inline void set_guest_register(ThreadId tid, Int offset, UWord value)
{
    VG_(set_shadow_regs_area)(tid, 0, offset, sizeof value, (const UChar *)&value);
}

/* Whether the program could read these bytes. */
static inline Bool guest_readable(Addr start, SizeT length)
{
    return VG_(am_is_valid_for_client)(start, length, VKI_PROT_READ);
}

#endif
