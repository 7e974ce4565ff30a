# `benchgrind time`, and native results.
bin_benchgrind_SOURCES += \
    bench-tool/cli/time/beside.c \
    bench-tool/cli/time/change.c bench-tool/cli/time/change.h \
    bench-tool/cli/time/command.h \
    bench-tool/cli/time/figure.c bench-tool/cli/time/figure.h \
    bench-tool/cli/time/statistics.c bench-tool/cli/time/statistics.h \
    bench-tool/cli/time/text.c bench-tool/cli/time/text.h
