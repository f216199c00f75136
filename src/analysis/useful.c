#include "analysis/useful.h"

#include "trace/derive.h"

bool mpi_prepare(const Trace *trace, Work *work, Error *error)
{
    TypeId type = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    return derive_tracks(trace, &type, type != NO_TYPE, work, error);
}

static bool has_role(const Trace *trace, const Track *track, Role first, Role last)
{
    if (track->trimmed_roles & ((2U << last) - (1U << first)))
        return true;
    int64_t names[BLOCK_ROWS];
    for (size_t block = 0; block < track->rows.blocks.count; block++) {
        series_unpack(&track->rows, block, STATE_NAME, names);
        for (size_t slot = 0; slot < series_block_rows(&track->rows, block); slot++)
            if (trace_role(trace, (Name)names[slot]) >= first &&
                trace_role(trace, (Name)names[slot]) <= last)
                return true;
    }
    return false;
}

static bool is_recorded_states(const Type *type)
{
    return type->kind == KIND_STATE && type->origin == ORIGIN_RECORDED;
}

Track *mpi_track(const Trace *trace, LaneId lane)
{
    const Tracks *tracks = trace_lane_tracks(trace, lane);
    EACH (entry, *tracks)
        if (trace_type(trace, entry->type)->origin == ORIGIN_MPI_EVENTS)
            return entry->track->rows.count ? entry->track : NULL;
    EACH (entry, *tracks) {
        const Type *type = trace_type(trace, entry->type);
        /* A type with a name for its gaps has fixed states, and MPI calls are not among them. */
        if (is_recorded_states(type) && !type->gap &&
            (type->inside_mpi || has_role(trace, entry->track, ROLE_MPI, ROLE_TO_ROOT)))
            return entry->track;
    }
    return NULL;
}

/* Of the types in which the producer records computing, only the best counts. */
static Track *computing_track(const Trace *trace, LaneId lane, int priority)
{
    EACH (entry, *trace_lane_tracks(trace, lane)) {
        const Type *type = trace_type(trace, entry->type);
        if (is_recorded_states(type) && type->priority == priority &&
            has_role(trace, entry->track, ROLE_COMPUTE, ROLE_COMPUTE))
            return entry->track;
    }
    return NULL;
}

static bool find_priority(const Trace *trace, int *priority)
{
    *priority = 0;
    EACH (type, trace->types)
        *priority = MAX(*priority, type->priority);
    for (; *priority >= 0; --*priority)
        EACH (lane, trace->order)
            if (computing_track(trace, *lane, *priority))
                return true;
    return false;
}

bool useful_can_tell(const Trace *trace, Error *error)
{
    return !trace->coverage.ragged ||
           FAIL(error, ERROR_UNAVAILABLE,
                "the input is incomplete and not in time order, so any lane may lack records");
}

bool useful_find(UsefulTracks *useful, const Trace *trace, const Selection *selection, Work *work,
                 Error *error)
{
    int priority;
    *useful = (UsefulTracks){.trace = trace, .outside_mpi = !find_priority(trace, &priority)};
    if (!useful_can_tell(trace, error) || (useful->outside_mpi && !mpi_prepare(trace, work, error)))
        return false;
    EACH (lane, selection->lanes) {
        Track *track =
            useful->outside_mpi ? mpi_track(trace, *lane) : computing_track(trace, *lane, priority);
        if (track)
            *PUSH(useful->tracks) = track;
    }
    return useful->tracks.count ||
           FAIL(error, ERROR_UNAVAILABLE, "%s records neither computing nor MPI calls",
                selection->all_lanes ? "the trace" : "the selection");
}

void useful_free(UsefulTracks *useful)
{
    free((void *)useful->tracks.at);
}

bool useful_is(const UsefulTracks *useful, const Track *track, Name name)
{
    Role role = trace_role(useful->trace, name);
    if (!useful->outside_mpi)
        return role == ROLE_COMPUTE;
    return !name || (!trace_type(useful->trace, track->type)->inside_mpi && role < ROLE_IDLE);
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

Time useful_time(const UsefulTracks *useful, const Track *track, Window window, size_t *near,
                 Tally *tally)
{
    const Lane *lane = &useful->trace->lanes.at[track->lane];
    Time from = useful->outside_mpi ? MAX(window.from, lane->start) : window.from;
    Time to = useful->outside_mpi ? MIN(window.to, lane->end) : window.to, time = 0;
    if (from >= to)
        return 0;
    TrackPoint first = track_point(track, from, *near), last = track_point(track, to, first.row);
    *near = last.row;
    tally_self(tally, track, first, last);
    EACH (name, tally->names)
        time += useful_is(useful, track, *name) ? tally->self[*name] : 0;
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
                        &summing->tallies[worker]);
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
