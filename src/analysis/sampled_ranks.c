#include "analysis/sampled_ranks.h"

#include "analysis/useful.h"
#include "trace/derive.h"

/* Odd numbers, so that there is a majority. More than the fewest are taken while that is cheap. */
enum { FEWEST_RANKS = 3, MOST_RANKS = 7, CHEAP_ROWS = 1 << 19 };

static uint64_t rows_of(const Trace *trace, LaneId lane)
{
    uint64_t rows = 0;
    EACH (entry, trace->lanes.at[lane].tracks)
        rows += entry->track->rows.count;
    return rows;
}

static Track *recorded_stack(const Trace *trace, LaneId lane)
{
    EACH (entry, trace->lanes.at[lane].tracks)
        if (trace_type(trace, entry->type)->stack && entry->track->rows.count)
            return entry->track;
    return NULL;
}

/* Of each rank, the first lane that calls MPI, or else the first that may have functions. Lanes
 * without a rank count only in a trace that has none. */
static Ids leading_lanes(const Trace *trace, TypeId framed)
{
    Ids lanes = {0};
    Dict places = {0}; /* by rank: its place in `lanes` plus one, twice, and 1 if it calls MPI */
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (lane->device || (trace->ranks && lane->rank == NO_RANK) || !rows_of(trace, *id) ||
            (framed == NO_TYPE && !recorded_stack(trace, *id)))
            continue;
        int64_t key = trace->ranks ? lane->rank : (int64_t)*id;
        uint64_t *place = dict_put(&places, 0, KEY(key));
        bool calls_mpi = !(*place % 2) && mpi_track(trace, *id);
        if (!*place) {
            *PUSH(lanes) = *id;
            *place = 2 * lanes.count;
        }
        if (calls_mpi) {
            lanes.at[*place / 2 - 1] = *id;
            ++*place;
        }
    }
    dict_free(&places);
    return lanes;
}

static void thin_out(const Trace *trace, Ids *lanes)
{
    uint64_t rows = 0;
    EACH (lane, *lanes)
        rows += rows_of(trace, *lane);
    size_t count = MOST_RANKS;
    while (count > FEWEST_RANKS && rows / MAX(lanes->count, 1) * count > CHEAP_ROWS)
        count -= 2;
    for (size_t i = 0; i < count && count < lanes->count; i++)
        lanes->at[i] = lanes->at[i * (lanes->count - 1) / (count - 1)];
    lanes->count = MIN(lanes->count, count);
}

void sampled_ranks_find(SampledRanks *sample, const Trace *trace, Work *work)
{
    *sample = (SampledRanks){.pool = POOL_INITIALIZER};
    TypeId framed = trace_type_from(trace, ORIGIN_STACK_EVENTS);
    Ids lanes = leading_lanes(trace, framed);
    thin_out(trace, &lanes);
    bool made = cache_readiness(trace->cache, framed) == TRACKS_MADE;
    if (framed != NO_TYPE && !made)
        sample->made = derive_apart(trace, framed, &lanes, &sample->pool, work);
    for (size_t i = 0; i < lanes.count; i++) {
        Track *track = sample->made.count ? sample->made.at[i]
                       : made             ? trace_track(trace, lanes.at[i], framed)
                                          : mpi_track(trace, lanes.at[i]);
        track = track ? track : recorded_stack(trace, lanes.at[i]);
        if (track && track->rows.count)
            *PUSH(sample->tracks) = track;
    }
    free(lanes.at);
}

void sampled_ranks_free(SampledRanks *sample)
{
    EACH (track, sample->made)
        track_free(*track);
    free((void *)sample->made.at);
    free((void *)sample->tracks.at);
    pool_free(&sample->pool);
}
