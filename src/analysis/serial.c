#include "analysis/serial.h"

#include "trace/stretches.h"

typedef struct {
    Time from, to;
    Time whole; /* the length of the stretch of computing that it is left of */
    size_t origin;
} Piece;

typedef ARRAY(Piece) Pieces;

static bool is_busy(const Useful *useful, const Track *track, Name name, bool any_activity)
{
    Role role = trace_role(useful->trace, name);
    return useful_is(useful, track, name) || (any_activity && role != ROLE_IDLE && name);
}

/* Takes out of the pieces the time in which the lane computes or, with `any_activity`, is alive. */
static void subtract(const Useful *useful, const Track *track, bool any_activity, Pieces *pieces)
{
    const Lane *lane = &useful->trace->lanes.at[track->lane];
    Pieces left = {0};
    size_t near = 0;
    EACH (piece, *pieces) {
        Stretches walk = stretches_of(track, piece->from, piece->to, near);
        while (stretches_next(&walk)) {
            if (is_busy(useful, track, stretches_name(&walk), any_activity) &&
                walk.from < lane->end && walk.to > lane->start)
                continue;
            if (left.count && LAST(left).to == walk.from && LAST(left).origin == piece->origin)
                LAST(left).to = walk.to;
            else
                *PUSH(left) = (Piece){walk.from, walk.to, piece->whole, piece->origin};
        }
        near = walk.next;
    }
    free(pieces->at);
    *pieces = left;
}

static void subtract_others(const Useful *useful, size_t which, bool any_activity, Pieces *pieces)
{
    for (size_t i = 0; i < useful->tracks.count && pieces->count; i++)
        if (i != which)
            subtract(useful, useful->tracks.at[i], any_activity, pieces);
}

static void add_piece(Serial *serial, const Piece *piece)
{
    serial->total += piece->to - piece->from;
    if (piece->to - piece->from > serial->to - serial->from) {
        serial->from = piece->from;
        serial->to = piece->to;
    }
}

/* A stretch of computing is serial if nobody else computes in nearly all of it. Otherwise only the
 * part is in which nobody else is even alive. */
Serial serial_of(const Useful *useful, size_t which, Window window)
{
    const Track *track = useful->tracks.at[which];
    Pieces alone = {0};
    for (Stretches walk = stretches_of(track, window.from, window.to, 0); stretches_next(&walk);) {
        size_t origin = alone.count;
        if (useful_is(useful, track, stretches_name(&walk)))
            *PUSH(alone) = (Piece){walk.from, walk.to, walk.to - walk.from, origin};
    }
    subtract_others(useful, which, false, &alone);
    Serial serial = {0};
    size_t kept = 0;
    EACH (piece, alone) {
        if (piece->to - piece->from >= piece->whole - piece->whole / 10)
            add_piece(&serial, piece);
        else
            alone.at[kept++] = *piece;
    }
    alone.count = kept;
    subtract_others(useful, which, true, &alone);
    EACH (piece, alone)
        add_piece(&serial, piece);
    free(alone.at);
    return serial;
}
