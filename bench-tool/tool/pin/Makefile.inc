tool_sources += \
	%D%/arch/amd64.c \
	%D%/arch/arch.h \
	%D%/binding/binding.c \
	%D%/binding/binding.h \
	%D%/binding/dynamic.c \
	%D%/binding/dynamic.h \
	%D%/binding/restart.c \
	%D%/binding/restart.h \
	%D%/caller.c \
	%D%/caller.h \
	%D%/cpu/affinity.c \
	%D%/cpu/affinity.h \
	%D%/cpu/caches.h \
	%D%/cpu/core_set.c \
	%D%/cpu/core_set.h \
	%D%/cpu/cpu.c \
	%D%/cpu/cpu.h \
	%D%/cpu/files.c \
	%D%/cpu/files.h \
	%D%/cpu/folder.c \
	%D%/cpu/folder.h \
	%D%/helper.h \
	%D%/image.c \
	%D%/image.h \
	%D%/layout/layout.c \
	%D%/layout/layout.h \
	%D%/layout/literals.c \
	%D%/layout/literals.h \
	%D%/layout/pieces.c \
	%D%/layout/pieces.h \
	%D%/pins.c \
	%D%/pins.h \
	%D%/random.c \
	%D%/random.h \
	%D%/segments.c \
	%D%/segments.h \
	%D%/stack/environment.c \
	%D%/stack/environment.h \
	%D%/stack/getenv.c \
	%D%/stack/getenv.h \
	%D%/stack/maps.c \
	%D%/stack/maps.h \
	%D%/stack/stack.c \
	%D%/stack/stack.h \
	%D%/stack/strings.c \
	%D%/stack/strings.h \
	%D%/syscall.c \
	%D%/syscall.h \
	%D%/terminal.c \
	%D%/terminal.h \
	%D%/virtual_file.c \
	%D%/virtual_file.h

tool_wraps += -Wl,--wrap=vgPlain_client_syscall

include %D%/threads/Makefile.inc
