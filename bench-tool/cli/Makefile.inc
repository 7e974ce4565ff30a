# The benchgrind command.
bin_benchgrind_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE $(JANSSON_CFLAGS) \
    -DBINDIR='"$(bindir)"' -DTOOLDIR='"$(tooldir)"'
bin_benchgrind_LDADD = $(JANSSON_LIBS) -lm
bin_benchgrind_SOURCES = \
    bench-tool/sim/metrics.c bench-tool/sim/settings.c \
    bench-tool/cli/main.c bench-tool/cli/report.h bench-tool/cli/status.h \
    bench-tool/cli/gate/cause.h bench-tool/cli/gate/comparison.h bench-tool/cli/gate/limit.h \
    bench-tool/cli/result/metric_names.c bench-tool/cli/result/metric_names.h \
    bench-tool/cli/result/result.h \
    bench-tool/cli/util/display.c bench-tool/cli/util/display.h \
    bench-tool/cli/util/memory.c bench-tool/cli/util/memory.h \
    bench-tool/cli/util/spelling.c bench-tool/cli/util/spelling.h
bin_PROGRAMS += bin/benchgrind

include bench-tool/cli/format/Makefile.inc
include bench-tool/cli/time/Makefile.inc
