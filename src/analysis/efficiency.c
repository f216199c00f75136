#include "analysis/efficiency.h"

#include <math.h>

typedef struct {
    const UsefulTracks *useful;
    const TrackList *tracks;
    Window window;
    Tally *tallies;
    LaneTime *times;
} Measuring;

static void measure_lane(void *context, size_t item, size_t worker)
{
    const Measuring *measuring = context;
    const Track *track = measuring->tracks->at[item];
    measuring->times[item] =
        track ? useful_time(measuring->useful, track, measuring->window, &(size_t){0},
                            &measuring->tallies[worker])
              : (LaneTime){.useful = measuring->window.to - measuring->window.from};
}

/* A track that is NULL counts as useful throughout. The caller frees the times. */
static LaneTime *measure(const UsefulTracks *useful, const TrackList *tracks, Window window,
                         Work *work)
{
    Measuring measuring = {useful, tracks, window, tallies_new(useful->trace, work->jobs),
                           NEW(LaneTime, tracks->count)};
    work_each(work, tracks->count, measure_lane, &measuring);
    tallies_free(measuring.tallies, work->jobs);
    return measuring.times;
}

static Factors factors_of(const Time *times, size_t count, double length, Wide *total, Time *most)
{
    *total = *most = 0;
    for (size_t i = 0; i < count; i++) {
        *total += times[i];
        *most = MAX(*most, times[i]);
    }
    double mean = (double)*total / (double)count;
    return (Factors){mean / length, mean / (double)MAX(*most, 1), (double)*most / length};
}

static int32_t rank_of(const UsefulTracks *useful, size_t index)
{
    return useful->trace->lanes.at[useful->tracks.at[index]->lane].rank;
}

static bool has_threads(const UsefulTracks *useful)
{
    Dict seen = {0};
    bool repeats = false;
    for (size_t i = 0; i < useful->hosts && !useful->by_cpu; i++) {
        int32_t rank = rank_of(useful, i);
        repeats |= rank != NO_RANK && (*dict_put(&seen, 0, KEY(rank)))++;
    }
    dict_free(&seen);
    return repeats;
}

typedef Track *TrackFinder(const UsefulTracks *useful, LaneId lane);

/* For each of the useful tracks, the times of its rank's first lane that has such a track as `find`
 * gives. The caller frees them. Returns NULL if no rank has one. */
static LaneTime *measure_ranks(const UsefulTracks *useful, const UsefulTracks *as,
                               TrackFinder *find, Window window, Work *work)
{
    const Trace *trace = useful->trace;
    TrackList tracks = {0};
    Dict places = {0};    /* in `tracks`, by rank */
    *PUSH(tracks) = NULL; /* for the ranks that have none */
    EACH (track, useful->tracks)
        dict_put(&places, 0, KEY(trace->lanes.at[(*track)->lane].rank));
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        uint64_t *place = dict_find(&places, 0, KEY(lane->rank));
        Track *track = place && !*place && !lane->device ? find(as, *id) : NULL;
        if (track) {
            *place = tracks.count;
            *PUSH(tracks) = track;
        }
    }
    LaneTime *of_rank = measure(as, &tracks, window, work),
             *times = tracks.count > 1 ? NEW(LaneTime, useful->tracks.count) : NULL;
    for (size_t i = 0; times && i < useful->tracks.count; i++)
        times[i] =
            of_rank[*dict_put(&places, 0, KEY(trace->lanes.at[useful->tracks.at[i]->lane].rank))];
    free(of_rank);
    free((void *)tracks.at);
    dict_free(&places);
    return times;
}

/* The figures of the tracks, before time with tracing off is taken out. */
typedef struct {
    Window window;
    LaneTime *own;
    LaneTime *of_rank; /* by its first thread, which is the one that turns tracing off */
} Measured;

static Time observed(const Measured *measured, size_t index)
{
    return measured->window.to - measured->window.from - measured->of_rank[index].unobserved;
}

static Time scaled(const Efficiency *efficiency, const Measured *measured, size_t index, Time time)
{
    double own = (double)observed(measured, index);
    return own == efficiency->length ? time : llround((double)time * efficiency->length / own);
}

static void leave_out_untraced(Efficiency *efficiency, Measured *measured)
{
    UsefulTracks *useful = &efficiency->useful;
    size_t kept = 0, hosts = 0;
    Wide sum = 0;
    for (size_t i = 0; i < useful->tracks.count; i++) {
        if (!observed(measured, i))
            continue;
        sum += observed(measured, i);
        hosts += i < useful->hosts;
        measured->own[kept] = measured->own[i];
        measured->of_rank[kept] = measured->of_rank[i];
        useful->tracks.at[kept++] = useful->tracks.at[i];
    }
    efficiency->untraced = useful->tracks.count - kept;
    efficiency->length = kept ? (double)(sum / (Wide)kept) : 0;
    useful->tracks.count = kept;
    useful->hosts = hosts;
}

