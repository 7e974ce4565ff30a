/* Compares two native results. The runs of one result share a moment and its neighbours' load, so
 * their scatter understates the doubt; the interval is widened by what else is known of it. */
#include "cli/time/change.h"

#include "cli/gate/judge.h"
#include "cli/time/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What placement in memory alone does to equal code. */
#define LEAST_DOUBT 0.02

static const Limit default_limit = {.metric = METRIC_COUNT,
                                    .figure = WALL_KEY,
                                    .kind = LIMIT_PERCENT,
                                    .amount = 5 * PERCENT_SCALE,
                                    .bound = "5%"};

static double number_of(const Region *region, const char *key)
{
    return json_number_value(json_object_get(region->json, key));
}

/* How many times slower the machine ran a fixed loop beside `after` than beside `before`. */
static double machine_slowdown(const Region *before, const Region *after)
{
    double was = number_of(before, "reference_ns"), is = number_of(after, "reference_ns");
    return was > 0 && is > 0 ? is / was : 1;
}

static void widen(FigureChange *change, const Region *before, const Region *after)
{
    const Figure *was = &change->before;
    bool is_time = *was->unit, is_cycles = strcmp(was->key, CYCLES_KEY) == 0;
    double doubt = LEAST_DOUBT * was->median;
    if (is_time || is_cycles) {
        double slowdown = machine_slowdown(before, after);
        change->drift = slowdown - 1;
        change->low -= fmax(change->drift, 0) * was->median;
        change->high -= fmin(change->drift, 0) * was->median;
        double blur_ns =
            fmax(number_of(before, "resolution_ns"), number_of(after, "resolution_ns"));
        doubt += blur_ns * (is_cycles ? number_of(before, "ghz") : 1);
    }
    change->low = fmax(change->low - doubt, fmin(-was->median, change->difference));
    change->high += doubt;
}

bool figure_change(const Region *before, const Region *after, const char *key, FigureChange *change)
{
    *change = (FigureChange){0};
    if (!figure_find(before, key, &change->before) || !figure_find(after, key, &change->after))
        return false;
    size_t before_count, after_count;
    double *was = figure_samples(&change->before, &before_count);
    double *is = figure_samples(&change->after, &after_count);
    Shift shift;
    change->enough = estimate_shift(was, before_count, is, after_count, &shift);
    free(was);
    free(is);
    change->difference = shift.estimate;
    change->low = shift.low;
    change->high = shift.high;
    widen(change, before, after);
    change->significant = change->enough && (change->low > 0 || change->high < 0);
    return true;
}

const char *figure_change_text(char text[FIGURE_TEXT_SIZE], const FigureChange *change)
{
    /* From zero there is no percentage, so the figure's own unit serves. */
    bool relative = change->before.median > 1e-12;
    double scale = relative ? 100 / change->before.median : 1;
    const char *unit = relative ? "%" : change->before.unit;
    int decimals = relative ? 1 : 3;
    char estimate[FIGURE_TEXT_SIZE / 3] = "no significant change";
    if (change->significant || !change->enough)
        snprintf(estimate, sizeof estimate, "%+.*f%s", decimals, scale * change->difference, unit);
    if (change->enough)
        snprintf(text, FIGURE_TEXT_SIZE, "%s [%+.*f%s, %+.*f%s]", estimate, decimals,
                 scale * change->low, unit, decimals, scale * change->high, unit);
    else
        snprintf(text, FIGURE_TEXT_SIZE, "%s (too few runs for an interval)", estimate);
    return text;
}

static const Limit *limit_in_force(const Comparison *comparison, const RegionChange *change,
                                   const char *key, bool gate)
{
    for (size_t i = comparison->limits->count; i-- > 0;) {
        const Limit *limit = &comparison->limits->items[i];
        if (limit->figure && strcmp(limit->figure, key) == 0 &&
            limit_applies(comparison, limit, change))
            return limit->kind == LIMIT_OFF ? NULL : limit;
    }
    return gate && strcmp(key, default_limit.figure) == 0 ? &default_limit : NULL;
}

