#include "analysis/host_waits.h"

#include "trace/derive.h"
#include "trace/main_type.h"

Track *host_waits_states(const Trace *trace, LaneId id)
{
    const Lane *lane = &trace->lanes.at[id];
    Track *states = trace->activity.type ? trace_track(trace, id, trace->activity.type)
                                         : main_type_track(trace, id);
    return states && states->rows.count && !lane->device && lane->duty != DUTY_HELPER ? states
                                                                                      : NULL;
}

/* By lane: the first thread of its rank, or NO_LANE. The caller frees the list. */
static LaneId *find_hosts(const Trace *trace, Track *const *states)
{
    Dict firsts = {0};
    EACH (id, trace->order) {
        uint64_t *first = dict_put(&firsts, 0, KEY(trace->lanes.at[*id].rank));
        *first = *first || !states[*id] ? *first : *id + 1;
    }
    LaneId *hosts = NEW_RAW(LaneId, trace->lanes.count);
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        uint64_t first = *dict_put(&firsts, 0, KEY(trace->lanes.at[id].rank));
        hosts[id] = first ? (LaneId)(first - 1) : NO_LANE;
    }
    dict_free(&firsts);
    return hosts;
}

static void add_if_felt(Waits *pooled, const Trace *trace, const LaneId *hosts, Wait wait)
{
    wait.lane = hosts[wait.lane];
    wait.cause = wait.cause == NO_LANE ? NO_LANE : hosts[wait.cause];
    const Track *states = wait.lane == NO_LANE ? NULL : pooled->calls[wait.lane];
    size_t row = states ? track_at(states, wait.until - 1) : NO_ROW;
    if (row == NO_ROW || trace_role(trace, state_name(states, row)) == ROLE_COMPUTE)
        return;
    wait.from = MAX(wait.from, state_start(states, row));
    *PUSH(pooled->of_lane[wait.lane]) = wait;
}

Waits host_waits_of(const Trace *trace, const Waits *waits, Work *work)
{
    Waits pooled = *waits;
    pooled.of_lane = NEW(WaitList, waits->lanes);
    pooled.calls = NEW(Track *, waits->lanes);
    TypeId activity = trace->activity.type;
    if (!derive_tracks(trace, &activity, !!activity, work, &(Error){0}))
        return pooled;
    for (LaneId lane = 0; lane < waits->lanes; lane++)
        pooled.calls[lane] = host_waits_states(trace, lane);
    LaneId *hosts = find_hosts(trace, pooled.calls);
    for (LaneId lane = 0; lane < waits->lanes && !work_stopped(work); lane++)
        EACH (wait, waits->of_lane[lane])
            add_if_felt(&pooled, trace, hosts, *wait);
    for (LaneId lane = 0; lane < waits->lanes; lane++)
        waits_keep_longest(&pooled.of_lane[lane], &(WaitList){0}, false, work);
    free(hosts);
    return pooled;
}

void host_waits_free(Waits *hosts)
{
    for (size_t lane = 0; lane < hosts->lanes; lane++)
        free(hosts->of_lane[lane].at);
    free(hosts->of_lane);
    free((void *)hosts->calls);
}
