/* Calls that wait for descriptors. The waiting is done in the schedule, and the kernel gets the
 * call only when it will not block. Each returns False if the kernel must still make the call. */
#ifndef BG_TOOL_PIN_THREADS_DESCRIPTORS_H
#define BG_TOOL_PIN_THREADS_DESCRIPTORS_H

#include "tool/pin/threads/call.h"

/* `flags` are those of recv or send, or 0. */
Bool descriptor_receive(BlockingCall *call, UWord flags);
Bool descriptor_send(BlockingCall *call, UWord flags);

/* `mask` is the one to wait under. */
Bool descriptors_poll(BlockingCall *call, Signals mask);
Bool descriptors_select(BlockingCall *call, Signals mask);
Bool descriptors_epoll(BlockingCall *call, Signals mask);

#endif
