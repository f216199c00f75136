/* Lists of names as text. A backslash goes before a separator, a backslash or an outer blank that
 * belongs to a name; before anything else it stands for itself. */
#pragma once

#include "base/buffer.h"

/* Takes the next item off the list, as it is spelled there. */
Text list_cut(Text *list, char separator);
/* Adds what the spelled item stands for, without the bare blanks around it. */
void list_add_meant(Buffer *name, Text item, char separator);
/* Adds the name as an item. */
void list_add_spelled(Buffer *list, Text name, char separator);
