tool_sources += \
	%D%/threads.c \
	%D%/threads.h
