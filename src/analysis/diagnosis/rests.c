#include "analysis/diagnosis/rests.h"

#include "base/sort.h"
#include "trace/derive.h"

typedef struct {
    const Ledgers *ledgers;
    const Efficiency *efficiency;
    const Waits *waits;
    TypeId flushes; /* of states, or NO_TYPE */
    Tally *tallies;
    Rest *rests;
} Measuring;

static TypeId make_flushes(const Trace *trace, Work *work)
{
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind != KIND_EVENT || type->meaning != MEANING_FLUSH || !type->used)
            continue;
        TypeId states = derive_states(trace, id);
        return derive_tracks(trace, &states, 1, work, &(Error){0}) ? states : NO_TYPE;
    }
    return NO_TYPE;
}

/* The time in which the track is in a state, or for MPI calls, in a call. */
static Time time_inside(const Measuring *measuring, const Track *track, bool calls, Tally *tally)
{
    const Trace *trace = measuring->ledgers->trace;
    Window window = measuring->ledgers->window;
    if (!track)
        return 0;
    TrackPoint first = track_point(track, window.from, 0);
    tally_self(tally, track, first, track_point(track, window.to, first.row));
    Time time = 0;
    EACH (name, tally->names)
        time += *name && (!calls || trace_role(trace, *name) >= ROLE_MPI) ? tally->self[*name] : 0;
    tally_clear(tally);
    return time;
}

static Time pausing_in_mpi(const Ledger *ledger)
{
    Time time = 0;
    EACH (pause, ledger->pauses)
        if (pause->kind <= WAIT_COLLECTIVE ||
            (pause->kind == PAUSE_UNTRACED && pause->untraced != UNTRACED_THREADS))
            time += stretch_length(pause->time);
    return time;
}

static void measure(void *context, size_t item, size_t worker)
{
    const Measuring *measuring = context;
    const Trace *trace = measuring->ledgers->trace;
    const UsefulTracks *useful = &measuring->efficiency->useful;
    const Ledger *ledger = &measuring->ledgers->all.at[item];
    Window window = measuring->ledgers->window;
    Tally *tally = &measuring->tallies[worker];
    bool hides =
        trace->activity.type || measuring->efficiency->length < (double)(window.to - window.from);
    const Track *states = hides && useful->hosts ? useful_states(useful, ledger->lane) : NULL;
    LaneTime hidden =
        states ? useful_time(useful, states, window, &(size_t){0}, tally) : (LaneTime){0};
    Time *own = measuring->rests[item].own,
         left = window.to - window.from - ledger->computing - ledger->pausing - hidden.unobserved,
         calls = time_inside(measuring, mpi_track(trace, ledger->lane), true, tally) +
                 hidden.hidden_mpi - pausing_in_mpi(ledger);
    const Track *flushes =
        measuring->flushes == NO_TYPE ? NULL : trace_track(trace, ledger->lane, measuring->flushes);
    Time flushing = time_inside(measuring, flushes, false, tally);
    left -= own[REST_FLUSH] = CLAMP(flushing, 0, MAX(left, 0));
    left -= own[measuring->waits ? REST_TRANSFER : REST_CALLS] = CLAMP(calls, 0, MAX(left, 0));
    /* Where computing and calls are both recorded, nothing is left but calls that are not. */
    bool unrecorded = trace_type(trace, useful->type)->hides_waiting && !useful->outside_mpi;
    const Lane *lane = &trace->lanes.at[ledger->lane];
    Time absent = window.to - window.from - window_clip(window, lane->start, lane->end);
    own[REST_OTHER] = MAX(unrecorded ? MIN(absent, left) : left, 0);
    own[REST_CALLS] += MAX(left - own[REST_OTHER], 0);
}

Time rests_median(const Ledgers *ledgers, const Rest *rests, RestKind kind)
{
    ARRAY(Keyed) times = {0};
    EACH (ledger, ledgers->all)
        if (ledger->leads)
            *PUSH(times) = (Keyed){rests[ledger - ledgers->all.at].own[kind], 0};
    sort_keyed(times.at, times.count);
    Time median = times.count ? times.at[(times.count - 1) / 2].key : 0;
    free(times.at);
    return median;
}

/* A lane keeps others waiting by what it has more of than they do. If that is too little to explain
 * the waiting, all kinds share it by their size. */
static void share_out(Rest *rest, const Time medians[REST_KINDS], bool counts, double waiting)
{
    enum { SMALL_PART = 10 };
    double weights[REST_KINDS], sum = 0;
    for (size_t kind = 0; kind < REST_KINDS; kind++)
        sum += weights[kind] =
            (double)MAX(rest->own[kind] - medians[kind], 0) + (double)rest->own[kind] / SMALL_PART;
    for (size_t kind = 0; kind < REST_KINDS; kind++)
        rest->cost[kind] =
            (counts ? (double)rest->own[kind] : 0) + (sum > 0 ? waiting * weights[kind] / sum
                                                      : kind == REST_OTHER ? waiting
                                                                           : 0);
}

Rest *rests_of(const Ledgers *ledgers, const Delays *delays, const Efficiency *efficiency,
               const Waits *waits, Work *work)
{
    Measuring measuring = {ledgers, efficiency, waits, make_flushes(ledgers->trace, work)};
    measuring.tallies = tallies_new(ledgers->trace, work->jobs);
    measuring.rests = NEW(Rest, ledgers->all.count);
    work_each(work, ledgers->all.count, measure, &measuring);
    tallies_free(measuring.tallies, work->jobs);
    Time medians[REST_KINDS];
    for (size_t kind = 0; kind < REST_KINDS; kind++)
        medians[kind] = rests_median(ledgers, measuring.rests, (RestKind)kind);
    for (size_t i = 0; i < ledgers->all.count; i++)
        share_out(&measuring.rests[i], medians, ledgers->all.at[i].selected, delays->rest[i]);
    return measuring.rests;
}
