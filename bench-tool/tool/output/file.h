/* The result's file. It appears whole or not at all: it is written as NAME.PID.tmp, which exists
 * from the start of the process, and renamed. A .tmp file left behind marks work that was lost. */
#ifndef BG_TOOL_OUTPUT_FILE_H
#define BG_TOOL_OUTPUT_FILE_H

#include "tool/core.h"

/* Creates the temporary file of this process's image, which follows so many execs. Returns False,
 * having said why, if the result could not be written there. */
Bool result_file_reserve(UInt execs);
void result_file_unreserve(UInt execs);

/* Returns False, having said why, if it fails. */
Bool result_file_write(UInt execs);

#endif
