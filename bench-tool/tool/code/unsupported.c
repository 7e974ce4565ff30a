/* A program may try an instruction on purpose, so it is an error only if the signal ends the run.
 */
#include "tool/code/unsupported.h"

#include "tool/arch.h"
#include "tool/problems.h"
#include "tool/symbols/centres.h"

static Addr pending;
static ExeContext *pending_stack;

/* ud2, ud1 and ud0, or arm64's udf: the program's own way to stop. */
static Bool is_deliberate(const UChar *code)
{
#if defined(VGA_amd64) || defined(VGA_x86)
    code += code[0] == 0x67;
    return code[0] == 0x0f && (code[1] == 0x0b || code[1] == 0xb9 || code[1] == 0xff);
#else
    return code[2] == 0 && code[3] == 0;
#endif
}

void unsupported_reached(Addr address)
{
    if (!guest_readable(address, 4) || is_deliberate((const UChar *)address))
        return;
    ThreadId tid = VG_(get_running_tid)();
    set_guest_register(tid, OFFSET_OF_IP, address);
    pending = address;
    pending_stack = VG_(record_ExeContext)(tid, 0);
}

static void handled(UNUSED ThreadId tid, Int signal)
{
    if (signal == VKI_SIGILL)
        pending = 0;
}

static void report(void)
{
#if defined(VGA_amd64) || defined(VGA_x86)
    static const HChar cause[] = "it lacks AVX-512 and a few later extensions; compile with "
                                 "-mno-avx512f, or with -march=x86-64-v3 in place of -march=native";
#else
    static const HChar cause[] = "compile for an older processor, such as -march=armv8.1-a";
#endif
    if (pending)
        problem_error(1, pending_stack, "illegal-instruction", NULL,
                      "Valgrind cannot run the instruction at %s: %s", describe_place(pending),
                      cause);
}

const Extension unsupported_instructions = {.before_handler = handled, .before_result = report};
