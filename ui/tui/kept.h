/* How much of the run is in memory. To the browser, that is all there is. */
#pragma once

#include "ui/cli/session.h"

typedef struct {
    Window time;
    size_t members; /* ranks, or lanes if the trace has no ranks */
} Kept;

Kept kept_of(const Session *session);
/* The part of the kept time that is in the period. */
Window kept_window(const Kept *kept, const Trace *trace, const Period *time);
/* Such as "4 of 16 ranks  100 ms of 2.5 s". */
void kept_describe(const Kept *kept, const Trace *trace, Buffer *text);
