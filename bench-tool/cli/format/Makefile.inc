# The output formats.
format_files = \
    bench-tool/cli/format/format.c bench-tool/cli/format/format.h \
    bench-tool/cli/format/json.c
