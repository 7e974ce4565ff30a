/* A marker is a jump over a signature. The jump ends Valgrind's block, so a marker is never split
 * and finds every register up to date. */
#include "tool/code/marker.h"

#include "include/benchgrind.h"
#include "tool/arch.h"

#define CODE_OF(kind) (256 * BENCHGRIND_MARKER_VERSION + BENCHGRIND_MARKER_##kind)

enum { MARKER_BYTES = 10, LONGEST_CHAIN = 8 };

UInt marker_at(Addr address)
{
    static const UChar signature[] = {0xeb, 8, 0x0f, 0x1f, 0x84, 0, 0x42, 0x47};
    const UChar *code = (const UChar *)address;
    if (!guest_readable(address, MARKER_BYTES) ||
        VG_(memcmp)(code, signature, sizeof signature) != 0)
        return 0;
    return code[8] + 256u * code[9];
}

Bool marker_has_operand(Addr address)
{
    UInt code = marker_at(address);
    return code == CODE_OF(START) || code == CODE_OF(OPS) || code == CODE_OF(RUNNING) ||
           code == CODE_OF(BENCH_BEGIN) || code == CODE_OF(ALLOCATED) || code == CODE_OF(FREED);
}

/* 0 unless the instruction is a direct jump. */
static Addr jump_target(Addr address)
{
    const UChar *code = (const UChar *)address;
    if (!guest_readable(address, 5))
        return 0;
    if (code[0] == 0xeb)
        return address + 2 + (Addr)(Char)code[1];
    Int distance;
    VG_(memcpy)(&distance, code + 1, sizeof distance);
    return code[0] == 0xe9 ? address + 5 + (Addr)distance : 0;
}

Addr marker_sequel(Addr address, UInt code)
{
    Addr next = address + MARKER_BYTES;
    Addr target = code == CODE_OF(BENCH_END) && !marker_at(next) ? jump_target(next) : 0;
    return target ? target : next;
}

Bool marker_owns_jump(Addr address)
{
    for (Int jumps = 0; jumps < LONGEST_CHAIN && (address = jump_target(address)) != 0; jumps++) {
        UInt code = marker_at(address);
        if (code != 0)
            return code == CODE_OF(BENCH_LEAVE);
    }
    return False;
}
