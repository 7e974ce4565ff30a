/* Gathers the causes of a region's change. */
#include "cli/format/story.h"

#include "cli/format/rows.h"

#include <stdlib.h>

enum { MAX_STORIES = 10 };

/* Takes over the sentence, which may be NULL. */
static void add_sentence(Strings *list, const char *lead, char *sentence)
{
    if (sentence)
        strings_add(list, "%s%s", lead, sentence);
    free(sentence);
}

Story story_of(const RegionChange *row)
{
    Story story = {0};
    if (!row->before || !row->after || !row->after->metrics)
        return story;
    story.explanation = explain_change(row, change_main_metric(row));
    const Explanation *explanation = &story.explanation;
    for (size_t i = 0; i < explanation->cause_count; i++)
        add_sentence(&story.causes, "",
                     cause_name(&explanation->functions[i], explanation->metric));
    add_sentence(&story.remarks, "By kind of code: ", class_summary(explanation));
    add_sentence(&story.remarks, "Modelled cycles: ", cycle_summary(row));
    return story;
}

void story_free(Story *story)
{
    explanation_free(&story->explanation);
    strings_free(&story->causes);
    strings_free(&story->remarks);
}

size_t stories_print(FILE *out, const Report *report, const size_t *order, StoryPrinter *print)
{
    size_t failed = 0;
    for (size_t i = 0; i < row_count(report); i++) {
        RegionChange row = row_at(report, order[i]);
        if (!outcome_fails(row.outcome) || failed++ >= MAX_STORIES)
            continue;
        Story story = story_of(&row);
        print(out, &story, &row, order[i]);
        story_free(&story);
    }
    return failed > MAX_STORIES ? failed - MAX_STORIES : 0;
}
