# The script comes from the command, so that it always lists the options of that release.
benchgrind completion fish | source
