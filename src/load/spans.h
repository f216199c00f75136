/* Nests the states of one piece of a track, given those of earlier pieces that are still open.
 * A state that a later one crosses is cut where that begins, as in trace/nest.h. */
#pragma once

#include "load/pieces.h"

typedef struct {
    size_t row;
    Time start, end; /* the end is as recorded */
    Time limit;      /* what begins before this may lie inside: the end, unless it is never left */
} OpenSpan;

typedef ARRAY(OpenSpan) OpenSpans;

/* What one piece knows of a state. For one that outlasts it, later pieces add to the last three. */
typedef struct {
    OpenSpan span;
    size_t depth, up;
    bool is_open;
    size_t size;
    Time inner, cut;
} NestedSpan;

typedef struct {
    ARRAY(NestedSpan) all; /* those that were open before the piece, and then its own */
    size_t inherited;
    ARRAY(size_t) stack;
    OpenSpans outlasting; /* their rows count from the piece's first */
} Spans;

/* The steps for one piece. Only the second needs the earlier pieces to have taken it. */

void spans_find_outlasting(Spans *spans, const Piece *piece);
/* Takes the states that are open before the piece, and leaves those that are open after it. */
void spans_hand_over(Spans *spans, const Piece *piece, size_t first_row, OpenSpans *open);
void spans_nest(Spans *spans, const Piece *piece, size_t first_row);

void spans_free(Spans *spans);
