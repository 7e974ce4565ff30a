# The tool's sources, for this build and for one inside Valgrind's tree.
tool_sources =
tool_sources += \
	%D%/arch.h \
	%D%/code/counters.c \
	%D%/code/counters.h \
	%D%/code/decode.c \
	%D%/code/decode.h \
	%D%/code/emit.c \
	%D%/code/emit.h \
	%D%/code/fault.c \
	%D%/code/fault.h \
	%D%/code/instrument.c \
	%D%/code/instrument.h \
	%D%/code/ir.h \
	%D%/code/marker.c \
	%D%/code/marker.h \
	%D%/code/recorder.c \
	%D%/code/recorder.h \
	%D%/code/sanity.c \
	%D%/code/shared.h \
	%D%/code/unsupported.c \
	%D%/code/unsupported.h \
	%D%/code/watch.c \
	%D%/code/watch.h \
	%D%/code/worker.c \
	%D%/code/worker.h \
	%D%/core.h \
	%D%/events.c \
	%D%/events.h \
	%D%/extension.c \
	%D%/extension.h \
	%D%/compat/cachegrind_file.c \
	%D%/compat/cachegrind_file.h \
	%D%/compat/compat.h \
	%D%/compat/options.c \
	%D%/compat/requests.c \
	%D%/compat/requests.h \
	%D%/guest_memory.c \
	%D%/guest_memory.h \
	%D%/heap/allocator.c \
	%D%/heap/allocator.h \
	%D%/heap/heap.c \
	%D%/heap/heap.h \
	%D%/launcher.c \
	%D%/launcher.h \
	%D%/main.c \
	%D%/memory.c \
	%D%/memory.h \
	%D%/options.c \
	%D%/options.h \
	%D%/output/breakdown.c \
	%D%/output/breakdown.h \
	%D%/output/file.c \
	%D%/output/file.h \
	%D%/output/json.c \
	%D%/output/json.h \
	%D%/output/result.c \
	%D%/output/result.h \
	%D%/output/sink.c \
	%D%/output/sink.h \
	%D%/output/summary.c \
	%D%/output/summary.h \
	%D%/output/text.c \
	%D%/output/text.h \
	%D%/problems.c \
	%D%/problems.h \
	%D%/process.c \
	%D%/process.h \
	%D%/regions/functions.c \
	%D%/regions/functions.h \
	%D%/regions/markers.c \
	%D%/regions/markers.h \
	%D%/regions/meter.c \
	%D%/regions/meter.h \
	%D%/regions/region.c \
	%D%/regions/region.h \
	%D%/regions/scope.c \
	%D%/regions/scope.h \
	%D%/symbols/centres.c \
	%D%/symbols/centres.h \
	%D%/symbols/debug_info.c \
	%D%/symbols/elf.c \
	%D%/symbols/elf.h \
	%D%/symbols/objects.c \
	%D%/symbols/objects.h

# The core's functions that the tool stands in front of, as __wrap_NAME.
tool_wraps = -Wl,--wrap=vgModuleLocal_read_debuginfo_dwarf3 \
	-Wl,--wrap=vgModuleLocal_new_dwarf3_reader -Wl,--wrap=vgPlain_exit \
	-Wl,--wrap=sanityCheckIRSB

include %D%/arch/Makefile.inc
include %D%/cpu/Makefile.inc
include %D%/pin/Makefile.inc
