#include "trace/call_size.h"

#include "base/number.h"
#include "trace/events.h"
#include "trace/extras.h"

static CallSize from_fields(const Trace *trace, Text bytes)
{
    CallSize size = {0};
    for (Extras extras = extras_of(trace, bytes); extras_next(&extras);) {
        Text name = trace_text(trace, extras.name);
        bool counts = extras.name == trace->elements_field;
        uint64_t *amount = counts || text_is(name, SENT_FIELD) ? &size.sent
                           : text_is(name, RECEIVED_FIELD)     ? &size.received
                                                               : NULL;
        if (amount && number_unsigned(extras.value, amount)) {
            size.is_known = true;
            size.in_elements = counts;
        }
    }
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
            size.is_known |= meaning == MEANING_SENT || meaning == MEANING_RECEIVED;
            size.sent = meaning == MEANING_SENT ? events.value : size.sent;
            size.received = meaning == MEANING_RECEIVED ? events.value : size.received;
        }
    return size;
}

CallSize call_size_of(const Trace *trace, const Track *calls, size_t row)
{
    if (trace_type(trace, calls->type)->origin == ORIGIN_MPI_EVENTS)
        return from_events(trace, calls->lane, state_start(calls, row));
    return from_fields(trace, series_bytes(&calls->rows, row));
}
