/* One line of an MPICH debug log. */
#pragma once

#include "base/text.h"

typedef struct {
    Text owner; /* the launcher's label, the world, the rank and the thread */
    Text label, world, rank, thread, class, time;
    Text rest; /* the file, the line and the message */
    Text file, line, message;
} LogLine;

/* Returns false unless the text is a record. */
bool mpich_split(Text text, LogLine *line);
/* Finds a whole record at the end of a line that began as another. */
bool mpich_split_torn(Text text, LogLine *line);
/* Older releases put this on the names of functions. */
#define MPICH_PREFIX "MPID_STATE_"
/* Without that prefix. */
Text mpich_function(Text name);
