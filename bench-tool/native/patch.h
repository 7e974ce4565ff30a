/* Finds the markers in loaded code, and rewrites them to reach the library. */
#ifndef BG_NATIVE_PATCH_H
#define BG_NATIVE_PATCH_H

#include <stdbool.h>

/* Patches the objects that were loaded since the last call, and forgets those that are gone.
 * Returns whether it found markers. */
bool patch_new_objects(void);

/* Has that done whenever the loader opens or closes an object, before any constructor runs. */
void patch_watch_loader(void);

/* Switches every OPS marker off or on. Only for a process with one thread. */
void patch_mute_ops(bool mute);

#endif
