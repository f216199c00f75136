#include "analysis/call_size.h"

#include "base/number.h"
#include "trace/events.h"
#include "trace/extras.h"

static void take(CallSize *size, uint64_t amount)
{
    size->is_known = true;
    size->amount = MAX(size->amount, amount);
}

static CallSize from_fields(const Trace *trace, Text bytes)
{
    CallSize size = {.in_elements = trace->sizes_count_elements};
    uint64_t amount;
    for (Extras extras = extras_of(trace, bytes); extras_next(&extras);)
        if ((extras.name == trace->size_fields[0] || extras.name == trace->size_fields[1]) &&
            number_unsigned(extras.value, &amount))
            take(&size, amount);
    return size;
}

static CallSize from_events(const Trace *trace, LaneId lane, Time entry)
{
    const Track *track = events_track(trace, lane, NO_TYPE);
    CallSize size = {0};
    for (size_t row = track ? series_find(&track->rows, entry) : 0;
         track && row < track->rows.count && series_get(&track->rows, row, EVENT_TIME) == entry;
         row++)
        for (Events events = events_of(trace, track, row); events_next(&events);) {
            Meaning meaning = trace_type(trace, events.type)->meaning;
            if (meaning == MEANING_SENT || meaning == MEANING_RECEIVED)
                take(&size, events.value);
        }
    return size;
}

CallSize call_size_of(const Trace *trace, const Track *calls, size_t row)
{
    if (trace_type(trace, calls->type)->origin == ORIGIN_MPI_EVENTS)
        return from_events(trace, calls->lane, state_start(calls, row));
    return trace->size_fields[0] ? from_fields(trace, series_bytes(&calls->rows, row))
                                 : (CallSize){0};
}
