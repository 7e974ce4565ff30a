/* Reads and marks the dynamic section of an object that is mapped and not yet relocated. */
#ifndef BG_TOOL_PIN_BINDING_DYNAMIC_H
#define BG_TOOL_PIN_BINDING_DYNAMIC_H

#include "tool/symbols/objects.h"

/* Makes the loader bind all its functions at once. Returns whether it could. */
Bool dynamic_mark(const Object *object);

/* Takes back the mark of the first object. */
void dynamic_unmark_program(void);

/* Notes an object whose definitions every later one can use. */
void dynamic_note_global(const Object *object);

/* Whether every function that it imports is known to have a definition. */
Bool dynamic_is_sure_to_bind(const Object *object);

/* The code through which it calls the loader to bind a function, or 0. */
Addr dynamic_lazy_stub(const Object *object);

#endif