static Track *calls_of(const UsefulTracks *useful, LaneId lane)
{
    return mpi_track(useful->trace, lane);
}

/* Each host thread stands for the time that its rank is outside MPI, which weights ranks by their
 * threads. Returns false if the trace shows no MPI. */
static bool split_off_mpi(Efficiency *efficiency, const Measured *measured, Work *work)
{
    Efficiency hosts = efficiency_side(efficiency, false);
    size_t count = hosts.useful.tracks.count;
    UsefulTracks as = {.trace = hosts.useful.trace, .outside_mpi = true};
    LaneTime *outside = measure_ranks(&hosts.useful, &as, calls_of, measured->window, work);
    bool has_mpi = outside;
    Time *times = NEW(Time, count);
    for (size_t i = 0; i < count; i++) {
        const LaneTime *rank = &measured->of_rank[i];
        Time time = outside ? outside[i].useful : measured->window.to - measured->window.from;
        times[i] =
            scaled(efficiency, measured, i, MAX(time - rank->unobserved - rank->hidden_mpi, 0));
        has_mpi |= rank->hidden_mpi > 0;
    }
    Factors all = hosts.all,
            mpi = factors_of(times, count, efficiency->length, &(Wide){0}, &(Time){0});
    efficiency->mpi = mpi;
    efficiency->threads =
        (Factors){all.parallel / MAX(mpi.parallel, 1e-300), all.balance / MAX(mpi.balance, 1e-300),
                  all.communication / MAX(mpi.communication, 1e-300)};
    free(times);
    free(outside);
    /* In burst mode, MPI's time is known only from the sums. */
    return has_mpi && !as.trace->lacks_bursts && mpi.parallel > 0;
}

/* Whether each track is of the only lane of its rank. */
static bool is_one_for_each_rank(const UsefulTracks *useful)
{
    return useful->by_cpu || !useful->trace->ranks ||
           useful->trace->ranks == useful->trace->order.count;
}

static bool work_out(Efficiency *efficiency, Measured *measured, Work *work, Error *error)
{
    const UsefulTracks *useful = &efficiency->useful;
    measured->own = measure(useful, &useful->tracks, measured->window, work);
    if (!is_one_for_each_rank(useful) && !useful->outside_mpi)
        measured->of_rank = measure_ranks(useful, useful, useful_states, measured->window, work);
    if (!measured->of_rank)
        measured->of_rank = memcpy(NEW(LaneTime, useful->tracks.count), measured->own,
                                   useful->tracks.count * sizeof(LaneTime));
    if (!work_finished(work, error))
        return false;
    leave_out_untraced(efficiency, measured);
    if (!useful->tracks.count)
        return FAIL(error, ERROR_UNAVAILABLE, "tracing is off throughout this window");
    efficiency->times = NEW(Time, useful->tracks.count);
    for (size_t i = 0; i < useful->tracks.count; i++)
        efficiency->times[i] = scaled(efficiency, measured, i, measured->own[i].useful);
    efficiency->all = factors_of(efficiency->times, useful->tracks.count, efficiency->length,
                                 &efficiency->total, &efficiency->most);
    if (!efficiency->most)
        return FAIL(error, ERROR_UNAVAILABLE, "no lane computes in this window");
    for (size_t i = 0; i < useful->hosts; i++)
        efficiency->hidden_mpi += (double)measured->of_rank[i].hidden_mpi /
                                  (double)observed(measured, i) / (double)useful->hosts;
    efficiency->threaded = has_threads(useful);
    if (!efficiency->threaded && (!useful->hosts || useful->hosts == useful->tracks.count))
        return true;
    if (!mpi_prepare(useful->trace, work, error))
        return false;
    efficiency->has_mpi = split_off_mpi(efficiency, measured, work);
    return work_finished(work, error);
}

bool efficiency_of(Efficiency *efficiency, const Trace *trace, const Selection *selection,
                   Work *work, Error *error)
{
    *efficiency = (Efficiency){0};
    Measured measured = {.window = selection->window};
    if (!useful_find(&efficiency->useful, trace, selection, work, error))
        return false;
    if (measured.window.to == measured.window.from)
        return FAIL(error, ERROR_UNAVAILABLE, "the window has no length");
    bool known = work_out(efficiency, &measured, work, error);
    free(measured.own);
    free(measured.of_rank);
    return known;
}

Efficiency efficiency_side(const Efficiency *efficiency, bool devices)
{
    Efficiency side = *efficiency;
    side.useful = useful_side(&efficiency->useful, devices);
    side.times += devices ? efficiency->useful.hosts : 0;
    side.all =
        factors_of(side.times, side.useful.tracks.count, side.length, &side.total, &side.most);
    side.threaded &= !devices;
    side.hidden_mpi = devices ? 0 : side.hidden_mpi;
    return side;
}

void efficiency_free(Efficiency *efficiency)
{
    useful_free(&efficiency->useful);
    free(efficiency->times);
}
