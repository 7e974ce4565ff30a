/* Connects the clock and the schedule to the program's events. */
#include "tool/pin/threads/threads.h"

const Extension clock_pin, threads_pin;

Bool clock_read_option(UNUSED const HChar *argument)
{
    return False;
}
