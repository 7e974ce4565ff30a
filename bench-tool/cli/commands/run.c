/* `benchgrind run`: measures, and shows the change since the last run or a named baseline. */
#include "cli/commands/commands.h"

#include "cli/commands/history.h"
#include "cli/commands/output.h"
#include "cli/run/measure.h"

static Status deliver(const Options *options, const Result *baseline, const Result *result)
{
    Result *last = baseline ? NULL : history_last(options, result);
    const Result *before = baseline ? baseline : last;
    Status status = save_out(options, result);
    if (result->error_count == 0 && !history_keep(options, result))
        status = STATUS_ERROR;
    Status shown = before || options->limits.count > 0
                       ? show_comparison(options, before, result, false)
                       : show(options, (Report){.result = result});
    result_free(last);
    return status_worse(status, shown);
}

Status command_run(const Options *options)
{
    Result *baseline = options->baseline ? history_baseline(options, false) : NULL;
    Result *result = baseline || !options->baseline ? measure(options, baseline, false) : NULL;
    Status status = result ? deliver(options, baseline, result) : STATUS_ERROR;
    result_free(result);
    result_free(baseline);
    return status;
}
