tool_sources += \
	%D%/cpu.c \
	%D%/cpu.h
