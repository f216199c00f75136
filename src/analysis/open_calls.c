#include "analysis/open_calls.h"

#include "base/sort.h"

/* The outermost MPI call says more than the functions inside it. NO_NAME if there is no sign of
 * trouble: the lane was ended, or it is a runtime's thread in whatever state was set last. */
static Name open_call(const Trace *trace, const StackGroup *group)
{
    const Track *track = group->track;
    Name call = NO_NAME;
    bool set = false;
    for (size_t row = group->top; row != NO_ROW; row = state_parent(track, row)) {
        bool own_set = state_flags(track, row) & FLAG_SET;
        set |= own_set;
        if (!own_set && trace_role(trace, state_name(track, row)) >= ROLE_MPI)
            call = state_name(track, row);
    }
    return call || set || group->top == NO_ROW ? call : state_name(track, group->top);
}

bool open_calls_are_possible(const Trace *trace, const Selection *selection)
{
    /* Making a whole stack from events is slow, and the MPI calls tell as much. */
    TypeId mpi = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    EACH (lane, selection->lanes)
        EACH (entry, *trace_lane_tracks(trace, *lane))
            if (entry->track->last_open != NO_ROW &&
                (entry->type == mpi || trace_type(trace, entry->type)->origin == ORIGIN_RECORDED))
                return true;
    return false;
}

static int by_size(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    int order = ORDER(left->lanes.count, right->lanes.count);
    return order ? order : ORDER(left->lanes.at[0], right->lanes.at[0]);
}

/* Lanes in one call belong together, however far inside it each has got. */
Findings open_calls_find(const Trace *trace, const StackGroups *groups)
{
    Findings findings = {0};
    Dict ids = {0};
    EACH (group, *groups) {
        Name call = open_call(trace, group);
        EACH (lane, group->lanes) {
            if (!call || (trace->lanes.at[*lane].destroyed &&
                          !trace_type(trace, group->track->type)->always_left))
                continue;
            uint64_t *id = dict_put(&ids, 0, KEY(call));
            if (!*id) {
                *PUSH(findings) = (Finding){.kind = FINDING_OPEN_CALL, .name = call};
                *id = findings.count;
            }
            *PUSH(findings.at[*id - 1].lanes) = *lane;
        }
    }
    dict_free(&ids);
    SORT(findings, by_size);
    return findings;
}
