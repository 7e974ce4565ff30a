/* Users' text in GitHub's Markdown. Long text is cut, so that a report's size has a bound. */
#ifndef BG_CLI_FORMAT_MARKDOWN_TEXT_H
#define BG_CLI_FORMAT_MARKDOWN_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* A name as a code span, in which nothing becomes a link, a mention or an emoji. */
void markdown_code(FILE *out, const char *name, bool in_table);

/* A sentence that may hold names. It must not start its line. */
void markdown_sentence(FILE *out, const char *sentence);

#endif
