#include "analysis/path_steps.h"

#include "analysis/host_waits.h"
#include "analysis/path.h"
#include "base/sort.h"
#include "trace/choice.h"
#include "trace/cursor.h"
#include "trace/main_type.h"

/* How far the path has got on one lane. */
typedef struct {
    const Track *track; /* NULL if the lane has no states to name its steps */
    TrackCursor cursor;
} Progress;

static void add_steps(PathSteps *steps, const Trace *trace, const PathSegment *segment,
                      Progress *progress, Work *work)
{
    const Track *track = progress->track;
    if (!track) {
        *PUSH(*steps) = (PathStep){segment->from, segment->to, segment->lane, NO_NAME};
        return;
    }
    Name gap = trace_type(trace, track->type)->gap;
    InnermostWalk walk = track_cursor_walk(&progress->cursor, track, segment->from, segment->to);
    while (!work_stopped(work) && innermost_next(&walk))
        *PUSH(*steps) = (PathStep){walk.from, walk.to, segment->lane,
                                   walk.row == NO_ROW ? gap : innermost_name(&walk)};
}

PathSteps path_steps_of(const Trace *trace, const Waits *waits, const Selection *selection,
                        const Ids *types, Work *work)
{
    CriticalPath path = path_of(trace, waits, selection->window, work);
    Progress *lanes = NEW(Progress, trace->lanes.count);
    uint32_t *places = choice_places(trace, types);
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        lanes[lane].track = types->count         ? choice_track(trace, (LaneId)lane, places)
                            : trace->offloads    ? host_waits_states(trace, (LaneId)lane)
                            : waits->calls[lane] ? waits->calls[lane]
                                                 : main_type_track(trace, (LaneId)lane);
    PathSteps steps = {0};
    EACH (segment, path)
        if (selection->has[segment->lane] && !work_stopped(work))
            add_steps(&steps, trace, segment, &lanes[segment->lane], work);
    steps.count = work_stopped(work) ? 0 : steps.count;
    free(path.at);
    free(places);
    free(lanes);
    return steps;
}

PathShares path_steps_shares(const Trace *trace, const PathSteps *steps, bool by_lane)
{
    size_t count = by_lane ? trace->lanes.count : trace_name_count(trace);
    Keyed *order = NEW(Keyed, count); /* times are negated, so that the largest is sorted first */
    EACH (step, *steps) {
        size_t id = by_lane ? step->lane : step->name;
        order[id] = (Keyed){order[id].key - (step->to - step->from), id};
    }
    sort_keyed(order, count);
    PathShares shares = {0};
    for (size_t i = 0; i < count && order[i].key; i++)
        *PUSH(shares) = (PathShare){.id = (uint32_t)order[i].item, .time = -order[i].key};
    free(order);
    return shares;
}
