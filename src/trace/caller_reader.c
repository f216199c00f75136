#include "trace/caller_reader.h"

static inline bool find_entry(CallerReader *reader, Framer *framer, const EventRow *row)
{
    size_t left = framer->shapes[row->shape].making;
    for (Events events = events_in(framer->trace, row->shape, row->bytes);
         left && events_next(&events);) {
        if (!framer->feeds[events.type])
            continue;
        left -= left < UINT8_MAX;
        if (events.value) {
            framer_context(framer, row, &events, &reader->context);
            return true;
        }
    }
    return false;
}

const Snapshot *caller_reader_at(CallerReader *reader, Framer *framer, Time time)
{
    EventRows *rows = &reader->rows;
    for (; reader->next < rows->track->rows.count; reader->next++) {
        size_t slot = event_rows_seek(rows, reader->next);
        if (rows->times[slot] > time)
            break;
        if (rows->times[slot] < time)
            continue;
        if (RARELY(reader->next >= reader->ready)) {
            framer_find_contexts(framer, rows, reader->contexts);
            reader->ready = rows->first + rows->count;
        }
        EventRow row = framer_row(rows, reader->next);
        row.context = reader->contexts[slot];
        if (find_entry(reader, framer, &row))
            return &reader->context.callers;
    }
    return NULL;
}
