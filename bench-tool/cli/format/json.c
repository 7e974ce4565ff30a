/* --format=json: the result itself. */
#include "cli/format/format.h"

void json_print(FILE *out, const Report *report)
{
    result_print(out, report->result);
}
