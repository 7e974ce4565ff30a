/* The command's entry point. */
#include "cli/status.h"
#include "cli/util/display.h"

int main(void)
{
    complain("no command is built in yet");
    return STATUS_USAGE;
}
