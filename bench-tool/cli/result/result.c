/* What can be asked of, and done to, a result in memory. */
#include "cli/result/result.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const Region *result_find(const Result *result, const char *name)
{
    json_t *index = json_object_get(result->region_index, name);
    return index ? &result->regions[json_integer_value(index)] : NULL;
}

void result_add_error(Result *result, const char *kind, const char *region, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *message = checked(json_vsprintf(format, arguments));
    va_end(arguments);
    json_t *error =
        checked(json_pack("{ss ss* so}", "kind", kind, "region", region, "message", message));
    if (!json_object_get(result->json, "errors"))
        json_object_set_new(result->json, "errors", json_array());
    json_array_append_new(json_object_get(result->json, "errors"), error);
    result->errors = checked(reallocarray(result->errors, result->error_count + 1, sizeof(Notice)));
    result->errors[result->error_count++] =
        (Notice){json_string_value(json_object_get(error, "kind")), json_string_value(message),
                 json_string_value(json_object_get(error, "region"))};
}

void result_set_source(Result *result, const char *source)
{
    free(result->source);
    result->source = checked(strdup(source));
}

static void region_free(Region *region)
{
    for (size_t i = 0; i < region->function_count; i++)
        free(region->functions[i].lines);
    free(region->functions);
    free(region->stacks);
}

void result_free(Result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < result->region_count; i++)
        region_free(&result->regions[i]);
    if (result->total)
        region_free(result->total);
    free(result->regions);
    free(result->total);
    free(result->errors);
    free(result->warnings);
    free(result->source);
    json_decref(result->region_index);
    json_decref(result->json);
    free(result);
}
