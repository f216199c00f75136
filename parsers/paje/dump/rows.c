#include "parsers/paje/dump/rows.h"
#include "parsers/paje/paje.h"
#include "trace/extras.h"

#include <math.h>

enum { USUAL_PLACES = 6, MILLION = 1000000 };

static inline void add_separator(Buffer *out)
{
    buffer_add(out, TEXT(", "));
}

static void add_column(Buffer *out, Text text)
{
    add_separator(out);
    spell_harmless(out, text);
}

Dump dump_new(const WriteRequest *request)
{
    const Trace *trace = request->trace;
    bool native = is_format(trace, &PAJE);
    Dump dump = {.extract = extract_new(request, EXTRACT_DERIVED | EXTRACT_OTHER_LINKS),
                 .root = native ? PAJE_ROOT : NO_LANE,
                 .decimals = trace->decimals - (native ? trace->unit_decimals : 0),
                 .places = request->decimals,
                 .extra_fields = request->extra_fields};
    dump.names = extract_spell_names(&dump.extract, add_column);
    extract_add_ancestors(&dump.extract);
    return dump;
}

static double real_time(const Dump *dump, Time time)
{
    return decimal_real((Decimal){time, dump->decimals});
}

/* pj_dump rounds a difference of doubles, whose error decides which way an exact half goes. */
static void add_any_span(const Dump *dump, Buffer *out, Time start, Time end)
{
    int dropped = dump->decimals - dump->places;
    bool half = dropped > 0 && dropped < (int)COUNT(POWER_OF_TEN) &&
                llabs((end - start) % POWER_OF_TEN[dropped]) == POWER_OF_TEN[dropped] / 2;
    add_separator(out);
    if (half)
        buffer_format(out, "%.*f", dump->places, real_time(dump, end) - real_time(dump, start));
    else
        number_add_fixed(out, (Decimal){end - start, dump->decimals}, dump->places);
}

static inline void add_millionths(Buffer *out, uint64_t value)
{
    uint64_t whole = value / MILLION;
    add_separator(out);
    if (whole < 10)
        buffer_byte(out, (char)('0' + whole));
    else
        number_add(out, whole);
    /* The leading 1 keeps the zeros, and becomes the point. */
    size_t point = out->count;
    if (value == whole * MILLION)
        buffer_add(out, TEXT("1000000"));
    else
        number_add(out, value - whole * MILLION + MILLION);
    out->at[point] = '.';
}

/* The usual precision needs only divisions by constants. */
static inline void add_span(const Dump *dump, Buffer *out, Time start, Time end)
{
    uint64_t span = (uint64_t)(end - start);
    bool usual = dump->places == USUAL_PLACES && end >= start;
    if (usual && dump->decimals == USUAL_PLACES)
        add_millionths(out, span);
    else if (usual && dump->decimals == USUAL_PLACES + 3 && span % 1000 != 500)
        add_millionths(out, (span + 500) / 1000);
    else
        add_any_span(dump, out, start, end);
}

static inline void add_times(const Dump *dump, Buffer *out, Time start, Time end)
{
    add_span(dump, out, 0, start);
    add_span(dump, out, 0, end);
    add_span(dump, out, start, end);
}

/* As "%.*f", which is needed only where a product cannot tell how to round. */
static void add_real(const Dump *dump, Buffer *out, double value)
{
    double scaled = dump->places <= 9 ? value * (double)POWER_OF_TEN[dump->places] : INFINITY;
    add_separator(out);
    if (value >= 0 && value < 1e18 && value == floor(value))
        number_add_fixed(out, (Decimal){(int64_t)value, 0}, dump->places);
    else if (value > 0 && scaled < 1e15 && fabs(scaled - floor(scaled) - 0.5) > scaled * 1e-15)
        number_add_fixed(out, (Decimal){llround(scaled), dump->places}, dump->places);
    else
        buffer_format(out, "%.*f", dump->places, value);
}

static inline Text lane_column(const Dump *dump, LaneId lane)
{
    return lane == NO_LANE ? TEXT(", 0") : dump->names[dump->extract.trace->lanes.at[lane].label];
}

static inline void begin_row(const Dump *dump, Buffer *out, Text kind, LaneId lane, TypeId type)
{
    buffer_add(out, kind);
    buffer_add(out, lane_column(dump, lane));
    buffer_add(out, type == NO_TYPE ? TEXT(", 0")
                                    : dump->names[trace_type(dump->extract.trace, type)->name]);
}

static inline void end_row(const Dump *dump, Buffer *out, Text bytes)
{
    for (Extras extras = extras_of(dump->extract.trace, bytes);
         dump->extra_fields && extras_next(&extras);)
        add_column(out, extras.value);
    buffer_byte(out, '\n');
}

