#include "analysis/arrivals.h"

#include "base/sort.h"

static void order_by(Arrival *at, size_t count, bool group)
{
    bool ordered = true;
    for (size_t i = 1; i < count; i++)
        ordered &= group ? at[i - 1].group <= at[i].group : at[i - 1].entry <= at[i].entry;
    if (ordered)
        return;
    Keyed *order = NEW_RAW(Keyed, count);
    Arrival *before = memcpy(NEW_RAW(Arrival, count), at, count * sizeof *at);
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){group ? at[i].group : at[i].entry, i};
    sort_keyed(order, count);
    for (size_t i = 0; i < count; i++)
        at[i] = before[order[i].item];
    free(order);
    free(before);
}

void arrivals_order(Arrival *at, size_t count)
{
    order_by(at, count, true);
}

static void add_lane(const WaitSearch *search, const Track *track, Arrivals *arrivals)
{
    static const int64_t GROUPS[ROLE_ALL_TO_ALL] = {[ROLE_INIT] = GROUP_INIT,
                                                    [ROLE_FINALIZE] = GROUP_FINALIZE,
                                                    [ROLE_NEW_COMMUNICATOR] =
                                                        GROUP_NEW_COMMUNICATOR};
    const Trace *trace = search->trace;
    const Type *type = trace_type(trace, track->type);
    NameBlock block;
    for (size_t row = 0; row < track->rows.count && !work_stopped(search->work); row++) {
        Name name = call_next_name(&block, track, row);
        Role role = trace_role(trace, name);
        if (role < ROLE_ALL_TO_ALL && !GROUPS[role])
            continue;
        int64_t detail = state_collective(type, track, row);
        if (detail == COLLECTIVE_UNPAIRED)
            continue;
        *PUSH(*arrivals) = (Arrival){
            .entry = state_start(track, row),
            .exit = trace_has_trait(trace, name, TRAIT_POSTED) ? INT64_MAX : state_end(track, row),
            .group = role < ROLE_ALL_TO_ALL ? GROUPS[role] : collective_communicator(detail),
            .row = row,
            .lane = track->lane,
            .name = name,
            .root = detail % 2};
    }
}

Arrivals arrivals_of(const WaitSearch *search, const Process *process)
{
    Arrivals arrivals = {0};
    for (size_t i = 0; i < process->count; i++)
        if (search->calls[process->lanes[i]].track)
            add_lane(search, search->calls[process->lanes[i]].track, &arrivals);
    if (!work_stopped(search->work))
        order_by(arrivals.at, arrivals.count, false);
    return arrivals;
}

void arrivals_split(Arrival *at, size_t count, LaneId lane, Members *members)
{
    for (size_t i = 0; i < count; i++) {
        if (!i || at[i].group != at[i - 1].group)
            *PUSH(*members) = (Member){&at[i], 0, lane};
        LAST(*members).count++;
    }
}
