#include "trace/work_tracks.h"

bool track_has_role(const Trace *trace, const Track *track, Role first, Role last)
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
    uint32_t trimmed = 0;
    EACH (entry, *tracks) {
        trimmed |= entry->track->trimmed_roles;
        const Type *type = trace_type(trace, entry->type);
        if (type->origin == ORIGIN_MPI_EVENTS || (type->inside_mpi && is_recorded_states(type)))
            return entry->track->rows.count || trimmed >> ROLE_MPI ? entry->track : NULL;
    }
    EACH (entry, *tracks) {
        const Type *type = trace_type(trace, entry->type);
        /* A type with a name for its gaps has fixed states, and MPI calls are not among them. */
        if (is_recorded_states(type) && !type->gap &&
            track_has_role(trace, entry->track, ROLE_MPI, ROLE_TO_ROOT))
            return entry->track;
    }
    return NULL;
}

/* Any states of Paje nest, so of recorded ones only those with source lines are taken for such. */
TypeId function_stack_type(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->stack && type->used && !type->inside_mpi &&
            (type->origin != ORIGIN_RECORDED || type->detail == DETAIL_SITE))
            return (TypeId)(type - trace->types.at);
    return NO_TYPE;
}

static bool has_priority(const Trace *trace, TypeId id, int priority)
{
    TypeId activity = trace->activity.type;
    const Type *type = trace_type(trace, id);
    return activity ? id == activity : is_recorded_states(type) && type->priority == priority;
}

Track *computing_track(const Trace *trace, LaneId lane, int priority)
{
    Duty duty = trace->lanes.at[lane].duty;
    EACH (entry, *trace_lane_tracks(trace, lane))
        if (duty != DUTY_HELPER && has_priority(trace, entry->type, priority) &&
            (duty == DUTY_WORKER ||
             track_has_role(trace, entry->track, ROLE_COMPUTE, ROLE_COMPUTE)))
            return entry->track;
    return NULL;
}

bool computing_priority(const Trace *trace, int *priority)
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

bool has_only_callers(const Trace *trace)
{
    bool callers = false;
    EACH (type, trace->types) {
        if (type->used && meaning_is_frame(type->meaning))
            return false;
        callers |= type->used && type->meaning == MEANING_CALLER;
    }
    return callers;
}
