#include "parsers/paraver/write/solos.h"

static bool is_solo(const Trace *trace, const Type *type)
{
    if (type->kind != KIND_COUNTER || type->origin != ORIGIN_EVENTS || type->on_request)
        return false;
    Meaning meaning = trace_type(trace, type->source)->meaning;
    return meaning == MEANING_OWN_INCREASE || meaning == MEANING_TOTAL;
}

Ids solos_types(const Trace *trace)
{
    Ids types = {0};
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        if (is_solo(trace, trace_type(trace, id)))
            *PUSH(types) = id;
    return types;
}

/* A step that an end of the window falls in, and the event that ends it. */
typedef struct {
    size_t row; /* of the event, or NO_ROW if there is no such step */
    Time end;
    Wide value, increase, inside;
} Crossing;

static Crossing find_crossing(const Lines *lines, const Track *events, const Track *steps,
                              size_t step)
{
    const Trace *trace = lines->extract.trace;
    if (step == NO_ROW)
        return (Crossing){NO_ROW};
    Time start = state_start(steps, step), end = state_end(steps, step);
    int64_t bits = series_get(&steps->rows, step, COUNTER_VALUE);
    Wide increase =
        series_get(&steps->rows, step, COUNTER_NEGATIVE) ? (Wide)bits : (Wide)(uint64_t)bits;
    Wide inside = increase * window_clip(lines->extract.window, start, end) / MAX(end - start, 1);
    for (size_t row = series_find(&events->rows, end); row < events->rows.count; row++)
        for (Events each = events_of(trace, events, row); events_next(&each);)
            if (each.type == trace_type(trace, steps->type)->source)
                return (Crossing){row, end, events_number(&each), increase, inside};
    return (Crossing){NO_ROW};
}

static void add_reading(const Lines *lines, Buffer *out, const Track *events, size_t row, Time time,
                        TypeId type, Wide value)
{
    lines_begin(lines, out, '2', series_get(&events->rows, row, EVENT_DETAIL), events->lane, time);
    lines_add_number(out, trace_type(lines->extract.trace, type)->number);
    lines_add_number(out, value);
    buffer_byte(out, '\n');
}

FirstReadings solos_find(const Lines *lines, const Track *events, Buffer *opening, Buffer *closing)
{
    const Trace *trace = lines->extract.trace;
    Window window = lines->extract.window;
    FirstReadings firsts = {0};
    EACH (entry, *trace_lane_tracks(trace, events->lane)) {
        TypeId type = trace_type(trace, entry->type)->source;
        if (!is_solo(trace, trace_type(trace, entry->type)) || !lines->extract.wanted[type])
            continue;
        const Track *steps = entry->track;
        bool total = trace_type(trace, type)->meaning == MEANING_TOTAL;
        /* The steps that begin before each end of the window, and reach it. */
        Crossing first = find_crossing(lines, events, steps, track_at(steps, window.from - 1)),
                 last = find_crossing(lines, events, steps,
                                      window.closed ? NO_ROW : track_at(steps, window.to - 1));
        if (first.row != NO_ROW && total)
            add_reading(lines, opening, events, first.row, window.from, type,
                        first.value -
                            (first.end >= window_limit(window) ? first.increase : first.inside));
        else if (first.row != NO_ROW)
            *PUSH(firsts) = (FirstReading){type, first.row, first.inside};
        if (last.row != NO_ROW)
            add_reading(lines, closing, events, last.row, window.to, type,
                        last.inside + (total ? last.value - last.increase : 0));
    }
    return firsts;
}
