#include "analysis/efficiency.h"

typedef struct {
    const UsefulTracks *useful;
    Window window;
    Tally *tallies;
    Time *times;
} Measuring;

static void measure_lane(void *context, size_t item, size_t worker)
{
    const Measuring *measuring = context;
    const Track *track = measuring->useful->tracks.at[item];
    measuring->times[item] = track ? useful_time(measuring->useful, track, measuring->window,
                                                 &(size_t){0}, &measuring->tallies[worker])
                                   : measuring->window.to - measuring->window.from;
}

/* A track that is NULL counts as useful throughout. */
static Time *measure(const UsefulTracks *useful, Window window, Work *work)
{
    Measuring measuring = {useful, window, tallies_new(useful->trace, work->jobs),
                           NEW(Time, useful->tracks.count)};
    work_each(work, useful->tracks.count, measure_lane, &measuring);
    tallies_free(measuring.tallies, work->jobs);
    return measuring.times;
}

static Factors factors_of(const Time *times, size_t count, Window window, Wide *total, Time *most)
{
    *total = *most = 0;
    for (size_t i = 0; i < count; i++) {
        *total += times[i];
        *most = MAX(*most, times[i]);
    }
    double mean = (double)*total / (double)count, length = (double)(window.to - window.from);
    return (Factors){mean / length, mean / (double)MAX(*most, 1), (double)*most / length};
}

static bool has_threads(const UsefulTracks *useful)
{
    Dict seen = {0};
    bool repeats = false;
    EACH (track, useful->tracks) {
        int32_t rank = useful->trace->lanes.at[(*track)->lane].rank;
        repeats |= rank != NO_RANK && (*dict_put(&seen, 0, KEY(rank)))++;
    }
    dict_free(&seen);
    return repeats;
}

/* For each computing thread, the time that its rank is outside MPI. A rank is measured once, on
 * its first lane that makes MPI calls. The caller frees the times. */
static Time *measure_outside_mpi(const UsefulTracks *useful, Window window, Work *work, bool *calls)
{
    const Trace *trace = useful->trace;
    UsefulTracks outside = {.trace = trace, .outside_mpi = true};
    Dict places = {0};            /* in outside.tracks, by rank */
    *PUSH(outside.tracks) = NULL; /* for the ranks that make none */
    EACH (track, useful->tracks)
        dict_put(&places, 0, KEY(trace->lanes.at[(*track)->lane].rank));
    EACH (lane, trace->order) {
        uint64_t *place = dict_find(&places, 0, KEY(trace->lanes.at[*lane].rank));
        Track *track = place && !*place ? mpi_track(trace, *lane) : NULL;
        if (track) {
            *place = outside.tracks.count;
            *PUSH(outside.tracks) = track;
        }
    }
    *calls = outside.tracks.count > 1;
    Time *of_rank = measure(&outside, window, work), *times = NEW(Time, useful->tracks.count);
    for (size_t i = 0; i < useful->tracks.count; i++)
        times[i] =
            of_rank[*dict_put(&places, 0, KEY(trace->lanes.at[useful->tracks.at[i]->lane].rank))];
    free(of_rank);
    useful_free(&outside);
    dict_free(&places);
    return times;
}

/* Each thread stands for the time that its rank is outside MPI, which weights ranks by threads.
 * Returns false if the ranks communicate in a way that the trace does not show as MPI calls. */
static bool split_hybrid(Efficiency *efficiency, Window window, Work *work)
{
    const UsefulTracks *useful = &efficiency->useful;
    bool calls;
    Time *times = measure_outside_mpi(useful, window, work, &calls);
    Factors all = efficiency->all,
            mpi = factors_of(times, useful->tracks.count, window, &(Wide){0}, &(Time){0});
    efficiency->mpi = mpi;
    efficiency->threads =
        (Factors){all.parallel / MAX(mpi.parallel, 1e-300), all.balance / MAX(mpi.balance, 1e-300),
                  all.communication / MAX(mpi.communication, 1e-300)};
    free(times);
    return (calls || useful->trace->ranks == 1) && mpi.parallel > 0;
}

bool efficiency_of(Efficiency *efficiency, const Trace *trace, const Selection *selection,
                   Work *work, Error *error)
{
    *efficiency = (Efficiency){0};
    Window window = selection->window;
    if (!useful_find(&efficiency->useful, trace, selection, work, error))
        return false;
    if (window.to == window.from)
        return FAIL(error, ERROR_UNAVAILABLE, "the window has no length");
    efficiency->times = measure(&efficiency->useful, window, work);
    efficiency->all = factors_of(efficiency->times, efficiency->useful.tracks.count, window,
                                 &efficiency->total, &efficiency->most);
    if (!work_finished(work, error))
        return false;
    if (!efficiency->most)
        return FAIL(error, ERROR_UNAVAILABLE, "no lane computes in this window");
    efficiency->threaded = has_threads(&efficiency->useful);
    if (!efficiency->threaded)
        return true;
    if (!mpi_prepare(trace, work, error))
        return false;
    efficiency->hybrid = split_hybrid(efficiency, window, work);
    return work_finished(work, error);
}

void efficiency_free(Efficiency *efficiency)
{
    useful_free(&efficiency->useful);
    free(efficiency->times);
}
