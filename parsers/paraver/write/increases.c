#include "parsers/paraver/write/increases.h"

static bool is_increase(const Events *events)
{
    return trace_type(events->trace, events->type)->meaning == MEANING_INCREASE;
}

/* NO_TYPE asks for any. */
static bool has_increase(const Trace *trace, const Track *track, size_t row, TypeId type)
{
    for (Events events = events_of(trace, track, row); events_next(&events);)
        if (is_increase(&events) && (type == NO_TYPE || events.type == type))
            return true;
    return false;
}

/* Whether the row switches on another set before `until`, which is a place in it or NULL. */
static bool switches_set(const Trace *trace, const Track *track, size_t row, const Events *until)
{
    for (Events events = events_of(trace, track, row);
         events_next(&events) && (!until || events.shape < until->shape);)
        if (trace_type(trace, events.type)->meaning == MEANING_COUNTER_SET)
            return true;
    return false;
}

static Time time_of(const Track *track, size_t row)
{
    return series_get(&track->rows, row, EVENT_TIME);
}

ReadingInterval increases_find_interval(const Trace *trace, const Track *track, Time edge)
{
    size_t after = series_find(&track->rows, edge);
    while (after < track->rows.count && !has_increase(trace, track, after, NO_TYPE))
        after++;
    if (after == track->rows.count)
        return (ReadingInterval){.row = NO_ROW};
    size_t before = after;
    while (before && !has_increase(trace, track, before - 1, NO_TYPE) &&
           !switches_set(trace, track, before - 1, NULL))
        before--;
    return (ReadingInterval){.since = before ? time_of(track, before - 1) : trace->whole.from,
                             .time = time_of(track, after),
                             .row = after};
}

/* A second reading of one counter at one instant has no length, nor has the first of a new set.
 * Those are not shared out. */
static bool is_shared(const ReadingInterval *interval, const Track *track, size_t row,
                      const Events *events)
{
    if (row < interval->row || !is_increase(events) || time_of(track, row) != interval->time ||
        interval->since >= interval->time)
        return false;
    for (size_t earlier = interval->row; earlier < row; earlier++)
        if (has_increase(events->trace, track, earlier, events->type) ||
            switches_set(events->trace, track, earlier, NULL))
            return false;
    return !switches_set(events->trace, track, row, events);
}

bool increases_share(const ReadingInterval *interval, Window window, const Track *track, size_t row,
                     const Events *events, Wide *value)
{
    *value = events_number(events);
    if (!is_shared(interval, track, row, events))
        return window_overlaps(window, time_of(track, row), time_of(track, row));
    Time inside = window_clip(window, interval->since, interval->time);
    *value = *value * inside / (interval->time - interval->since);
    return inside > 0;
}

void increases_close(const Lines *lines, const Track *track, Buffer *out)
{
    const Extract *extract = &lines->extract;
    ReadingInterval interval = increases_find_interval(extract->trace, track, extract->window.to);
    for (size_t row = interval.row; row < track->rows.count && time_of(track, row) == interval.time;
         row++) {
        size_t empty = out->count;
        for (Events events = events_of(extract->trace, track, row);
             extract_next_event(extract, &events);) {
            Wide value;
            if (!increases_share(&interval, extract->window, track, row, &events, &value))
                continue;
            if (out->count == empty)
                lines_begin(lines, out, '2', series_get(&track->rows, row, EVENT_DETAIL),
                            track->lane, extract->window.to);
            lines_add_number(out, trace_type(extract->trace, events.type)->number);
            lines_add_number(out, value);
        }
        if (out->count > empty)
            buffer_byte(out, '\n');
    }
}
