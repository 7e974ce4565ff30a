# What is particular to a processor. Each file compiles to nothing on the others.
tool_sources += \
	%D%/amd64.h \
	%D%/arm64.h \
	%D%/calls.h \
	%D%/encoding.h \
	%D%/encoding_arm64.c \
	%D%/encoding_portable.c \
	%D%/encoding_x86.c \
	%D%/exclusive.c \
	%D%/exclusive.h \
	%D%/platform.c \
	%D%/platform.h \
	%D%/portable.h \
	%D%/requests.c \
	%D%/requests.h \
	%D%/unwinding.c \
	%D%/unwinding.h \
	%D%/x86.h
