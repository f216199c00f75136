#include "analysis/team.h"

#include "base/sort.h"

/* A thread in the region at hand. */
typedef struct {
    LaneId lane;
    const Pause *next, *end; /* its pauses that are not yet matched */
    const Pause *last;       /* the last of those at the barrier at hand */
} Seat;

typedef struct {
    const Teams *teams;
    Found *found;
    ARRAY(Seat) seats;
    Time join;   /* INT64_MAX if it is unknown */
    Time opened; /* its last barrier */
} Region;

static void give_up(const Region *region, LaneId lane, const Pause *from, const Pause *end)
{
    for (const Pause *pause = from; pause < end; pause++)
        if (pause->kind != PAUSE_REGION_END)
            found_add(region->found, wait_untraced(lane, region->teams->names.barrier, pause->from,
                                                   pause->until, UNTRACED_THREADS));
}

/* Tasks that a thread runs after the join are not the region's. */
static const Pause *last_at_barrier(const Region *region, const Seat *seat)
{
    const Pause *last = seat->next;
    while (last + 1 < seat->end && last[1].resumed && last[1].from <= region->join)
        last++;
    return last;
}

/* The barrier opens when the last thread has come, or has ended its last task in it. */
typedef struct {
    Time time, first_exit;
    LaneId cause;
    size_t missing; /* threads that the trace does not show reaching it */
} Opening;

static Opening find_opening(const Region *region)
{
    Opening opening = {INT64_MIN, INT64_MAX, NO_LANE};
    LaneId latecomer = NO_LANE;
    EACH (seat, region->seats) {
        seat->last = seat->next < seat->end ? last_at_barrier(region, seat) : NULL;
        if (!seat->last) {
            latecomer = opening.missing++ ? NO_LANE : seat->lane;
            continue;
        }
        opening.first_exit = MIN(opening.first_exit, seat->last->until);
        opening.cause = seat->last->from > opening.time ? seat->lane : opening.cause;
        opening.time = MAX(opening.time, seat->last->from);
    }
    if (opening.missing) {
        opening.time = region->teams->search->trace->coverage.window.to;
        opening.cause = latecomer;
    }
    return opening;
}

static void charge(const Region *region, const Seat *seat, const Opening *opening)
{
    const ThreadWaitNames *names = &region->teams->names;
    Name name = seat->next->kind == PAUSE_REGION_END ? names->region_end : names->barrier;
    for (const Pause *pause = seat->next; seat->lane != opening->cause && pause <= seat->last;
         pause++)
        found_add(region->found, (Wait){pause->from, MIN(pause->until, opening->time), seat->lane,
                                        opening->cause, name, -1, WAIT_THREAD_BARRIER});
}

/* Returns false if some thread has no further barrier. All threads pass the same ones in the same
 * order.
 */
static bool match_barrier(Region *region)
{
    Opening opening = find_opening(region);
    if (opening.missing == region->seats.count)
        return false;
    region->opened = opening.time;
    EACH (seat, region->seats) {
        if (!seat->last)
            continue;
        /* If the threads were never all there, the loop had no barrier. */
        if (opening.time <= opening.first_exit)
            charge(region, seat, &opening);
        else if (seat->next->kind != PAUSE_LOOP_END)
            give_up(region, seat->lane, seat->next, seat->last + 1);
        for (seat->next = seat->last + 1; seat->next < seat->end && seat->next->resumed;)
            seat->next++;
    }
    return !opening.missing;
}

/* A part of a run may begin when some threads have left a barrier and others have not. */
static void skip_passed_barrier(Region *region)
{
    Opening opening = find_opening(region);
    EACH (seat, region->seats)
        if (seat->last && !opening.missing && seat->last->until < opening.time)
            seat->next = seat->last + 1;
}

/* A thread that has ended its share before the part begins leaves no sign that it is in the team.
 */
static void doubt_early_threads(const Region *region, const Process *process)
{
    const Teams *teams = region->teams;
    Time from = teams->search->trace->coverage.window.from;
    for (const LaneId *lane = process->lanes; lane < process->lanes + process->count; lane++)
        if (teams->logs[*lane].shares.count &&
            teams->logs[*lane].shares.at[0].start > region->opened)
            found_add(region->found, wait_untraced(*lane, teams->names.region_end, from,
                                                   region->opened, UNTRACED_EDGE));
}

