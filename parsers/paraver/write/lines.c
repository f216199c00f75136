#include "parsers/paraver/write/lines.h"

#include "parsers/cut_note.h"

enum { MILLISECOND_DECIMALS = 3 };

static bool is_whole(const Trace *trace, Time time, int decimals)
{
    int dropped = trace->decimals - decimals;
    return dropped <= 0 ||
           (dropped < (int)COUNT(POWER_OF_TEN) && time % POWER_OF_TEN[dropped] == 0);
}

/* A Paraver trace keeps its unit if the window allows. Paraver has none finer than nanoseconds. */
static int choose_decimals(const Trace *trace, Window window)
{
    int decimals = is_format(trace, &PARAVER) ? MAX(trace->unit_decimals, MILLISECOND_DECIMALS)
                                              : MAX(trace->decimals / 3 * 3, MILLISECOND_DECIMALS);
    while (decimals < NANOSECOND_DECIMALS &&
           !(is_whole(trace, window.from, decimals) && is_whole(trace, window.to, decimals)))
        decimals += 3;
    return MIN(decimals, NANOSECOND_DECIMALS);
}

Lines lines_new(const WriteRequest *request, int options)
{
    const Trace *trace = request->trace;
    return (Lines){extract_new(request, options), NEW(Text, trace->lanes.count),
                   choose_decimals(trace, request->selection->window), MIN(trace->start, 0)};
}

void lines_free(Lines *lines)
{
    free(lines->threads);
    extract_free(&lines->extract);
}

void lines_set_thread(Lines *lines, LaneId lane, uint64_t address)
{
    const uint64_t mask = (1U << ADDRESS_BITS) - 1;
    lines->threads[lane] =
        text_format(&lines->extract.arena, ":%u:%u:%u", (unsigned)(address >> 2 * ADDRESS_BITS),
                    (unsigned)(address >> ADDRESS_BITS & mask), (unsigned)(address & mask));
}

void lines_add_end(const Lines *lines, Buffer *out)
{
    lines_add_time(lines, out, lines->extract.window.to);
    if (lines->decimals != MICROSECOND_DECIMALS)
        buffer_format(out, "_%s", units_time_name(lines->decimals));
}

/* A translation writes the gap after an empty state as Idle. */
static bool reaches(const Slice *slice, Time end, bool translated)
{
    const Track *track = slice->track;
    return track_at(track, end - 1) != NO_ROW ||
           (translated && slice->last > slice->first && !state_depth(track, slice->last - 1) &&
            !series_get(&track->rows, slice->last - 1, STATE_SPAN));
}

/* A whole Paraver trace is copied, and ends as the original does. */
static bool ends_quietly(const Extract *extract)
{
    Window window = extract->window;
    if (is_format(extract->trace, &PARAVER) && window.to == extract->trace->whole.to)
        return false;
    EACH (slice, extract->slices)
        if (slice->main && reaches(slice, window.to, !is_format(extract->trace, &PARAVER)))
            return false;
    return true;
}

void lines_write_note(const Lines *lines, const LaneId *read_as, size_t lanes, Buffer *out)
{
    Buffer from = {0}, to = {0};
    lines_add_time(lines, &from, lines->extract.window.from);
    lines_add_time(lines, &to, lines->extract.window.to);
    cut_note_write(&lines->extract,
                   &(CutSpelling){text_after(buffer_text(&from), 1),
                                  text_after(buffer_text(&to), 1), read_as, lanes,
                                  lines->extract.window.from > lines->origin,
                                  ends_quietly(&lines->extract)},
                   out);
    buffer_free(&from);
    buffer_free(&to);
}

void lines_write_state(const Lines *lines, Piece *piece, LaneId lane, int64_t cpu, Window span,
                       uint64_t state)
{
    Buffer *out = lines_begin(lines, piece_line(piece, span.from), '1', cpu, lane, span.from);
    lines_add_time(lines, out, span.to);
    lines_add_number(out, state);
    buffer_byte(out, '\n');
}

void lines_write_message(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    const Lines *lines = writer;
    int64_t values[MOST_COLUMNS];
    series_row(&slice->track->rows, row, values);
    bool cpus = slice->type->detail == DETAIL_CPU;
    Time arrival = time + values[MESSAGE_SPAN];
    Buffer *out =
        lines_begin(lines, piece_line(piece, time), '3', cpus ? values[MESSAGE_FROM_DETAIL] : 0,
                    slice->track->lane, time + values[MESSAGE_ASKED_SEND]);
    lines_add_time(lines, out, time);
    lines_add_object(lines, out, cpus ? values[MESSAGE_TO_DETAIL] : 0, (LaneId)values[MESSAGE_TO],
                     arrival + values[MESSAGE_ASKED_RECEIVE]);
    lines_add_time(lines, out, arrival);
    lines_add_number(out, values[MESSAGE_FLAGS] & HAS_BYTES ? values[MESSAGE_BYTES] : 0);
    lines_add_number(out, values[MESSAGE_FLAGS] & HAS_TAG ? values[MESSAGE_TAG] : 0);
    buffer_byte(out, '\n');
}