void dump_container(const Dump *dump, LaneId id, Buffer *out)
{
    const Trace *trace = dump->extract.trace;
    Lane lane = id == dump->root ? (Lane){.parent = NO_LANE, .type = NO_TYPE, .end = trace->end}
                                 : trace->lanes.at[id];
    double start = real_time(dump, lane.start), end = real_time(dump, lane.end);
    begin_row(dump, out, TEXT("Container"), lane.parent, lane.type);
    buffer_format(out, ", %g, %g, %g%.*s\n", start, end, end - start, WHOLE(lane_column(dump, id)));
}

static inline void add_state(const Dump *dump, const Track *track, size_t row, bool bare,
                             Buffer *out)
{
    Time start = state_start(track, row);
    begin_row(dump, out, TEXT("State"), track->lane, track->type);
    add_times(dump, out, start, bare ? start : start + series_get(&track->rows, row, STATE_SPAN));
    if (dump->places == USUAL_PLACES)
        add_millionths(out, state_depth(track, row) * MILLION);
    else
        add_real(dump, out, (double)state_depth(track, row));
    buffer_add(out, dump->names[state_name(track, row)]);
    end_row(dump, out, dump->extra_fields && !bare ? series_bytes(&track->rows, row) : TEXT(""));
}

/* To pj_dump, a state that is set twice is two, the first of no length. */
HOT static void dump_state(const Dump *dump, const Slice *slice, size_t row, Buffer *out)
{
    if (slice->type->written_twice && state_flags(slice->track, row) & FLAG_TWICE &&
        state_start(slice->track, row) >= dump->extract.window.from)
        add_state(dump, slice->track, row, true, out);
    add_state(dump, slice->track, row, false, out);
}

static void dump_events(const Dump *dump, const Slice *slice, size_t row, Buffer *out)
{
    const Track *track = slice->track;
    for (Events events = events_of(dump->extract.trace, track, row);
         extract_next_event(&dump->extract, &events);) {
        Name label = event_label(&events);
        begin_row(dump, out, TEXT("Event"), track->lane, events.type);
        add_span(dump, out, 0, series_get(&track->rows, row, EVENT_TIME));
        buffer_add(out, dump->names[label]);
        if (!label && events.text.at)
            spell_harmless(out, events.text);
        else if (!label)
            event_add_number(out, &events);
        end_row(dump, out, events_extras(&events));
    }
}

static void dump_step(const Dump *dump, const Slice *slice, size_t row, Buffer *out)
{
    const Track *track = slice->track;
    begin_row(dump, out, TEXT("Variable"), track->lane, track->type);
    add_times(dump, out, state_start(track, row), state_end(track, row));
    add_real(dump, out, counter_value(slice, row));
    end_row(dump, out, series_bytes(&track->rows, row));
}

static void dump_carried(const Dump *dump, const Slice *slice, Buffer *out)
{
    ARRAY(size_t) rows = {0};
    for (size_t row = slice->carried; row != NO_ROW; row = state_parent(slice->track, row))
        *PUSH(rows) = row;
    while (rows.count)
        dump_state(dump, slice, rows.at[--rows.count], out);
    free(rows.at);
}

void dump_rows(const Dump *dump, const Slice *slice, size_t from, size_t to, Buffer *out)
{
    if (from == slice->first)
        dump_carried(dump, slice, out);
    for (size_t row = from; row < to; row++) {
        if (slice->type->kind == KIND_STATE)
            dump_state(dump, slice, row, out);
        else if (slice->type->kind == KIND_EVENT)
            dump_events(dump, slice, row, out);
        else
            dump_step(dump, slice, row, out);
    }
}

void dump_link(const Dump *dump, const Track *track, LaneId holder, size_t row, Buffer *out)
{
    const Series *rows = &track->rows;
    Text bytes = series_bytes(rows, row);
    begin_row(dump, out, TEXT("Link"), holder, track->type);
    add_times(dump, out, series_get(rows, row, MESSAGE_SEND), message_arrival(track, row));
    buffer_add(out, dump->names[series_get(rows, row, MESSAGE_NAME)]);
    buffer_add(out, lane_column(dump, track->lane));
    buffer_add(out, lane_column(dump, (LaneId)series_get(rows, row, MESSAGE_TO)));
    add_column(out, extras_take_text(&bytes));
    /* Other formats have columns for what Paje keeps in extra fields. */
    for (int column = MESSAGE_BYTES;
         dump->extra_fields && dump->root == NO_LANE && column <= MESSAGE_TAG; column++) {
        add_separator(out);
        number_add(out, series_get(rows, row, column));
    }
    end_row(dump, out, bytes);
}
