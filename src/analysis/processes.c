#include "analysis/processes.h"

#include "base/sort.h"

/* Where the trace says how threads work together, those without a rank go by their parent. */
static int64_t process_key(const Trace *trace, const Lane *lane)
{
    bool by_parent = lane->rank == NO_RANK && lane->parent != NO_LANE && trace->thread_events.count;
    return by_parent ? NO_RANK - LANE_LIMIT + (int64_t)lane->parent : lane->rank;
}

Processes processes_of(const Trace *trace)
{
    size_t count = trace->lanes.count;
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t lane = 0; lane < count; lane++)
        order[lane] = (Keyed){process_key(trace, &trace->lanes.at[lane]), lane};
    sort_keyed(order, count);
    Processes processes = {NEW(Process, count), 0, NEW_RAW(LaneId, count)};
    for (size_t i = 0; i < count; i++) {
        processes.lanes[i] = (LaneId)order[i].item;
        if (!i || order[i].key == NO_RANK || order[i].key != order[i - 1].key)
            processes.at[processes.count++].lanes = &processes.lanes[i];
        LAST(processes).count++;
    }
    free(order);
    return processes;
}

void processes_free(Processes *processes)
{
    free(processes->at);
    free(processes->lanes);
}
