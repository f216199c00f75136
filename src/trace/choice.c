#include "trace/choice.h"

uint32_t *choice_places(const Trace *trace, const Ids *types)
{
    uint32_t *places = NEW(uint32_t, trace_type_count(trace));
    for (size_t place = types->count; place; place--)
        places[types->at[place - 1]] = (uint32_t)place;
    return places;
}

const Track *choice_track(const Trace *trace, LaneId lane, const uint32_t *places)
{
    const Track *first = NULL;
    EACH (entry, *trace_lane_tracks(trace, lane))
        if (places[entry->type] && (!first || places[entry->type] < places[first->type]))
            first = entry->track;
    return first;
}
