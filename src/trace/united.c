#include "trace/united.h"

#include "base/sort.h"
#include "trace/index.h"
#include "trace/innermost.h"

typedef struct {
    Time from, to;
    Name name;
    LaneId lane;
} Piece;

/* The states that go into one track. */
typedef struct {
    ARRAY(Piece) pieces;
    const TrackList *sources; /* to take them from, unless they are there already */
    TypeId type;
    int64_t cpu;
    Track *track;
    bool overlap;
} Share;

typedef struct {
    const Trace *trace;
    Work *work;
    ARRAY(Share) shares;
} Uniting;

static void gather_computing(const Uniting *uniting, Share *share)
{
    const Trace *trace = uniting->trace;
    EACH (source, *share->sources) {
        InnermostWalk walk = innermost_walk(*source, trace->start, trace->end, 0);
        while (!work_stopped(uniting->work) && innermost_next(&walk))
            if (trace_role(trace, innermost_name(&walk)) == ROLE_COMPUTE)
                *PUSH(share->pieces) =
                    (Piece){walk.from, walk.to, innermost_name(&walk), (*source)->lane};
    }
}

/* Where pieces overlap, the one that began first goes on. */
static void make_track(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Uniting *uniting = context;
    Share *share = &uniting->shares.at[item];
    if (share->sources)
        gather_computing(uniting, share);
    size_t count = share->pieces.count;
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){share->pieces.at[i].from, i};
    sort_keyed_until_stopped(order, count, uniting->work);
    LaneId lane = share->sources ? share->sources->at[0]->lane : share->pieces.at[0].lane;
    share->track = track_new(&uniting->trace->cache->pool, lane, share->type, FLAT_COLUMNS, 2);
    Time reach = INT64_MIN;
    for (size_t i = 0; i < count && !work_stopped(uniting->work); i++) {
        const Piece *piece = &share->pieces.at[order[i].item];
        share->overlap |= piece->from < reach;
        Time from = MAX(piece->from, reach);
        int64_t values[FLAT_COLUMNS] = {[STATE_START] = from,
                                        [STATE_SPAN] = piece->to - from,
                                        [STATE_NAME] = piece->name,
                                        [STATE_DETAIL] = share->cpu,
                                        [STATE_FLAGS] = (int64_t)piece->lane << FLAG_BITS};
        if (piece->to > from)
            series_add(&share->track->rows, values, FLAT_COLUMNS, TEXT(""));
        reach = MAX(reach, piece->to);
    }
    series_seal(&share->track->rows);
    free(order);
}

/* Returns false, and keeps no track, if it was stopped. */
static bool make_tracks(Uniting *uniting)
{
    Cache *cache = uniting->trace->cache;
    PoolMark mark = pool_mark(&cache->pool);
    work_each(uniting->work, uniting->shares.count, make_track, uniting);
    bool whole = !work_stopped(uniting->work);
    EACH (share, uniting->shares) {
        free(share->pieces.at);
        if (whole)
            cache_own_united(cache, share->track);
        else if (share->track)
            track_free(share->track);
    }
    if (!whole)
        pool_rewind(&cache->pool, mark);
    return whole;
}

static void index_if_wanted(const Trace *trace, const TrackList *tracks, Work *work)
{
    if (trace->cache->indexed)
        index_tracks(trace, tracks, work);
}

TrackList united_computing(const Trace *trace, const TrackList *lists, size_t count, Work *work)
{
    Uniting uniting = {trace, work};
    for (const TrackList *list = lists; count && list < lists + count; list++)
        if (list->count > 1 && !cache_united(trace->cache, UNITED_DEVICE, list))
            *PUSH(uniting.shares) = (Share){.sources = list, .type = list->at[0]->type};
    bool whole = make_tracks(&uniting);
    for (size_t i = 0; whole && i < uniting.shares.count; i++) {
        United united = {0};
        *PUSH(united.tracks) = uniting.shares.at[i].track;
        cache_add_united(trace->cache, UNITED_DEVICE, uniting.shares.at[i].sources, united);
    }
    free(uniting.shares.at);
    TrackList tracks = {0};
    for (const TrackList *list = lists; whole && count && list < lists + count; list++)
        *PUSH(tracks) = list->count == 1
                            ? list->at[0]
                            : cache_united(trace->cache, UNITED_DEVICE, list)->tracks.at[0];
    index_if_wanted(trace, &tracks, work);
    return tracks;
}

/* Returns false if some of its states name no CPU. `places` has each CPU's share, plus one. */
static bool deal_out(Uniting *uniting, Dict *places, const Track *track, bool computing)
{
    const Trace *trace = uniting->trace;
    bool all = true;
    InnermostWalk walk = innermost_walk(track, trace->start, trace->end, 0);
    while (!work_stopped(uniting->work) && innermost_next(&walk)) {
        Name name = innermost_name(&walk);
        Role role = trace_role(trace, name);
        if (!name || role == ROLE_IDLE || (computing && role != ROLE_COMPUTE))
            continue;
        int64_t cpu = series_get(&track->rows, walk.row, STATE_DETAIL);
        all &= cpu != 0;
        if (!cpu)
            continue;
        uint64_t *place = dict_put(places, 0, KEY(cpu));
        if (!*place) {
            *PUSH(uniting->shares) = (Share){.type = track->type, .cpu = cpu};
            *place = uniting->shares.count;
        }
        *PUSH(uniting->shares.at[*place - 1].pieces) =
            (Piece){walk.from, walk.to, name, track->lane};
    }
    return all;
}

static int by_cpu(const void *a, const void *b)
{
    return ORDER(((const Share *)a)->cpu, ((const Share *)b)->cpu);
}

const United *united_by_cpu(const Trace *trace, const TrackList *tracks, bool computing, Work *work)
{
    UnitedKind kind = computing ? UNITED_COMPUTING_CPUS : UNITED_CPUS;
    if (!cache_united(trace->cache, kind, tracks)) {
        Uniting uniting = {trace, work};
        United united = {.placed = true};
        Dict places = {0};
        EACH (track, *tracks)
            united.placed &= deal_out(&uniting, &places, *track, computing);
        dict_free(&places);
        SORT(uniting.shares, by_cpu);
        bool whole = make_tracks(&uniting);
        for (size_t i = 0; whole && i < uniting.shares.count; i++) {
            *PUSH(united.tracks) = uniting.shares.at[i].track;
            united.overlap |= uniting.shares.at[i].overlap;
        }
        free(uniting.shares.at);
        if (!whole)
            return NULL;
        cache_add_united(trace->cache, kind, tracks, united);
    }
    const United *united = cache_united(trace->cache, kind, tracks);
    index_if_wanted(trace, &united->tracks, work);
    return united;
}
