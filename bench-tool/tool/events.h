/* Hears from Valgrind's core what the program does, and tells the parts of the tool in order. */
#ifndef BG_TOOL_EVENTS_H
#define BG_TOOL_EVENTS_H

void events_subscribe(void);

#endif
