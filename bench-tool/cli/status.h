/* The command's exit statuses. */
#ifndef BG_CLI_STATUS_H
#define BG_CLI_STATUS_H

typedef enum {
    STATUS_PASS = 0,
    STATUS_ERROR = 1, /* the program failed, a region was misused or is missing, a file is bad */
    STATUS_USAGE = 2,
    STATUS_REGRESSION = 3,
    STATUS_INCOMPARABLE = 4,
} Status;

/* Of two statuses that both hold, the one to exit with. */
static inline Status status_worse(Status a, Status b)
{
    static const int rank[] = {[STATUS_PASS] = 0,
                               [STATUS_REGRESSION] = 1,
                               [STATUS_INCOMPARABLE] = 2,
                               [STATUS_ERROR] = 3,
                               [STATUS_USAGE] = 4};
    return rank[a] >= rank[b] ? a : b;
}

#endif
