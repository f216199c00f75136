#include "parsers/paraver/write/cut.h"

#include "parsers/paraver/write/seams.h"

typedef struct {
    Lines lines;
    uint64_t *states; /* by name */
    Text *types;      /* ":number" */
    Seams *seams;     /* by lane */
    uint8_t *lives;
} Cutter;

static void write_state(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    if (!step->entering)
        return;
    const Cutter *cutter = writer;
    const Track *track = slice->track;
    size_t row = step->state.row;
    Time end = step->state.end;
    if (RARELY(state_flags(track, row) & FLAG_CUT))
        end = MIN(state_start(track, row) + state_recorded_span(track, row),
                  piece->extract->window.to);
    lines_write_state(&cutter->lines, piece, track->lane,
                      series_get(&track->rows, row, STATE_DETAIL), (Window){step->time, end},
                      cutter->states[step->state.name]);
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

static void write_events(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    const Cutter *cutter = writer;
    const Track *track = slice->track;
    bool collective = track->type == PARAVER_COLLECTIVES;
    Events events = events_of(cutter->lines.extract.trace, track, row);
    Wide value;
    if (!next_value(cutter, track, row, time, &events, &value))
        return;
    Buffer *out = lines_begin(&cutter->lines, piece_line(piece, time), collective ? '4' : '2',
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

static void write_header(const Lines *lines, Text header, Buffer *out)
{
    Text date = text_cut(&header, ')');
    text_cut(&header, ':');
    text_cut(&header, ':');
    text_skip_past(&date, "(");
    buffer_string(out, "#Paraver (");
    buffer_add(out, date);
    buffer_byte(out, ')');
    lines_add_end(lines, out);
    buffer_byte(out, ':');
    buffer_add(out, header);
    buffer_byte(out, '\n');
}

static void write_originals(const Lines *lines, Output *outputs)
{
    /* Paraver expects the communicators straight after the header. */
    static const struct {
        const char *title;
        int output;
    } PARTS[] = {{"communicator", OUTPUT_PRV},
                 {"comment", OUTPUT_PRV},
                 {".pcf", OUTPUT_PCF},
                 {".row", OUTPUT_ROW}};
    const Trace *trace = lines->extract.trace;
    EACH (original, trace->originals)
        if (strcmp(original->title, "header") == 0)
            write_header(lines, original->text, &outputs[OUTPUT_PRV].pending);
    for (size_t i = 0; i < COUNT(PARTS); i++) {
        EACH (original, trace->originals) {
            if (strcmp(original->title, PARTS[i].title) != 0)
                continue;
            output_write(&outputs[PARTS[i].output], original->text);
            if (PARTS[i].output == OUTPUT_PRV)
                output_write(&outputs[OUTPUT_PRV], TEXT("\n"));
        }
    }
}

/* The header is the original's, so lanes keep their ids. */
static void write_note(const Lines *lines, Output *output)
{
    size_t lanes = lines->extract.trace->lanes.count;
    LaneId *read_as = NEW_RAW(LaneId, lanes);
    for (LaneId id = 0; id < lanes; id++)
        read_as[id] = id;
    lines_write_note(lines, read_as, lanes, &output->pending);
    free(read_as);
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

void cut_write(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_state, write_events,   NULL,          lines_write_message,
                                  NULL,        write_openings, write_closings};
    const Trace *trace = request->trace;
    size_t lanes = trace->lanes.count;
    Cutter cutter = {lines_new(request, 0), NEW(uint64_t, trace_name_count(trace)),
                     NEW(Text, trace_type_count(trace)), NEW(Seams, lanes)};
    find_numbers(&cutter);
    cutter.lives = seams_lives(&cutter.lines.extract);
    work_each(request->work, request->selection->lanes.count, find_seams, &cutter);
    free(cutter.lives);
    write_originals(&cutter.lines, outputs);
    write_note(&cutter.lines, &outputs[OUTPUT_PRV]);
    walk(&cutter.lines.extract, &WALKER, &cutter, &outputs[OUTPUT_PRV]);
    for (size_t i = 0; i < lanes; i++) {
        buffer_free(&cutter.seams[i].opening);
        buffer_free(&cutter.seams[i].closing);
        free(cutter.seams[i].solos.at);
    }
    free(cutter.states);
    free(cutter.types);
    free(cutter.seams);
    lines_free(&cutter.lines);
}
