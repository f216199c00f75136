#include "analysis/useful.h"

#include "analysis/devices.h"
#include "trace/derive.h"
#include "trace/united.h"

bool mpi_prepare(const Trace *trace, Work *work, Error *error)
{
    TypeId type = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    return derive_tracks(trace, &type, type != NO_TYPE, work, error);
}

bool useful_can_tell(const Trace *trace, Error *error)
{
    if (trace->coverage.lacks_useful)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "useful time is worked out from other types, and this cut has one only");
    if (trace->coverage.short_files)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "a file is cut, so its lanes lack records that the others have");
    return !trace->coverage.ragged ||
           FAIL(error, ERROR_UNAVAILABLE,
                "the input is incomplete and not in time order, so any lane may lack records");
}

static TrackList tracks_of(const UsefulTracks *useful, const Ids *lanes, int priority)
{
    TrackList tracks = {0};
    EACH (lane, *lanes) {
        Track *track = useful->outside_mpi ? mpi_track(useful->trace, *lane)
                                           : computing_track(useful->trace, *lane, priority);
        if (track)
            *PUSH(tracks) = track;
    }
    return tracks;
}

/* Whether there are more threads than CPUs, and no two compute on one at the same time. */
static bool threads_take_turns(const UsefulTracks *useful, int priority, Work *work)
{
    const Trace *trace = useful->trace;
    if (useful->outside_mpi || !trace_may_share_cpus(trace) || devices_in(trace))
        return false;
    TrackList all = tracks_of(useful, &trace->order, priority);
    const United *cpus = all.count > trace->cpus ? united_by_cpu(trace, &all, true, work) : NULL;
    free((void *)all.at);
    return cpus && cpus->placed && !cpus->overlap;
}

static void take_cpus(UsefulTracks *useful, const TrackList *threads, Work *work)
{
    const United *cpus = united_by_cpu(useful->trace, threads, true, work);
    for (size_t i = 0; cpus && i < cpus->tracks.count; i++)
        *PUSH(useful->tracks) = cpus->tracks.at[i];
    useful->hosts = useful->tracks.count;
}

static void take_hosts_and_devices(UsefulTracks *useful, const TrackList *lanes, Work *work)
{
    EACH (track, *lanes)
        if (!useful->trace->lanes.at[(*track)->lane].device)
            *PUSH(useful->tracks) = *track;
    useful->hosts = useful->tracks.count;
    Devices devices = devices_of(useful->trace, lanes);
    TrackList united = united_computing(useful->trace, devices.at, devices.count, work);
    EACH (track, united)
        *PUSH(useful->tracks) = *track;
    free((void *)united.at);
    devices_free(&devices);
}

bool useful_find(UsefulTracks *useful, const Trace *trace, const Selection *selection, Work *work,
                 Error *error)
{
    *useful = (UsefulTracks){.trace = trace};
    TypeId activity = trace->activity.type;
    if (!useful_can_tell(trace, error) || !derive_tracks(trace, &activity, !!activity, work, error))
        return false;
    int priority;
    useful->outside_mpi = !computing_priority(trace, &priority);
    if (useful->outside_mpi && !mpi_prepare(trace, work, error))
        return false;
    TrackList lanes = tracks_of(useful, &selection->lanes, priority);
    useful->type = lanes.count ? lanes.at[0]->type : NO_TYPE;
    useful->by_cpu = lanes.count && threads_take_turns(useful, priority, work);
    (useful->by_cpu ? take_cpus : take_hosts_and_devices)(useful, &lanes, work);
    free((void *)lanes.at);
    return work_finished(work, error) &&
           (useful->tracks.count ||
            FAIL(error, ERROR_UNAVAILABLE, "%s records neither computing nor MPI calls",
                 selection->all_lanes ? "the trace" : "the selection"));
}

bool useful_are_workers(const UsefulTracks *useful)
{
    return !useful->hosts || trace_type(useful->trace, useful->type)->has_tasks ||
           useful->trace->lanes.at[useful->tracks.at[0]->lane].duty == DUTY_WORKER;
}

