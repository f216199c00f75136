/* Parts of a Paraver trace that travel in comments, where they have no file of their own: its
 * labels through a pipe, and those and its header in Paje. */
#pragma once

#include "base/buffer.h"

/* The first is what the .prv has before its records. */
enum { CARRIED_PRV, CARRIED_PCF, CARRIED_ROW, CARRIED_PARTS };

typedef struct {
    Buffer parts[CARRIED_PARTS];
    bool complete;
} Carried;

/* The lines are short and plain ASCII, whatever the parts hold. */
void carried_write(const Text parts[CARRIED_PARTS], Buffer *out);
bool carried_is(Text comment);
/* Returns true for the comment that completes them. Any later one is passed over. */
bool carried_read(Carried *carried, Text comment);
void carried_free(Carried *carried);
