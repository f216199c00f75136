#include "trace/choice.h"

uint32_t *choice_places(const Trace *trace, const Ids *types)
{
    uint32_t *places = NEW(uint32_t, trace->types.count);
    for (size_t place = types->count; place; place--)
        places[types->at[place - 1]] = (uint32_t)place;
    return places;
}

const Track *choice_track(const Lane *lane, const uint32_t *places)
{
    const Track *first = NULL;
    EACH (entry, lane->tracks)
        if (places[entry->type] && (!first || places[entry->type] < places[first->type]))
            first = entry->track;
    return first;
}
