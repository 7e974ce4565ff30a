/* Reports threads that all wait for one another. */
#ifndef BG_TOOL_PIN_THREADS_DEADLOCK_H
#define BG_TOOL_PIN_THREADS_DEADLOCK_H

#include "tool/pin/threads/host.h"

/* No thread has been ready for `waited`, and none has a deadline. Returns how much longer to wait
 * before asking again. If it is a deadlock, it reports that, writes the result and exits. */
Time deadlock_patience(Time waited);

#endif
