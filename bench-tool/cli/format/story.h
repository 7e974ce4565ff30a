/* Why a region changed, in the words that every format uses. */
#ifndef BG_CLI_FORMAT_STORY_H
#define BG_CLI_FORMAT_STORY_H

#include "cli/format/report.h"
#include "cli/gate/cause.h"

typedef struct {
    Explanation explanation; /* its first `cause_count` functions are the causes */
    Strings causes;          /* their names, with mark and line */
    Strings remarks;         /* whose code grew, and which part of the modelled cycles */
} Story;

/* Empty unless both sides have functions. */
Story story_of(const RegionChange *row);
void story_free(Story *story);

/* Prints the stories of the first ten rows that fail, in the order of rows_by_urgency. Returns how
 * many more failed. */
typedef void StoryPrinter(FILE *out, const Story *story, const RegionChange *row, size_t index);
size_t stories_print(FILE *out, const Report *report, const size_t *order, StoryPrinter *print);

#endif
