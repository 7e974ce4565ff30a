/* What the profile formats share: which regions a file holds, and Valgrind's events. */
#ifndef BG_CLI_FORMAT_PROFILE_H
#define BG_CLI_FORMAT_PROFILE_H

#include "cli/format/rows.h"

#define UNKNOWN_NAME "???"

/* Those that --region matches. Without it, either the total or the outermost regions, so that no
 * cost counts twice: the kind preferred, if the result has it. */
typedef enum { PREFER_TOTAL, PREFER_REGIONS } Preference;
bool profile_holds(const Report *report, const RegionChange *row, Preference preference);

/* The older result if the profile shows a change, as under `check` and `compare`; else NULL. */
const Result *profile_before(const Report *report);

/* Why a simulated result gives no profile, or NULL. */
const char *profile_refusal(const Report *report);

/* The metric of --metric, then those of `usual` that the result has. It ends with METRIC_COUNT. */
MetricList profile_events(const Report *report, const Metric *usual);

/* The `desc:`, `cmd:` and `events:` lines. */
void profile_print_header(FILE *out, const Report *report, const MetricList *events);

/* Each event's value after a space, and the end of the line. Values may be negative. */
void profile_print_costs(FILE *out, const MetricList *events, const uint64_t values[METRIC_COUNT]);

/* KEY=NAME on a line. */
void profile_print_name(FILE *out, const char *key, const char *name);

void costs_add(uint64_t sum[METRIC_COUNT], const uint64_t values[METRIC_COUNT]);

#endif
