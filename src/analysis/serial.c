#include "analysis/serial.h"

#include "base/sort.h"
#include "trace/innermost.h"

typedef struct {
    Time from, to;
    Time whole; /* the length of the interval of computing from which it remains */
} Piece;

typedef ARRAY(Piece) Pieces;

typedef struct {
    const UsefulTracks *useful;
    size_t which;
    Work *work;
    Pieces alone;       /* in time order */
    ARRAY(Keyed) taken; /* the starts and ends of intervals that are yet to be taken out of it */
} Search;

static bool is_busy(const UsefulTracks *useful, const Track *track, Name name, bool any_activity)
{
    Role role = trace_role(useful->trace, name);
    return useful_is(useful, track, name) || (any_activity && role != ROLE_IDLE && name);
}

/* The first piece from `low` on that ends after the time. */
static size_t piece_after(const Pieces *pieces, size_t low, Time time)
{
    for (size_t high = pieces->count; low < high && pieces->at[low].to <= time;) {
        size_t middle = low + (high - low) / 2;
        if (pieces->at[middle].to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A jump may climb through every level of nesting, so it has to pass more rows than that. */
static bool is_worth_a_jump(const InnermostWalk *walk, Time time)
{
    size_t row = walk->next + walk->track->depths;
    return row < walk->track->rows.count && state_start(walk->track, row) < time;
}

/* Notes where the lane computes or, with `any_activity`, is alive. The cost is bounded by its own
 * states, however many pieces there are. */
static void note_busy(Search *search, const Track *track, bool any_activity)
{
    const Lane *lane = &search->useful->trace->lanes.at[track->lane];
    const Pieces *alone = &search->alone;
    InnermostWalk walk = innermost_walk(track, MAX(alone->at[0].from, lane->start),
                                        MIN(LAST(*alone).to, lane->end), 0);
    for (size_t next = 0; !work_stopped(search->work) && innermost_next(&walk);) {
        next = piece_after(alone, next, walk.from);
        Time from = alone->at[next].from;
        if (walk.to <= from && is_worth_a_jump(&walk, from))
            walk = innermost_walk(track, from, walk.limit, walk.next);
        else if (walk.to > from &&
                 is_busy(search->useful, track, innermost_name(&walk), any_activity))
            *PUSH(search->taken) = (Keyed){walk.from, (uint64_t)walk.to};
    }
}

static void take_out(Search *search)
{
    sort_keyed_until_stopped(search->taken.at, search->taken.count, search->work);
    Pieces left = {0};
    size_t next = 0;
    Time reach = INT64_MIN; /* of the intervals before `next` */
    EACH (piece, search->alone) {
        if (work_stopped(search->work))
            break;
        reach = MAX(reach, piece->from);
        for (; next < search->taken.count && search->taken.at[next].key < piece->to; next++) {
            const Keyed *interval = &search->taken.at[next];
            if (interval->key > reach)
                *PUSH(left) = (Piece){reach, interval->key, piece->whole};
            reach = MAX(reach, (Time)interval->item);
        }
        if (reach < piece->to)
            *PUSH(left) = (Piece){reach, piece->to, piece->whole};
    }
    free(search->alone.at);
    search->alone = left;
    search->taken.count = 0;
}

/* Taking out passes over all pieces, so it waits until there is half as much to take out. */
static void subtract_others(Search *search, bool any_activity)
{
    const TrackList *tracks = &search->useful->tracks;
    for (size_t i = 0; i < tracks->count && search->alone.count; i++) {
        if (i != search->which)
            note_busy(search, tracks->at[i], any_activity);
        if (work_stopped(search->work))
            search->alone.count = 0;
        else if (search->taken.count > search->alone.count / 2 || i + 1 == tracks->count)
            take_out(search);
    }
}

static void add_piece(Serial *serial, const Piece *piece)
{
    serial->total += piece->to - piece->from;
    if (piece->to - piece->from > serial->to - serial->from) {
        serial->from = piece->from;
        serial->to = piece->to;
    }
}

/* An interval of computing is serial if nobody else computes in nearly all of it. Of the other
 * intervals, only those parts are serial in which nobody else does anything at all. */
Serial serial_of(const UsefulTracks *useful, size_t which, Window window, Work *work)
{
    const Track *track = useful->tracks.at[which];
    Search search = {useful, which, work};
    InnermostWalk walk = innermost_walk(track, window.from, window.to, 0);
    while (!work_stopped(work) && innermost_next(&walk))
        if (useful_is(useful, track, innermost_name(&walk)))
            *PUSH(search.alone) = (Piece){walk.from, walk.to, walk.to - walk.from};
    subtract_others(&search, false);
    Serial serial = {0};
    size_t kept = 0;
    EACH (piece, search.alone) {
        if (piece->to - piece->from >= piece->whole - piece->whole / 10)
            add_piece(&serial, piece);
        else
            search.alone.at[kept++] = *piece;
    }
    search.alone.count = kept;
    subtract_others(&search, true);
    EACH (piece, search.alone)
        add_piece(&serial, piece);
    free(search.alone.at);
    free(search.taken.at);
    return serial;
}
