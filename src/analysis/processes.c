#include "analysis/processes.h"

#include "base/sort.h"

Processes processes_of(const Trace *trace)
{
    size_t count = trace->lanes.count;
    Keyed *order = NEW_RAW(Keyed, count);
    for (size_t lane = 0; lane < count; lane++)
        order[lane] = (Keyed){trace->lanes.at[lane].rank, lane};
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