UsefulTracks useful_side(const UsefulTracks *useful, bool devices)
{
    UsefulTracks side = *useful;
    side.tracks.at += devices ? useful->hosts : 0;
    side.tracks.count = devices ? useful->tracks.count - useful->hosts : useful->hosts;
    side.hosts = devices ? 0 : useful->hosts;
    return side;
}

Track *useful_states(const UsefulTracks *useful, LaneId lane)
{
    return useful->outside_mpi ? mpi_track(useful->trace, lane)
                               : trace_track(useful->trace, lane, useful->type);
}

void useful_free(UsefulTracks *useful)
{
    free((void *)useful->tracks.at);
}

bool useful_is(const UsefulTracks *useful, const Track *track, Name name)
{
    return computing_is(useful->outside_mpi, trace_type(useful->trace, track->type), name,
                        trace_role(useful->trace, name));
}

Role useful_apparent_role(const Trace *trace, Name name)
{
    /* Few names stand for the gaps of a type, and only those need a search of the file's types. */
    bool marked = !name || trace_name_info(trace, name)->is_gap;
    for (size_t id = marked ? 0 : trace->types.count; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, (TypeId)id);
        if (type->gap == name && type->origin != ORIGIN_RECORDED)
            return type->origin == ORIGIN_MPI_EVENTS ? ROLE_COMPUTE : ROLE_IDLE;
    }
    return trace_role(trace, name);
}

LaneTime useful_time(const UsefulTracks *useful, const Track *track, Window window, size_t *near,
                     Tally *tally)
{
    const Lane *lane = &useful->trace->lanes.at[track->lane];
    Time from = useful->outside_mpi ? MAX(window.from, lane->start) : window.from;
    Time to = useful->outside_mpi ? MIN(window.to, lane->end) : window.to;
    LaneTime time = {0};
    if (from >= to)
        return time;
    TrackPoint first = track_point(track, from, *near), last = track_point(track, to, first.row);
    *near = last.row;
    tally_self(tally, track, first, last);
    EACH (name, tally->names) {
        Role role = trace_role(useful->trace, *name);
        Time self = tally->self[*name];
        time.useful += useful_is(useful, track, *name) ? self : 0;
        time.unobserved += role == ROLE_UNOBSERVED ? self : 0;
        time.hidden_mpi += role == ROLE_POLLING || role == ROLE_SUMMED_MPI ? self : 0;
    }
    tally_clear(tally);
    return time;
}

typedef struct {
    const UsefulTracks *useful;
    Window window;
    size_t parts, lanes;
    Tally *tallies;
    Wide *sums; /* for each thread and part */
} PartSums;

static void add_lane(void *context, size_t item, size_t worker)
{
    const PartSums *summing = context;
    const Track *track =
        summing->useful->tracks.at[item * summing->useful->tracks.count / summing->lanes];
    size_t near = 0;
    for (size_t part = 0; part < summing->parts; part++) {
        Time from = window_part(summing->window, part, summing->parts),
             to = window_part(summing->window, part + 1, summing->parts);
        summing->sums[worker * summing->parts + part] +=
            useful_time(summing->useful, track, (Window){from, MAX(to, from + 1), false}, &near,
                        &summing->tallies[worker])
                .useful;
    }
}

void useful_over_time(const UsefulTracks *useful, Window window, size_t parts, size_t most,
                      Work *work, float *shares)
{
    PartSums summing = {useful,
                        window,
                        parts,
                        MIN(most, useful->tracks.count),
                        tallies_new(useful->trace, work->jobs),
                        NEW(Wide, work->jobs * parts)};
    work_each(work, summing.lanes, add_lane, &summing);
    for (size_t part = 0; part < parts; part++) {
        Wide sum = 0;
        for (size_t worker = 0; worker < work->jobs; worker++)
            sum += summing.sums[worker * parts + part];
        Time length = window_part(window, part + 1, parts) - window_part(window, part, parts);
        shares[part] =
            (float)((double)sum / (double)MAX(length, 1) / (double)MAX(summing.lanes, 1));
    }
    tallies_free(summing.tallies, work->jobs);
    free(summing.sums);
}
