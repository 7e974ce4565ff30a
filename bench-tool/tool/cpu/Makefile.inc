# Feeds the processor model.
tool_sources += \
	%D%/cpu.c \
	%D%/cpu.h \
	%D%/describe.c \
	%D%/describe.h \
	%D%/faults.c \
	%D%/faults.h \
	%D%/flow.c \
	%D%/flow.h \
	%D%/guest.h \
	%D%/guest_arm64.c \
	%D%/guest_portable.c \
	%D%/guest_x86.c \
	%D%/kernel.c \
	%D%/kernel.h \
	%D%/operations.c \
	%D%/operations.h
