/* Takes the machine's paths out of a result. */
#include "cli/result/portable.h"

#include "cli/util/display.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What stands before and after a path inside an argument or a message. */
#define BOUNDS " \t\n=:;,'\"()<>|&@"

/* With `whole`, the text is a single path, whatever characters it holds. */
static void shorten_paths(json_t *string, const char *folder, bool whole)
{
    const char *text = json_string_value(string);
    if (!text || !strchr(text, '/'))
        return;
    char *shorter = allocate(strlen(text) + 1, strlen(".../")), *end = shorter;
    size_t folder_length = strlen(folder);
    for (const char *at = text; *at;) {
        /* An option such as -I/usr/include has its path straight after a letter. */
        bool starts =
            at == text || (!whole && (strchr(BOUNDS, at[-1]) || (at == text + 2 && *text == '-')));
        size_t length = whole ? strlen(at) : strcspn(at, BOUNDS);
        if (!starts || *at != '/' || length < 2 || at[1] == '/') {
            *end++ = *at++;
        } else if (folder_length > 1 && strncmp(at, folder, folder_length) == 0 &&
                   strchr("/" BOUNDS, at[folder_length])) {
            *end++ = '.';
            at += folder_length;
        } else {
            end = stpcpy(end, "...");
            at = memrchr(at, '/', length);
            *end++ = *at++;
        }
    }
    json_string_set(string, shorter);
    free(shorter);
}

static void shorten_lines(json_t *costs, const char *folder)
{
    json_t *functions = json_object_get(costs, "functions"), *function, *line;
    size_t i, j;
    json_array_foreach (functions, i, function)
        json_array_foreach (json_object_get(function, "lines"), j, line)
            shorten_paths(json_object_get(line, "file"), folder, true);
}

Result *result_portable(const Result *result, bool total_is_judged)
{
    json_t *json = checked(json_deep_copy(result->json)), *value;
    char *cwd = getcwd(NULL, 0), *folder = name_encode(cwd ? cwd : "");
    size_t i;
    json_object_del(json, "startup");
    if (!total_is_judged) {
        json_object_del(json_object_get(json, "total"), "functions");
        json_object_del(json_object_get(json, "total"), "stacks");
    }
    json_array_foreach (json_object_get(json, "command"), i, value)
        shorten_paths(value, folder,
                      json_string_value(value)[0] == '/' &&
                          access(json_string_value(value), F_OK) == 0);
    json_array_foreach (json_object_get(json, "warnings"), i, value)
        shorten_paths(json_object_get(value, "message"), folder, false);
    json_array_foreach (json_object_get(json, "regions"), i, value)
        shorten_lines(value, folder);
    shorten_lines(json_object_get(json, "total"), folder);
    free(cwd);
    free(folder);
    return checked(result_adopt(json, result->source));
}
