/* The summary in Valgrind's log. */
#ifndef BG_TOOL_OUTPUT_SUMMARY_H
#define BG_TOOL_OUTPUT_SUMMARY_H

/* The meter must be settled. */
void summary_print(void);

#endif
