/* The table of output formats, expanded. */
#include "cli/format/format.h"

#include "cli/format/profile.h"
#include "cli/util/spelling.h"

#define FORMAT_ROW(name, print, is_profile) {name, print, is_profile},
static const Format formats[] = {FORMATS(FORMAT_ROW)};

#define FORMAT_NAME(name, print, is_profile) name,
const char *const format_names[] = {FORMATS(FORMAT_NAME) NULL};

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (spelling_equal(name, formats[i].name))
            return &formats[i];
    return NULL;
}

const char *format_refusal(const Format *format, const Report *report)
{
    if (format->is_profile && report->result->native)
        return "a profile needs costs by function, and `benchgrind time` measures none; "
               "use `benchgrind run`";
    if (report->metric != METRIC_COUNT && !metric_in(report_metrics(report), report->metric))
        return "the result lacks the metric that --metric names; measure with the --sim or "
               "--heap that gives it";
    return format->is_profile ? profile_refusal(report) : NULL;
}
