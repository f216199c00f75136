#include "parsers/paraver/write/cut.h"

#include "parsers/paraver/write/head.h"
#include "trace/derive.h"

static void write_state(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    if (!step->entering)
        return;
    const Cutter *cutter = writer;
    const Track *track = slice->track;
    lines_write_state(
        &cutter->lines, piece, track->lane, series_get(&track->rows, step->state.row, STATE_DETAIL),
        (Window){step->time, cut_state_end(piece, track, step)}, cutter->states[step->state.name]);
}

static void write_collective(const Cutter *cutter, Buffer *out, const Track *track, size_t row)
{
    for (Events events = events_of(cutter->lines.extract.trace, track, row); events_next(&events);)
        lines_add_number(out, (int64_t)events.value);
}

/* Steps to the next event that the cut has, and gives its value there. */
static inline bool next_value(const Cutter *cutter, const Track *track, size_t row, Time time,
                              Events *events, Wide *value)
{
    const Extract *extract = &cutter->lines.extract;
    const ReadingInterval *first = &cutter->seams[track->lane].first;
    while (extract_next_event(extract, events)) {
        *value = events_number(events);
        EACH (solo, cutter->seams[track->lane].solos)
            if (solo->row == row && solo->type == events->type) {
                *value = solo->value;
                return true;
            }
        if (time != first->time ||
            increases_share(first, extract->window, track, row, events, value))
            return true;
    }
    return false;
}

void cutter_add_events(const Cutter *cutter, const Track *track, size_t row, Time time, Buffer *out)
{
    bool collective = track->type == PARAVER_COLLECTIVES;
    Events events = events_of(cutter->lines.extract.trace, track, row);
    Wide value;
    if (!next_value(cutter, track, row, time, &events, &value))
        return;
    lines_begin(&cutter->lines, out, collective ? '4' : '2',
                series_get(&track->rows, row, EVENT_DETAIL), track->lane, time);
    if (RARELY(collective)) {
        write_collective(cutter, out, track, row);
    } else {
        do {
            buffer_add(out, cutter->types[events.type]);
            lines_add_number(out, value);
        } while (next_value(cutter, track, row, time, &events, &value));
    }
    buffer_byte(out, '\n');
}

static void write_events(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    cutter_add_events(writer, slice->track, row, time, piece_line(piece, time));
}

static void write_seams(const Cutter *cutter, Piece *piece, Time time, bool opening)
{
    if (!piece_has(piece, time))
        return;
    EACH (lane, piece->extract->selection->lanes) {
        const Buffer *lines =
            opening ? &cutter->seams[*lane].opening : &cutter->seams[*lane].closing;
        if (lines->count)
            buffer_add(piece_line(piece, time), buffer_text(lines));
    }
}

static void write_openings(const void *writer, Piece *piece)
{
    write_seams(writer, piece, piece->extract->window.from, true);
}

static void write_closings(const void *writer, Piece *piece)
{
    write_seams(writer, piece, piece->extract->window.to, false);
}

static void find_seams(void *context, size_t item, size_t worker)
{
    (void)worker;
    Cutter *cutter = context;
    LaneId lane = cutter->lines.extract.selection->lanes.at[item];
    seams_find(&cutter->lines, cutter->lives, lane, &cutter->seams[lane]);
}

static void find_numbers(Cutter *cutter)
{
    Lines *lines = &cutter->lines;
    const Trace *trace = lines->extract.trace;
    for (LaneId id = 0; id < trace->lanes.count; id++)
        if (lines->extract.involved[id])
            lines_set_thread(lines, id, trace->lanes.at[id].key);
    for (Name name = 0; name < trace_name_count(trace); name++)
        cutter->states[name] = (uint64_t)trace_number(trace, name);
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        cutter->types[id] =
            text_format(&lines->extract.arena, ":%ld", (long)trace_type(trace, id)->number);
}

/* What lies beyond the ends of a window is found in these. A whole trace is only copied. A stop is
 * noticed when the records are written. */
static void derive_for_window(const WriteRequest *request)
{
    const Trace *trace = request->trace;
    Window window = request->selection->window;
    TypeId types[] = {PARAVER_MPI, trace->activity.type};
    if (window.from > trace->whole.from || window.to < trace->whole.to ||
        coverage_is_part(&trace->coverage))
        (void)!derive_tracks(trace, types, 1 + !!trace->activity.type, request->work, &(Error){0});
}

Cutter cutter_new(const WriteRequest *request)
{
    const Trace *trace = request->trace;
    derive_for_window(request);
    Cutter cutter = {lines_new(request, 0), NEW(uint64_t, trace_name_count(trace)),
                     NEW(Text, trace_type_count(trace)), NEW(Seams, trace->lanes.count)};
    find_numbers(&cutter);
    cutter.lives = seams_lives(&cutter.lines.extract);
    work_each(request->work, request->selection->lanes.count, find_seams, &cutter);
    return cutter;
}

void cutter_free(Cutter *cutter)
{
    for (size_t i = 0; i < cutter->lines.extract.trace->lanes.count; i++) {
        buffer_free(&cutter->seams[i].opening);
        buffer_free(&cutter->seams[i].closing);
        free(cutter->seams[i].solos.at);
    }
    free(cutter->states);
    free(cutter->types);
    free(cutter->seams);
    free(cutter->lives);
    lines_free(&cutter->lines);
}

void cut_write(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_state, write_events,   NULL,          lines_write_message,
                                  NULL,        write_openings, write_closings};
    Cutter cutter = cutter_new(request);
    head_write(&cutter.lines, request->alone, &outputs[OUTPUT_PRV].pending);
    output_write(&outputs[OUTPUT_PCF], head_original(request->trace, ".pcf"));
    output_write(&outputs[OUTPUT_ROW], head_original(request->trace, ".row"));
    walk(&cutter.lines.extract, &WALKER, &cutter, &outputs[OUTPUT_PRV]);
    cutter_free(&cutter);
}