static void match_region(Region *region, const Process *process, Time start)
{
    const Coverage *coverage = &region->teams->search->trace->coverage;
    bool is_cut = region->seats.count && coverage->cut_before && start <= coverage->window.from;
    if (is_cut)
        skip_passed_barrier(region);
    while (!work_stopped(region->teams->search->work) && match_barrier(region)) {
    }
    if (is_cut)
        doubt_early_threads(region, process);
    EACH (seat, region->seats)
        give_up(region, seat->lane, seat->next, seat->end);
    region->seats.count = 0;
}

static void add_seat(Region *region, LaneId lane, size_t share)
{
    const ThreadLog *log = &region->teams->logs[lane];
    size_t first = log->shares.at[share].first_pause,
           end = share + 1 < log->shares.count ? log->shares.at[share + 1].first_pause
                                               : log->pauses.count;
    *PUSH(region->seats) =
        first < end ? (Seat){lane, log->pauses.at + first, log->pauses.at + end} : (Seat){lane};
}

/* The thread has been idle since the end of its previous region. */
static void add_fork(const Teams *teams, LaneId lane, LaneId leader, Time since, Time fork)
{
    if (lane != leader)
        *PUSH(teams->before_forks[lane]) =
            (Wait){MIN(since, fork), fork, lane, leader, NO_NAME, -1, WAIT_THREAD_BARRIER};
}

/* The shares of all threads by their start, with the thread's place in the process as the item. */
static Keyed *order_shares(const Teams *teams, const Process *process, size_t *count)
{
    ARRAY(Keyed) order = {0};
    for (size_t i = 0; i < process->count; i++)
        EACH (share, teams->logs[process->lanes[i]].shares)
            *PUSH(order) = (Keyed){share->start, i};
    sort_keyed_until_stopped(order.at, order.count, teams->search->work);
    *count = order.count;
    return order.at;
}

/* How far the walk through the regions has got with one thread. */
typedef struct {
    size_t shares;   /* that it has begun */
    size_t region;   /* the number of its last */
    Time idle_since; /* the join of that */
} Progress;

/* A region's shares begin after its fork and before the next. Where forks are not recorded, it ends
 * when some thread begins another share. */
static void match_regions(Region *region, const Process *process, LaneId leader)
{
    const Teams *teams = region->teams;
    const ThreadLog *leading = &teams->logs[leader];
    size_t count, forks = 0, number = 0;
    Keyed *order = order_shares(teams, process, &count);
    Progress *threads = NEW(Progress, process->count);
    Time start = 0, fork = 0;
    for (size_t i = 0; i < count && !work_stopped(teams->search->work); i++) {
        Progress *own = &threads[order[i].item];
        size_t passed = forks;
        while (forks < leading->forks.count && leading->forks.at[forks].fork <= order[i].key)
            forks++;
        if (!number || forks > passed || own->region == number) {
            match_region(region, process, start);
            number++;
            start = order[i].key;
            fork = forks > passed ? leading->forks.at[forks - 1].fork : start;
            region->join = forks > passed ? leading->forks.at[forks - 1].join : INT64_MAX;
        }
        LaneId lane = process->lanes[order[i].item];
        add_fork(teams, lane, leader,
                 own->shares ? own->idle_since : teams->search->trace->coverage.window.from, fork);
        add_seat(region, lane, own->shares);
        *own = (Progress){own->shares + 1, number, region->join};
    }
    match_region(region, process, start);
    free(threads);
    free(order);
}

/* The thread that forks, or else the first that has a share. Returns false if several fork, since
 * nothing says which threads are in whose team. */
static bool find_leader(const Teams *teams, const Process *process, LaneId *leader)
{
    size_t forkers = 0;
    *leader = NO_LANE;
    for (const LaneId *lane = process->lanes; lane < process->lanes + process->count; lane++) {
        const ThreadLog *log = &teams->logs[*lane];
        forkers += log->forks.count != 0;
        if (log->forks.count || (*leader == NO_LANE && log->shares.count))
            *leader = *lane;
    }
    return *leader != NO_LANE && forkers <= 1;
}

void team_find_waits(const Teams *teams, const Process *process, Found *found)
{
    Region region = {.teams = teams, .found = found};
    LaneId leader;
    bool is_known = find_leader(teams, process, &leader);
    if (is_known)
        match_regions(&region, process, leader);
    for (const LaneId *lane = process->lanes; lane < process->lanes + process->count; lane++) {
        const ThreadLog *log = &teams->logs[*lane];
        size_t unmatched =
            is_known && log->shares.count ? log->shares.at[0].first_pause : log->pauses.count;
        if (unmatched)
            give_up(&region, *lane, log->pauses.at, log->pauses.at + unmatched);
    }
    free(region.seats.at);
}
