/* The calls of many lanes, merged by the path that leads to them. */
#pragma once

#include "trace/trace.h"

enum { CALL_ROOT = 0 };

typedef struct {
    uint32_t parent;
    Name name;
    uint32_t site; /* of a sampled frame, so that call sites stay apart */
    uint32_t depth;
    uint32_t after; /* the node after all its descendants */
    bool folded;    /* they are not shown */
    uint64_t count;
    Wide total, self;
} CallNode;

/* Depth first, with the longest child first. Node 0 stands above the outermost calls. */
typedef ARRAY(CallNode) CallTree;

/* `elided`, by name, may be NULL. The time of an elided call stays with its caller. */
CallTree calls_of(const Trace *trace, const TrackList *tracks, Window window, const uint8_t *elided,
                  Work *work);
/* From where the time is spent up to the callers. Fails if that tree would be too large. */
USE_RESULT bool calls_invert(const Trace *trace, CallTree *tree, Error *error);