static void judge_ceiling(RegionChange *change, const Limit *limit)
{
    Figure figure;
    char text[FIGURE_TEXT_SIZE];
    if (figure_find(change->after, limit->figure, &figure) && figure.median > (double)limit->amount)
        strings_add(&change->reasons, "%s is %s for each operation, above the limit of %s ns",
                    figure.key, figure_text(text, &figure, figure.median), limit->bound);
}

static void judge_growth(RegionChange *change, const Limit *limit, const FigureChange *growth)
{
    double allowed = (double)limit->amount;
    if (limit->kind == LIMIT_PERCENT)
        allowed *= growth->before.median / (100.0 * PERCENT_SCALE);
    if (!growth->significant || growth->difference <= allowed)
        return;
    char was[FIGURE_TEXT_SIZE], is[FIGURE_TEXT_SIZE], by[FIGURE_TEXT_SIZE];
    strings_add(&change->reasons, "%s rose from %s to %s, %s, above the limit of %s", limit->figure,
                figure_text(was, &growth->before, growth->before.median),
                figure_text(is, &growth->after, growth->after.median),
                figure_change_text(by, growth), limit->bound);
}

static Outcome outcome_within_limits(const Region *before, const RegionChange *change)
{
    FigureChange wall;
    if (!change->before)
        return OUTCOME_NEW;
    if (!figure_change(before, change->after, WALL_KEY, &wall) || !wall.enough)
        return OUTCOME_NOT_JUDGED;
    return !wall.significant ? OUTCOME_UNCHANGED
           : wall.high < 0   ? OUTCOME_IMPROVED
                             : OUTCOME_PASSED;
}

static const char *obstacle_to_judging(const Region *before, const Region *after)
{
    FigureChange wall;
    if (!figure_change(before, after, WALL_KEY, &wall))
        return NULL;
    if ((before->ops > 0) != (after->ops > 0))
        return "only one result has BENCHGRIND_OPS, so their operations are not alike";
    return wall.enough ? NULL : "there are too few runs to tell a change from noise; use --runs 5";
}

static bool shows_no_work(const Result *result, const char *name)
{
    for (const Notice *at = result->warnings; at < result->warnings + result->warning_count; at++)
        if (strcmp(at->kind, "no-work") == 0 && at->region && strcmp(at->region, name) == 0)
            return true;
    return false;
}

/* The fall must be steep as well, as a very short region has that warning only now and then. */
static bool lost_its_work(const Comparison *comparison, const RegionChange *change)
{
    FigureChange wall;
    return figure_change(change->before, change->after, WALL_KEY, &wall) &&
           wall.after.median < wall.before.median / 5 &&
           shows_no_work(comparison->after, change->name) &&
           !shows_no_work(comparison->before, change->name);
}

void timing_judge(Comparison *comparison, RegionChange *change, bool gate)
{
    static const char *const keys[] = {WALL_KEY, CPU_KEY};
    const Region *before = comparison->comparable ? change->before : NULL;
    const char *obstacle = obstacle_to_judging(before, change->after);
    if (obstacle && gate)
        ADD_PROBLEM(comparison, STATUS_INCOMPARABLE, "%s: %s", change->name, obstacle);
    if (obstacle)
        before = NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Limit *limit = limit_in_force(comparison, change, keys[i], gate);
        FigureChange growth;
        if (limit && limit->kind == LIMIT_CEILING)
            judge_ceiling(change, limit);
        else if (limit && figure_change(before, change->after, keys[i], &growth))
            judge_growth(change, limit, &growth);
    }
    change->outcome =
        change->reasons.count > 0 ? OUTCOME_REGRESSED : outcome_within_limits(before, change);
    if (gate && change->outcome == OUTCOME_IMPROVED && lost_its_work(comparison, change)) {
        change->outcome = OUTCOME_LOST_WORK;
        strings_add(&change->reasons, "it now does no work that can be timed; if the compiler "
                                      "removed it, keep its result with BENCHGRIND_ESCAPE");
    }
}
