/* Time in which one lane works on its own by design, and not because the others finished early. */
#pragma once

#include "analysis/useful.h"

typedef struct {
    Time total;
    Time from, to; /* the longest interval of it */
} Serial;

/* For one of useful->tracks. It means nothing after a stop. */
Serial serial_of(const UsefulTracks *useful, size_t which, Window window, Work *work);
