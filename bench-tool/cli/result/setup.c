/* Finds the differences between two setups, and between two environments. */
#include "cli/result/setup.h"

#include "cli/util/display.h"
#include "cli/util/glob.h"
#include "sim/settings.h"

#include <stdlib.h>
#include <string.h>

/* Settings that choose what is recorded, and change no number of a region. */
static bool only_selects(const char *key)
{
    static const char *const keys[] = {"detail", "heap", "whole_program", "filters"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static char *describe(const char *label, const json_t *value)
{
    if (!value)
        return checked(strdup("off"));
    char *text = json_is_string(value) ? strdup(json_string_value(value))
                                       : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    char *described = string_printf("%s%s", label, (char *)checked(text));
    free(text);
    return described;
}

typedef struct {
    const Result *before, *after;
    Strings *phrases;
} Sides;

static void add_phrase(const Sides *sides, const char *kind, const char *key, const char *label,
                       const json_t *before, const json_t *after)
{
    char *was = describe(label, before), *is = describe(label, after);
    strings_add(sides->phrases, "%s%s is %s in %s and %s in %s", kind, key, was,
                sides->before->source, is, sides->after->source);
    free(was);
    free(is);
}

/* Pins and models: one that is absent is off. */
static void compare_versions(const Sides *sides, const char *kind, json_t *before, json_t *after)
{
    const char *name;
    json_t *version;
    json_object_foreach (before, name, version)
        if (!json_equal(version, json_object_get(after, name)))
            add_phrase(sides, kind, name, "version ", version, json_object_get(after, name));
    json_object_foreach (after, name, version)
        if (!json_object_get(before, name))
            add_phrase(sides, kind, name, "version ", NULL, version);
}

static bool holds_all(const json_t *list, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        size_t j = 0;
        while (j < json_array_size(list) &&
               !json_equal(json_array_get(list, j), json_array_get(wanted, i)))
            j++;
        if (j == json_array_size(list))
            return false;
    }
    return true;
}

static bool settings_equal(const char *key, const json_t *a, const json_t *b)
{
    bool is_set = strcmp(key, "functions") == 0 || strcmp(key, "filters") == 0;
    return json_equal(a, b) || (is_set && holds_all(a, b) && holds_all(b, a));
}

/* These are recorded only when they were given. */
static void compare_optional_settings(const Sides *sides)
{
    static const char *const keys[] = {"collect_at_start", "instr_at_start"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool had = json_object_get(sides->before->setup, keys[i]) != NULL;
        if (had != (json_object_get(sides->after->setup, keys[i]) != NULL))
            strings_add(sides->phrases, "%s is set only in %s", keys[i],
                        (had ? sides->before : sides->after)->source);
    }
}

/* Any other setting that only one side has is new in a release, or follows from another that
 * differs. */
static void compare_setups(const Sides *sides, bool strictly)
{
    const char *key;
    json_t *before;
    json_object_foreach (sides->before->setup, key, before) {
        json_t *after = json_object_get(sides->after->setup, key);
        if (!after || strcmp(key, "shard") == 0 || (!strictly && only_selects(key)))
            continue;
        if (strcmp(key, "pins") == 0 || strcmp(key, "models") == 0)
            compare_versions(sides, *key == 'p' ? "the pin " : "the model ", before, after);
        else if (!settings_equal(key, before, after))
            add_phrase(sides, "", key, "", before, after);
    }
    compare_optional_settings(sides);
}

void setup_conflicts(const Result *before, const Result *after, Strings *phrases)
{
    if (before->native != after->native)
        strings_add(phrases, "%s was timed natively and %s was simulated",
                    (before->native ? before : after)->source,
                    (before->native ? after : before)->source);
    else
        compare_setups(&(Sides){before, after, phrases}, false);
}

void setup_differences(const Result *before, const Result *after, Strings *phrases)
{
    compare_setups(&(Sides){before, after, phrases}, true);
}

/* A library's identity. Its file's name may carry a version, which is left out of the search. */
static json_t *runtime_identity(const Result *result, const char *object)
{
    const char *suffix = strstr(object, ".so"), *name;
    size_t stem = suffix ? (size_t)(suffix - object) + strlen(".so") : strlen(object) + 1;
    json_t *runtimes = json_object_get(result->environment, "runtimes"), *identity;
    json_object_foreach (runtimes, name, identity)
        if (strncmp(name, object, stem) == 0)
            return json_object_get(runtimes, object) ? json_object_get(runtimes, object) : identity;
    return NULL;
}

bool runtime_changed(const Result *before, const Result *after, const char *object)
{
    json_t *was = runtime_identity(before, object), *is = runtime_identity(after, object);
    return was && is && !json_equal(was, is);
}

void environment_differences(const Result *before, const Result *after, Strings *phrases)
{
    const Sides sides = {before, after, phrases};
    const char *key;
    json_t *value;
    json_object_foreach (before->environment, key, value) {
        json_t *now = json_object_get(after->environment, key);
        if (now && strcmp(key, "runtimes") != 0 && !json_equal(value, now))
            add_phrase(&sides, "", key, "", value, now);
    }
    json_t *runtimes = json_object_get(after->environment, "runtimes");
    json_object_foreach (runtimes, key, value)
        if (runtime_changed(before, after, key))
            add_phrase(&sides, "", key, "build ", runtime_identity(before, key), value);
}

bool setup_is_partial(const Result *result)
{
    return result->shard.count > 1 ||
           json_array_size(json_object_get(result->setup, "filters")) > 0;
}

bool setup_selects(const Result *result, const char *name)
{
    json_t *filters = json_object_get(result->setup, "filters");
    bool selected = json_array_size(filters) == 0;
    for (size_t i = 0; i < json_array_size(filters) && !selected; i++)
        selected = glob_matches(json_string_value(json_array_get(filters, i)), name);
    if (selected && result->shard.count > 1) {
        char *bytes = name_decode(name);
        selected = shard_holds(result->shard, bytes);
        free(bytes);
    }
    return selected;
}

bool selection_differs(const Result *before, const Result *after)
{
    json_t *was = json_object_get(before->setup, "filters");
    json_t *is = json_object_get(after->setup, "filters");
    return setup_is_partial(after) &&
           (before->shard.index != after->shard.index ||
            before->shard.count != after->shard.count || !settings_equal("filters", was, is));
}
