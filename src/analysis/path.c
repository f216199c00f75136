#include "analysis/path.h"

#include "analysis/host_waits.h"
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

static CriticalPath walk_back(const Trace *trace, const Waits *waits, Window window, Work *work)
{
    CriticalPath path = {0};
    Visit *visits = NEW_RAW(Visit, 2 * waits->lanes);
    for (size_t i = 0; i < 2 * waits->lanes; i++)
        visits[i] = (Visit){SIZE_MAX, INT64_MAX};
    LaneId lane = last_lane(trace, waits, window.to);
    for (Time time = window.to; lane != NO_LANE && time > window.from && !work_stopped(work);) {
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

CriticalPath path_of(const Trace *trace, const Waits *waits, Window window, Work *work)
{
    if (!trace->offloads)
        return walk_back(trace, waits, window, work);
    Waits hosts = host_waits_of(trace, waits, work);
    CriticalPath path = walk_back(trace, &hosts, window, work);
    host_waits_free(&hosts);
    return path;
}

const Waits *path_waits(const Trace *trace, Work *work, Error *error)
{
    if (trace->coverage.some_lanes || trace_absent_ranks(trace)) {
        error_set(error, ERROR_UNAVAILABLE, "the path may go through any rank, and %s",
                  trace_absent_ranks(trace)    ? trace_absent_ranks(trace)
                  : trace->coverage.lost_lanes ? "the files of some lanes are missing"
                                               : "this cut leaves some out");
        return NULL;
    }
    const Waits *waits = waits_of(trace, work, error);
    for (size_t lane = 0; waits && trace->offloads && lane < waits->lanes; lane++)
        if (waits->calls[lane] && trace->lanes.at[lane].device) {
            error_set(error, ERROR_UNAVAILABLE,
                      "the collectives run on GPUs, and the path does not follow one stream's "
                      "waiting for another "
                      "or for its host; waits and findings name the rank that is late");
            return NULL;
        }
    return waits;
}
