tool_sources += \
	%D%/layout/layout.c \
	%D%/layout/layout.h \
	%D%/layout/pieces.c \
	%D%/layout/pieces.h \
	%D%/pins.c \
	%D%/pins.h
