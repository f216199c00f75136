#include "trace/derivation.h"

#include "base/sort.h"

Derivation *derivation_begin(const Trace *trace)
{
    Derivation *derivation = NEW(Derivation, 1);
    derivation->trace = trace;
    derivation->mark = pool_mark(&trace->cache->pool);
    return derivation;
}

Track *derivation_add_track(Derivation *derivation, size_t worker, LaneId lane, TypeId type,
                            int columns)
{
    enum { TIME_COLUMNS = 2 }; /* the start and the length */
    Track *track = track_new(&derivation->trace->cache->pool, lane, type, columns, TIME_COLUMNS);
    *PUSH(derivation->of_worker[worker]) = track;
    return track;
}

static int by_type(const void *a, const void *b)
{
    return ORDER(((const TypedTrack *)a)->type, ((const TypedTrack *)b)->type);
}

/* A lane's list in the cache begins as a copy of its recorded tracks. */
static void add_to_lane(const Trace *trace, Track *track)
{
    Cache *cache = trace->cache;
    if (!cache->tracks) {
        cache->tracks = NEW(Tracks, trace->lanes.count);
        cache->lanes = trace->lanes.count;
    }
    Tracks *tracks = &cache->tracks[track->lane];
    if (!tracks->count)
        EACH (entry, trace->lanes.at[track->lane].tracks)
            tracks_append(tracks, entry->track);
    tracks_append(tracks, track);
}

static void order_lanes(const Cache *cache)
{
    for (Tracks *tracks = cache->tracks; tracks && tracks < cache->tracks + cache->lanes;
         tracks++) {
        uint32_t ordered = 1;
        while (ordered < tracks->count && tracks->at[ordered - 1].type < tracks->at[ordered].type)
            ordered++;
        if (ordered < tracks->count)
            SORT(*tracks, by_type);
    }
}

void derivation_list_tracks(const Trace *trace, size_t first)
{
    const TrackList *owned = &trace->cache->owned;
    for (size_t i = first; i < owned->count; i++)
        if (!owned->at[i]->level)
            add_to_lane(trace, owned->at[i]);
    order_lanes(trace->cache);
}

static void end(Derivation *derivation, const Work *work, bool whole)
{
    const Trace *trace = derivation->trace;
    size_t first = trace->cache->owned.count;
    for (size_t worker = 0; worker < work->jobs; worker++) {
        EACH (track, derivation->of_worker[worker]) {
            if (whole && ((*track)->rows.count || trace_type(trace, (*track)->type)->gap))
                *PUSH(trace->cache->owned) = *track;
            else
                track_free(*track);
        }
        free((void *)derivation->of_worker[worker].at);
    }
    if (whole)
        derivation_list_tracks(trace, first);
    else
        pool_rewind(&trace->cache->pool, derivation->mark);
    free(derivation);
}

bool derivation_end(Derivation *derivation, Work *work)
{
    bool whole = !work_stopped(work);
    end(derivation, work, whole);
    return whole;
}

void derivation_discard(Derivation *derivation, const Work *work)
{
    end(derivation, work, false);
}
