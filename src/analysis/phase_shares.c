#include "analysis/phase_shares.h"

#include "base/sort.h"
#include "trace/derive.h"
#include "trace/index.h"

typedef struct {
    const Trace *trace;
    TrackList tracks;
    Window window;
    Tally *tallies;
    PhaseShare **sums; /* for each thread, by name */
} Summing;

static void sum_lane(void *context, size_t item, size_t worker)
{
    const Summing *summing = context;
    const Track *track = summing->tracks.at[item];
    Tally *tally = &summing->tallies[worker];
    TrackPoint from = track_point(track, summing->window.from, 0);
    tally_self(tally, track, from, track_point(track, summing->window.to, from.row));
    EACH (name, tally->names) {
        PhaseShare *sum = &summing->sums[worker][*name];
        sum->total += tally->self[*name];
        sum->most = MAX(sum->most, tally->self[*name]);
        sum->sides |= side_of_lane(summing->trace, track->lane);
    }
    tally_clear(tally);
}

static int by_total(const void *a, const void *b, void *trace)
{
    const PhaseShare *left = a, *right = b;
    return left->total != right->total
               ? ORDER(right->total, left->total)
               : text_compare(trace_text(trace, left->name), trace_text(trace, right->name));
}

static void sum_up(PhaseShares *shares, const Trace *trace, Summing *summing, Name gap, Work *work)
{
    size_t names = trace_name_count(trace);
    summing->tallies = tallies_new(trace, work->jobs);
    summing->sums = NEW(PhaseShare *, work->jobs);
    for (size_t job = 0; job < work->jobs; job++)
        summing->sums[job] = NEW(PhaseShare, names);
    work_each(work, summing->tracks.count, sum_lane, summing);
    for (Name name = 1; name < names; name++) {
        PhaseShare sum = {.name = name};
        for (size_t job = 0; job < work->jobs; job++) {
            sum.total += summing->sums[job][name].total;
            sum.sides |= summing->sums[job][name].sides;
            sum.most = MAX(sum.most, summing->sums[job][name].most);
        }
        if (sum.total && name != gap)
            *PUSH(shares->all) = sum;
    }
    SORT_UNTIL_STOPPED(shares->all, by_total, (void *)trace, work);
    for (size_t job = 0; job < work->jobs; job++)
        free(summing->sums[job]);
    free((void *)summing->sums);
    tallies_free(summing->tallies, work->jobs);
}

Ids phase_shares_idle_lanes(const UsefulTracks *useful)
{
    Ids lanes = {0};
    TypeId type = trace_type_from(useful->trace, ORIGIN_BURSTS);
    for (size_t i = 0; !useful->by_cpu && i < useful->hosts; i++)
        if (!trace_track(useful->trace, useful->tracks.at[i]->lane, type))
            *PUSH(lanes) = useful->tracks.at[i]->lane;
    return lanes;
}

bool phase_shares_of(PhaseShares *shares, const UsefulTracks *useful, const Selection *selection,
                     Work *work, Error *error)
{
    const Trace *trace = useful->trace;
    *shares = (PhaseShares){0};
    TypeId type = trace_type_from(trace, ORIGIN_BURSTS);
    if (!derive_tracks(trace, &type, type != NO_TYPE, work, error))
        return false;
    Summing summing = {trace, .window = selection->window};
    EACH (lane, selection->lanes)
        if (type != NO_TYPE && trace_track(trace, *lane, type))
            *PUSH(summing.tracks) = trace_track(trace, *lane, type);
    if (summing.tracks.count) {
        Ids idle = phase_shares_idle_lanes(useful);
        shares->lanes[SIDE_HOSTS] = idle.count;
        LaneId before = NO_LANE;
        EACH (track, summing.tracks) {
            LaneId lane = (*track)->lane;
            shares->lanes[side_of_lane(trace, lane)] += side_gains_lane(trace, lane, before);
            before = lane;
        }
        shares->lanes[SIDE_HOSTS | SIDE_DEVICES] =
            shares->lanes[SIDE_HOSTS] + shares->lanes[SIDE_DEVICES];
        free(idle.at);
        sum_up(shares, trace, &summing, trace_type(trace, type)->gap, work);
    }
    free((void *)summing.tracks.at);
    return work_finished(work, error);
}
