#include "parsers/paraver/write/tellings.h"

#include "trace/innermost.h"

typedef struct {
    const Lines *lines;
    const Track *events, *activity;
    Window window;
} Telling;

static Time time_of(const Telling *telling, size_t row)
{
    return series_get(&telling->events->rows, row, EVENT_TIME);
}

static bool has_event(const Telling *telling, size_t row, TypeId type, bool zero)
{
    for (Events events = events_of(telling->lines->extract.trace, telling->events, row);
         events_next(&events);)
        if (events.type == type && (!zero || !events.value))
            return true;
    return false;
}

/* The time of the last such event in the window before `row`, or else the window's start. */
static Time last_before(const Telling *telling, size_t row, TypeId type, bool zero)
{
    while (row-- && time_of(telling, row) > telling->window.from)
        if (has_event(telling, row, type, zero))
            return time_of(telling, row);
    return telling->window.from;
}

static Time hidden_between(const Telling *telling, const HiddenTime *hidden, Time from, Time to)
{
    Time length = 0;
    for (InnermostWalk walk = innermost_walk(telling->activity, from, to, 0);
         innermost_next(&walk);)
        length += innermost_name(&walk) == hidden->name ? walk.to - walk.from : 0;
    return length;
}

/* The value by which an event at that row and time tells of so much hidden time. */
static Wide value_for(const Telling *telling, const HiddenTime *hidden, size_t row, Time time,
                      Time length)
{
    if (hidden->outside)
        length = time - last_before(telling, row, hidden->count, true) - length;
    Wide nanoseconds = 0;
    (void)!decimal_scale((Decimal){length, telling->lines->extract.trace->decimals},
                         NANOSECOND_DECIMALS, &nanoseconds);
    return nanoseconds;
}

static void add_event(const Telling *telling, Buffer *out, Time time, TypeId type, Wide value)
{
    lines_begin(telling->lines, out, '2', 0, telling->events->lane, time);
    lines_add_number(out, trace_type(telling->lines->extract.trace, type)->number);
    lines_add_number(out, value);
    buffer_byte(out, '\n');
}

/* Where the value is the time outside those calls, its count starts again with the cut. */
static void open_count(const Telling *telling, const HiddenTime *hidden, Buffer *out,
                       FirstReadings *firsts)
{
    const Series *rows = &telling->events->rows;
    Window window = telling->window;
    size_t row = series_find(rows, window.from);
    while (row < rows->count && !has_event(telling, row, hidden->type, false))
        row++;
    Time told = row < rows->count ? time_of(telling, row) : window.from;
    Time length = hidden_between(telling, hidden, window.from, MIN(told, window.to));
    if (!length || last_before(telling, row, hidden->count, true) > window.from)
        return;
    add_event(telling, out, window.from, hidden->count, 0);
    *PUSH(*firsts) =
        (FirstReading){hidden->type, row, value_for(telling, hidden, row, told, length)};
}

static bool tells_at_all(const Telling *telling, const HiddenTime *hidden)
{
    for (size_t row = 0; row < telling->events->rows.count; row++)
        if (has_event(telling, row, hidden->type, false))
            return true;
    return false;
}

/* Returns whether it has told any. */
static bool close_count(const Telling *telling, const HiddenTime *hidden, Buffer *out)
{
    Window window = telling->window;
    size_t end = series_find(&telling->events->rows, window.to);
    Time told = window.from;
    EACH (other, telling->lines->extract.trace->activity.hidden)
        if (other->name == hidden->name)
            told = MAX(told, last_before(telling, end, other->type, false));
    Time length = hidden_between(telling, hidden, told, window.to);
    /* The state that hides it holds only on lanes that tell, be it 0. */
    if (!length && !(hidden->part_of && tells_at_all(telling, hidden)))
        return false;
    add_event(telling, out, window.to, hidden->type,
              value_for(telling, hidden, end, window.to, length));
    return true;
}

void tellings_find(const Lines *lines, const Track *events, Buffer *opening, Buffer *closing,
                   FirstReadings *firsts)
{
    const Trace *trace = lines->extract.trace;
    Telling telling = {lines, events,
                       trace->activity.type ? trace_track(trace, events->lane, trace->activity.type)
                                            : NULL,
                       lines->extract.window};
    Name told = NO_NAME;
    EACH (hidden, trace->activity.hidden) {
        if (!telling.activity || !lines->extract.wanted[hidden->type])
            continue;
        if (hidden->outside && telling.window.from > trace->whole.from)
            open_count(&telling, hidden, opening, firsts);
        if (!telling.window.closed && hidden->name != told &&
            close_count(&telling, hidden, closing))
            told = hidden->name;
    }
}
