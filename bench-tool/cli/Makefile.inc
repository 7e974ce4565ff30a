# The benchgrind command.
command_files = x

bin_PROGRAMS += bin/benchgrind
bin_benchgrind_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE $(JANSSON_CFLAGS) \
    -DBINDIR='"$(bindir)"' -DTOOLDIR='"$(tooldir)"'
bin_benchgrind_LDADD = $(JANSSON_LIBS) -lm
bin_benchgrind_SOURCES = $(command_files) $(format_files) \
    bench-tool/sim/metrics.c bench-tool/sim/settings.c

include bench-tool/cli/format/Makefile.inc
include bench-tool/cli/time/Makefile.inc
