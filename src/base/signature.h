/* Shortens the signature of a C++ function, so that its lists do not swamp a table. */
#pragma once

#include "base/buffer.h"

enum { SIGNATURE_ROOM = 72 };

/* Whether a name that a file has spelled out reads as a C++ function or template. */
bool signature_is_one(Text name);
/* Leaves out the return type, and then as little as will make it fit: the arguments, the scopes
 * within template lists, and those lists from the innermost outwards. */
void signature_add_brief(Buffer *buffer, Text signature);
/* The same with no argument list at all. */
void signature_add_bare(Buffer *buffer, Text signature);
/* For functions that differ only inside their template lists. It has more room for those, and
 * leaves out all scopes, argument lists and lambdas instead. */
void signature_add_apart(Buffer *buffer, Text signature);
