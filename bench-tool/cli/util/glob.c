/* fnmatch, with its other special characters escaped. */
#include "cli/util/glob.h"

#include "cli/util/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool glob_matches(const char *glob, const char *name)
{
    char *pattern = allocate(strlen(glob) + 1, 2), *end = pattern;
    for (; *glob; *end++ = *glob++)
        if (*glob == '[' || *glob == '\\')
            *end++ = '\\';
    bool matches = fnmatch(pattern, name, 0) == 0;
    free(pattern);
    return matches;
}
