/* The command's side of a session: what one run of the program needs to be timed by region. */
#ifndef BG_CLI_TIME_PRELOAD_H
#define BG_CLI_TIME_PRELOAD_H

#include "cli/util/memory.h"
#include "native/session.h"

typedef struct {
    Session *session;
    char *session_path, *library_path;
    int session_file, library_file;
} Preload;

/* A fresh session with these filters. On failure it complains. Close it either way. */
bool preload_open(Preload *preload, const Strings *filters);
void preload_close(Preload *preload);

/* Why the run of a session timed no region, as a clause. */
const char *why_no_regions(const Session *session, const char *program);

#endif
