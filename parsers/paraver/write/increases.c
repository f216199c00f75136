/* A counter's reading is its increase since the previous one. Where an end of a cut falls between
 * two readings, the cut gets the share of the increase that lies inside it, as a window does. */
#include "parsers/paraver/write/writer.h"

static bool is_increase(const Events *events)
{
    return events->trace->types.at[events->type].meaning == MEANING_INCREASE;
}

/* NO_TYPE asks for any. */
static bool has_increase(const Trace *trace, const Track *track, size_t row, TypeId type)
{
    for (Events events = events_of(trace, track, row); events_next(&events);)
        if (is_increase(&events) && (type == NO_TYPE || events.type == type))
            return true;
    return false;
}

static Time time_of(const Track *track, size_t row)
{
    return series_get(&track->rows, row, EVENT_TIME);
}

Straddle straddle_at(const Trace *trace, const Track *track, Time edge)
{
    size_t before = series_find(&track->rows, edge), after = before;
    while (after < track->rows.count && !has_increase(trace, track, after, NO_TYPE))
        after++;
    if (after == track->rows.count)
        return (Straddle){.row = NO_ROW};
    while (before && !has_increase(trace, track, before - 1, NO_TYPE))
        before--;
    return (Straddle){.since = before ? time_of(track, before - 1) : trace->whole.from,
                      .time = time_of(track, after),
                      .row = after};
}

/* A second reading of one counter at one instant has no length, and is not shared out. */
static bool is_shared(const Straddle *straddle, const Track *track, size_t row,
                      const Events *events)
{
    if (row < straddle->row || !is_increase(events) || time_of(track, row) != straddle->time ||
        straddle->since >= straddle->time)
        return false;
    for (size_t earlier = straddle->row; earlier < row; earlier++)
        if (has_increase(events->trace, track, earlier, events->type))
            return false;
    return true;
}

bool straddle_share(const Straddle *straddle, Window window, const Track *track, size_t row,
                    const Events *events, Wide *value)
{
    *value = events_number(events);
    if (!is_shared(straddle, track, row, events))
        return window_overlaps(window, time_of(track, row), time_of(track, row));
    Time inside = window_clip(window, straddle->since, straddle->time);
    *value = *value * inside / (straddle->time - straddle->since);
    return inside > 0;
}

void straddle_close(const Records *records, const Track *track, Buffer *out)
{
    const Extract *extract = &records->extract;
    Straddle straddle = straddle_at(extract->trace, track, extract->window.to);
    for (size_t row = straddle.row; row < track->rows.count && time_of(track, row) == straddle.time;
         row++) {
        size_t empty = out->count;
        for (Events events = events_of(extract->trace, track, row);
             extract_next_event(extract, &events);) {
            Wide value;
            if (!straddle_share(&straddle, extract->window, track, row, &events, &value))
                continue;
            if (out->count == empty)
                records_begin(records, out, '2', series_get(&track->rows, row, EVENT_DETAIL),
                              track->lane, extract->window.to);
            records_add_number(out, extract->trace->types.at[events.type].number);
            records_add_number(out, value);
        }
        if (out->count > empty)
            buffer_byte(out, '\n');
    }
}
