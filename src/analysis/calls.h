/* The calls of many lanes, merged by the path that leads to them. */
#pragma once

#include "trace/trace.h"

enum { CALL_ROOT = 0 };

_Static_assert(DEPTH_LIMIT <= UINT16_MAX, "a node's depth has 16 bits");

typedef struct {
    uint32_t parent;
    Name name;
    uint32_t site;   /* of a caller of MPI, so that call sites stay apart */
    uint32_t place;  /* of any other: the site of its longest call */
    uint32_t after;  /* the node after all its descendants */
    uint32_t origin; /* if turned over: the first node of the upright tree that has these callers */
    uint16_t depth;
    bool folded;  /* its descendants are not shown */
    bool seen;    /* on a stack, and not entered and left */
    bool sampled; /* `count` is of samples, and `site` only where most of its time was */
    uint64_t count;
    Wide total, self;
} CallNode;

/* Depth first, with the longest child first. Node 0 stands above the outermost calls. */
typedef ARRAY(CallNode) CallTree;

static inline uint32_t call_place(const CallNode *node)
{
    return node->site ? node->site : node->place;
}

/* With `by_site`, all calls are kept apart by their `site`, and not only the callers of MPI.
 * `elided`, by name, may be NULL. The time of an elided call stays with its caller. */
CallTree calls_of(const Trace *trace, const TrackList *tracks, Window window, const uint8_t *elided,
                  bool by_site, Work *work);
/* Makes a tree of nodes that have totals, and come after their parents. A stop leaves it empty. */
CallTree calls_in_order(const Trace *trace, const CallTree *grown, Work *work);
