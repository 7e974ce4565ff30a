/* Follows the program through fork and exec, and writes each image's result. */
#ifndef BG_TOOL_PROCESS_H
#define BG_TOOL_PROCESS_H

#include "tool/core.h"

#include <stddef.h>
#include <stdint.h>

/* The way from the first process to this image: a fork's number from 1, or 0 for an exec. */
typedef struct {
    uint64_t *steps;
    size_t count, capacity;
} ProcessPath;

extern ProcessPath process_path;

/* Reads the options by which one image speaks to the next. */
Bool process_read_option(const HChar *argument);

void process_start(void);
void process_before_syscall(ThreadId tid, UInt number, const UWord *arguments);
void process_after_syscall(UInt number);
void process_finish(void);

/* From an extension's before_exec: gives the next image an option, whose name must start with
 * `--passed-`. It keeps the string. */
void process_pass_option(const HChar *option);

/* Tells the processes of a run apart, which ids do not: they come round again, and each namespace
 * has its own. An exec keeps it. */
ULong process_identity(void);

Bool process_was_forked(void);
Bool process_is_executing(void);

/* Whether this is the first image, and is not about to be replaced by another. */
Bool process_has_last_word(void);

#endif
