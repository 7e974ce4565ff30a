/* Gathers the causes of a region's change. */
#include "cli/format/story.h"

#include "cli/format/brief.h"

#include <stdlib.h>
#include <string.h>

/* Takes over the sentence, which may be NULL, and returns it with the name in brief. */
static char *with_brief(char *sentence, const char *name)
{
    const char *at = sentence && name ? strstr(sentence, name) : NULL;
    if (!at)
        return sentence;
    char *brief = brief_name(name);
    char *shorter =
        string_printf("%.*s%s%s", (int)(at - sentence), sentence, brief, at + strlen(name));
    free(brief);
    free(sentence);
    return shorter;
}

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
    char *cycles = cycle_summary(row);
    for (size_t i = 0; i < explanation->cause_count; i++) {
        const FunctionChange *cause = &explanation->functions[i];
        const Line *line = guilty_line(cause, explanation->metric);
        char *name = with_brief(cause_name(cause, explanation->metric), cause->function->name);
        add_sentence(&story.causes, "", with_brief(name, line ? line->inlined : NULL));
        cycles = with_brief(cycles, cause->function->name);
    }
    add_sentence(&story.remarks, "By kind of code: ", class_summary(explanation));
    add_sentence(&story.remarks, "Modelled cycles: ", cycles);
    return story;
}

void story_free(Story *story)
{
    explanation_free(&story->explanation);
    strings_free(&story->causes);
    strings_free(&story->remarks);
}
