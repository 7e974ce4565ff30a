/* The table of output formats. */
#ifndef BG_CLI_FORMAT_H
#define BG_CLI_FORMAT_H

#include "cli/format/report.h"

/* X(name for --format, printer, whether it is a profile, of costs by function) */
#define FORMATS(X)                                       \
    X("text", text_print, false)                         \
    X("json", json_print, false)                         \
    X("markdown", markdown_print, false)                 \
    X("html", html_print, false)                         \
    X("junit", junit_print, false)                       \
    X("csv", csv_print, false)                           \
    X("go", go_print, false)                             \
    X("bencher", bencher_print, false)                   \
    X("github-benchmark", github_benchmark_print, false) \
    X("cachegrind", cachegrind_print, true)              \
    X("callgrind", callgrind_print, true)                \
    X("folded", folded_print, true)

typedef struct {
    const char *name;
    void (*print)(FILE *out, const Report *report); /* the caller checks the stream */
    bool is_profile;
} Format;

#define DECLARE_PRINTER(name, print, is_profile) void print(FILE *out, const Report *report);
FORMATS(DECLARE_PRINTER)

/* Only the end of the text format: the verdict on a comparison, and the causes of a failure. */
void text_print_verdict(FILE *out, const Report *report);

/* Ends with NULL. */
extern const char *const format_names[];

/* By name, in any letter case and with `_` for `-`; or NULL. */
const Format *format_find(const char *name);

/* Why a format cannot show a report, as a constant string; or NULL. */
const char *format_refusal(const Format *format, const Report *report);

#endif
