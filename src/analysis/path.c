#include "analysis/path.h"

#include "trace/main_type.h"

/* When the lane was last seen doing something, up to the time. */
static Time last_active(const Trace *trace, const Track *track, Time time)
{
    enum { MOST_IDLE_ROWS = 16 };
    if (!track)
        return INT64_MIN;
    TrackPoint point = track_point(track, time + 1, 0);
    if (point.top != NO_ROW && trace_role(trace, state_name(track, point.top)) != ROLE_IDLE)
        return time;
    for (size_t row = point.row; row-- && point.row - row <= MOST_IDLE_ROWS;) {
        size_t root = row;
        while (state_parent(track, root) != NO_ROW)
            root = state_parent(track, root);
        if (trace_role(trace, state_name(track, root)) != ROLE_IDLE)
            return MIN(state_end(track, root), time);
    }
    return INT64_MIN;
}

static LaneId last_lane(const Trace *trace, const Waits *waits, Time time)
{
    LaneId last = NO_LANE;
    Time latest = INT64_MIN;
    EACH (lane, trace->order) {
        const Track *calls = waits->calls[*lane];
        if (!calls && !waits->in_team[*lane])
            continue;
        /* Between two calls it is computing. */
        bool goes_on =
            calls && calls->rows.count && state_start(calls, calls->rows.count - 1) > time;
        Time active = goes_on ? time
                              : MAX(last_active(trace, calls, time),
                                    last_active(trace, main_type_track(trace, *lane), time));
        /* A wait with no known cause is no place to start, while another lane is at work. */
        const WaitList *own = &waits->of_lane[*lane];
        if (own->count && LAST(*own).cause == NO_LANE)
            active = MIN(active, LAST(*own).from);
        if (last == NO_LANE || active > latest) {
            last = *lane;
            latest = active;
        }
    }
    return last;
}

static void add_segment(CriticalPath *path, LaneId lane, Time from, Time to)
{
    if (path->count && LAST(*path).lane == lane)
        LAST(*path).from = from;
    else if (from < to)
        *PUSH(*path) = (PathSegment){lane, from, to};
}

/* What the walk back through time remembers of one list of a lane. */
typedef struct {
    size_t ahead; /* how many of its waits the walk has yet to pass; SIZE_MAX at first */
    Time left_at; /* when the walk last left it */
} Visit;

/* The lane's last wait that begins before the time. */
static const Wait *previous_wait(const WaitList *list, Visit *visit, Time time)
{
    enum { STEPS = 8 };
    if (visit->ahead > list->count ||
        (visit->ahead > STEPS && list->at[visit->ahead - STEPS].from >= time)) {
        size_t after = waits_after(list, time);
        visit->ahead = MIN(after + 1, list->count);
    }
    while (visit->ahead && list->at[visit->ahead - 1].from >= time)
        visit->ahead--;
    /* Skewed clocks can make ranks wait for each other in a ring. Back on a lane at the time
     * at which it left, the walk passes over that wait, so that it does not go round for ever. */
    if (visit->ahead && visit->left_at == time && list->at[visit->ahead - 1].until >= time)
        visit->ahead--;
    return visit->ahead ? &list->at[visit->ahead - 1] : NULL;
}

/* What last held the lane back: a wait, or that it had no work until a fork. */
static const Wait *previous_cause(const Waits *waits, LaneId lane, Visit visits[2], Time time)
{
    const Wait *wait = previous_wait(&waits->of_lane[lane], &visits[0], time),
               *idle = previous_wait(&waits->before_forks[lane], &visits[1], time);
    return idle && (!wait || idle->until > wait->until) ? idle : wait;
}

CriticalPath path_of(const Trace *trace, const Waits *waits, Window window, Work *work)
{
    CriticalPath path = {0};
    Visit *visits = NEW_RAW(Visit, 2 * waits->lanes);
    for (size_t i = 0; i < 2 * waits->lanes; i++)
        visits[i] = (Visit){SIZE_MAX, INT64_MAX};
    LaneId lane = last_lane(trace, waits, window.to);
    for (Time time = window.to; time > window.from && !work_stopped(work);) {
        Visit *own = &visits[2 * (size_t)lane];
        const Wait *wait = previous_cause(waits, lane, own, time);
        bool crosses = wait && wait->cause != NO_LANE;
        Time crossing =
            wait ? CLAMP(crosses ? wait->until : wait->from, window.from, time) : window.from;
        add_segment(&path, lane, crossing, time);
        own[0].left_at = own[1].left_at = time = crossing;
        lane = crosses ? wait->cause : lane;
    }
    for (size_t i = 0; i < path.count / 2; i++) {
        PathSegment swapped = path.at[i];
        path.at[i] = path.at[path.count - 1 - i];
        path.at[path.count - 1 - i] = swapped;
    }
    free(visits);
    return path;
}
