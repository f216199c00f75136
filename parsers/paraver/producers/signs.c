#include "parsers/paraver/producers/signs.h"

#include "parsers/paraver/producers/producer.h"
#include "trace/events.h"

static TypeId first_in_range(const Trace *trace, int64_t first, int64_t last)
{
    EACH (type, trace->types)
        if (type->kind == KIND_EVENT && type->used && type->number >= first && type->number <= last)
            return (TypeId)(type - trace->types.at);
    return NO_TYPE;
}

TypeId signs_type(const Trace *trace, int64_t number)
{
    return first_in_range(trace, number, number);
}

bool signs_have(const Trace *trace, int64_t first, int64_t last)
{
    return first_in_range(trace, first, last) != NO_TYPE;
}

TypeId signs_labelled(const Trace *trace, const char *label)
{
    EACH (type, trace->types)
        if (type->kind == KIND_EVENT && text_is(trace_text(trace, type->name), label))
            return (TypeId)(type - trace->types.at);
    return NO_TYPE;
}

bool signs_declare(const Trace *trace, int64_t number, const char *words)
{
    EACH (type, trace->types)
        if (type->kind == KIND_EVENT && type->number == number)
            return text_find(trace_text(trace, type->name), words);
    return false;
}

bool signs_have_states(const Trace *trace)
{
    EACH (lane, trace->lanes) {
        const Track *states = tracks_find(&lane->tracks, PARAVER_STATES);
        if (states && states->rows.count)
            return true;
    }
    return false;
}

uint64_t signs_first_value(const Trace *trace, LaneId lane, TypeId type, size_t rows)
{
    const Track *track = type == NO_TYPE ? NULL : events_track(trace, lane, type);
    for (size_t row = 0; track && row < MIN(track->rows.count, rows); row++)
        for (Events events = events_of(trace, track, row); events_next(&events);)
            if (events.type == type && events.value)
                return events.value;
    return 0;
}
