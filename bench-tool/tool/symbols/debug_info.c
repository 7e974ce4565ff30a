/* Decides which objects' DWARF Valgrind reads. The linker sends the core's calls here (--wrap).
 *
 * Reading the lines of the C library takes longer than many benchmarks run, and only --detail=lines
 * has a use for them. Valgrind before 3.20 ends the run on DWARF 5 as clang and rustc write it. */
#include "tool/options.h"
#include "tool/problems.h"
#include "tool/symbols/elf.h"

#include "valgrind.h"

/* The core's DiSlice: a part of a file. */
typedef struct {
    void *image;
    ULong offset, size;
} Slice;

#define LINE_SLICES(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g)
#if __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ < 20
#define INLINE_SLICES(X) LINE_SLICES(X), X(h), X(i), X(j), X(k), X(l), X(m), X(n)
#else /* with .debug_addr and .debug_str_offsets */
#define INLINE_SLICES(X) LINE_SLICES(X), X(h), X(i), X(j), X(k), X(l), X(m), X(n), X(o), X(p)
#endif
#define PARAMETER(name) Slice name
#define ARGUMENT(name) name

typedef void LineReader(DebugInfo *info, LINE_SLICES(PARAMETER));
typedef void InlineReader(DebugInfo *info, INLINE_SLICES(PARAMETER));
LineReader __real_vgModuleLocal_read_debuginfo_dwarf3, __wrap_vgModuleLocal_read_debuginfo_dwarf3;
InlineReader __real_vgModuleLocal_new_dwarf3_reader, __wrap_vgModuleLocal_new_dwarf3_reader;
__attribute__((noreturn)) void __real_vgPlain_exit(Int status), __wrap_vgPlain_exit(Int status);

static const HChar cure[] = "compile with -gdwarf-4 (and without -gsplit-dwarf)";

/* The object being read, while it is. */
static const HChar *reading;

static Bool worth_reading(const DebugInfo *info)
{
    const HChar *path = VG_(DebugInfo_get_filename)(info);
    const NSegment *code = VG_(am_find_nsegment)(VG_(DebugInfo_get_text_avma)(info));
    ElfFile file;
    if ((code && code->kind == SkFileV) || !elf_open(&file, path))
        return False;
    Bool own = elf_section(&file, ".symtab") != NULL;
    Bool unreadable = __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ < 20 &&
                      elf_section(&file, ".debug_str_offsets") != NULL;
    elf_close(&file);
    if (unreadable)
        problem_warning("debug-info", NULL,
                        "this Valgrind cannot read the DWARF 5 in %s, so the counts are right but "
                        "have no files or lines; %s",
                        VG_(basename)(path), cure);
    return !unreadable && (own || options.detail >= DETAIL_LINES);
}

void __wrap_vgModuleLocal_read_debuginfo_dwarf3(DebugInfo *info, LINE_SLICES(PARAMETER))
{
    if (!worth_reading(info))
        return;
    reading = VG_(DebugInfo_get_filename)(info);
    __real_vgModuleLocal_read_debuginfo_dwarf3(info, LINE_SLICES(ARGUMENT));
    reading = NULL;
}

void __wrap_vgModuleLocal_new_dwarf3_reader(DebugInfo *info, INLINE_SLICES(PARAMETER))
{
    if (!worth_reading(info))
        return;
    reading = VG_(DebugInfo_get_filename)(info);
    __real_vgModuleLocal_new_dwarf3_reader(info, INLINE_SLICES(ARGUMENT));
    reading = NULL;
}

void __wrap_vgPlain_exit(Int status)
{
    if (reading)
        VG_(fmsg)("this Valgrind cannot read the debug information of %s; %s\n", reading, cure);
    __real_vgPlain_exit(status);
}
