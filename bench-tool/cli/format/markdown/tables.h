/* The Markdown report's tables of regions. */
#ifndef BG_CLI_FORMAT_MARKDOWN_TABLES_H
#define BG_CLI_FORMAT_MARKDOWN_TABLES_H

#include "cli/format/report.h"

/* Each table that the report has figures for, within MARKDOWN_TABLES_BYTES in all. `order` is from
 * rows_by_urgency. */
enum { MARKDOWN_TABLES_BYTES = 600 * 1024 };
void markdown_tables(FILE *out, const Report *report, const size_t *order);

#endif
