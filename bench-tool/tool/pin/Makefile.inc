tool_sources += \
	%D%/arch/amd64.c \
	%D%/arch/arch.h \
	%D%/helper.h \
	%D%/layout/layout.c \
	%D%/layout/layout.h \
	%D%/layout/pieces.c \
	%D%/layout/pieces.h \
	%D%/pins.c \
	%D%/pins.h \
	%D%/syscall.c \
	%D%/syscall.h

tool_wraps += -Wl,--wrap=vgPlain_client_syscall

include %D%/threads/Makefile.inc
