#include "analysis/diagnosis/hang.h"

#include "analysis/stack_groups.h"
#include "analysis/useful.h"
#include "analysis/wait_sites.h"
#include "query/select.h"
#include "trace/derive.h"

/* The call that a lane is still in. */
typedef struct {
    LaneId lane;
    Name call; /* NO_NAME if it is in none */
    Time since;
} Stuck;

typedef ARRAY(Stuck) StuckList;

/* Making a whole stack from events is slow, and the MPI calls tell as much. */
static bool is_possible(const Trace *trace, const Selection *selection)
{
    TypeId mpi = trace_type_from(trace, ORIGIN_MPI_EVENTS);
    EACH (lane, selection->lanes)
        EACH (entry, *trace_lane_tracks(trace, *lane)) {
            const Type *type = trace_type(trace, entry->type);
            if (entry->track->last_open != NO_ROW &&
                (entry->type == mpi || (type->origin == ORIGIN_RECORDED && !type->from_events)))
                return true;
        }
    return false;
}

/* The outermost MPI call says more than the functions inside it. NO_ROW if there is no sign of
 * trouble: the lane was ended, or it is a runtime's thread in whatever state was set last. */
static size_t open_row(const Trace *trace, const Track *track, size_t top)
{
    if (trace->lanes.at[track->lane].destroyed && !trace_type(trace, track->type)->always_left)
        return NO_ROW;
    size_t call = NO_ROW;
    bool set = false;
    for (size_t row = top; row != NO_ROW; row = state_parent(track, row)) {
        bool own_set = state_flags(track, row) & FLAG_SET;
        set |= own_set;
        if (!own_set && trace_role(trace, state_name(track, row)) >= ROLE_MPI)
            call = row;
    }
    return call != NO_ROW || set ? call : top;
}

static StuckList find_stuck(const Trace *trace, const Selection *selection, const Ids *types,
                            Work *work)
{
    StackGroups groups = stack_groups_of(trace, selection, types, work);
    Stuck *of_lane = NEW(Stuck, trace->lanes.count);
    EACH (group, groups) {
        EACH (lane, group->lanes) {
            const Track *track = trace_track(trace, *lane, group->track->type);
            size_t row =
                track && group->top != NO_ROW ? open_row(trace, track, track->last_open) : NO_ROW;
            of_lane[*lane] = row == NO_ROW
                                 ? (Stuck){0}
                                 : (Stuck){*lane, state_name(track, row), state_start(track, row)};
        }
    }
    StuckList list = {0};
    EACH (lane, selection->lanes)
        if (of_lane[*lane].call || mpi_track(trace, *lane))
            *PUSH(list) = (Stuck){*lane, of_lane[*lane].call,
                                  of_lane[*lane].call ? of_lane[*lane].since : trace->end};
    free(of_lane);
    stack_groups_free(&groups);
    return list;
}

static bool is_meeting(const Trace *trace, Name call)
{
    Role role = trace_role(trace, call);
    return role >= ROLE_ALL_TO_ALL || role == ROLE_FINALIZE;
}

/* The call in which most wait: a collective if any is open, since that waits for all others. */
static Name waiting_call(const Trace *trace, const StuckList *list)
{
    Dict counts = {0};
    Name best = NO_NAME;
    uint64_t most = 0;
    EACH (stuck, *list) {
        uint64_t weight = ++*dict_put(&counts, 0, KEY(stuck->call)) +
                          (is_meeting(trace, stuck->call) ? list->count : 0);
        best = stuck->call && weight > most ? stuck->call : best;
        most = stuck->call ? MAX(most, weight) : most;
    }
    dict_free(&counts);
    return best;
}

static Name last_call(const Trace *trace, LaneId lane)
{
    enum { MOST_ROWS = 64 };
    const Track *calls = mpi_track(trace, lane);
    for (size_t back = 1; calls && back <= MIN(calls->rows.count, MOST_ROWS); back++) {
        Name name = state_name(calls, calls->rows.count - back);
        if (trace_role(trace, name) >= ROLE_MPI)
            return name;
    }
    return NO_NAME;
}

/* Ranks that are stuck in other calls are the cause. If there are none, those that are in no call
 * are; and if all are in the same call, they wait for each other. */
static Finding blame(WaitSites *sites, const StuckList *list, Name waiting)
{
    const Trace *trace = sites->trace;
    bool has_other = false, has_free = false;
    EACH (stuck, *list) {
        has_other |= stuck->call && stuck->call != waiting;
        has_free |= !stuck->call && is_meeting(trace, waiting);
    }
    Finding finding = finding_new(FINDING_HANG);
    finding.evidence = (Window){trace->end, trace->end, true};
    double lost = 0;
    EACH (stuck, *list) {
        bool is_cause = has_other  ? stuck->call && stuck->call != waiting
                        : has_free ? !stuck->call
                                   : stuck->call;
        if (is_cause && !finding.lanes.count) {
            finding.call = stuck->call;
            finding.last_call = last_call(trace, stuck->lane);
            finding.focus = stuck->lane;
            finding.code = stuck->call
                               ? wait_sites_of_call(sites, stuck->lane, stuck->call, stuck->since)
                               : (Code){0};
        }
        if (is_cause)
            *PUSH(finding.lanes) = stuck->lane;
        else if (stuck->call == waiting)
            *PUSH(finding.others) = stuck->lane;
        finding.evidence.from = MIN(finding.evidence.from, stuck->since);
        lost += (double)(trace->end - stuck->since);
    }
    finding.other_call = waiting;
    finding.loss = lost / (double)list->count / (double)MAX(trace->end - trace->start, 1);
    return finding;
}

static bool find_stack_types(const Trace *trace, Ids *types, Error *error)
{
    EACH (type, trace->types)
        if (type->stack && type->used)
            *PUSH(*types) = (TypeId)(type - trace->types.at);
    return types->count || select_types(types, trace, NULL, KIND_STATE, error);
}

bool hang_find(const Trace *trace, const Selection *selection, Findings *findings, Work *work,
               Error *error)
{
    if (!selection->window.closed || trace->coverage.cut_after)
        return true;
    if (!mpi_prepare(trace, work, error))
        return false;
    if (!is_possible(trace, selection))
        return true;
    Ids types = {0};
    WaitSites sites;
    bool made = wait_sites_prepare(&sites, trace, work, error) &&
                find_stack_types(trace, &types, error) &&
                derive_tracks(trace, types.at, types.count, work, error);
    StuckList list = made ? find_stuck(trace, selection, &types, work) : (StuckList){0};
    Name waiting = waiting_call(trace, &list);
    if (waiting)
        *PUSH(*findings) = blame(&sites, &list, waiting);
    free(list.at);
    free(types.at);
    return made && work_finished(work, error);
}
