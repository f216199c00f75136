/* The record lines that both Paraver writers share. */
#include "parsers/paraver/write/writer.h"

#include "parsers/cut_note.h"

enum { MILLISECOND_DECIMALS = 3, MICROSECOND_DECIMALS = 6 };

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

Records records_new(const WriteRequest *request, int options)
{
    const Trace *trace = request->trace;
    return (Records){extract_new(request, options), NEW(Text, trace->lanes.count),
                     choose_decimals(trace, request->selection->window), MIN(trace->start, 0)};
}

void records_free(Records *records)
{
    free(records->threads);
    extract_free(&records->extract);
}

void records_set_thread(Records *records, LaneId lane, uint64_t address)
{
    const uint64_t mask = (1U << ADDRESS_BITS) - 1;
    records->threads[lane] =
        text_format(&records->extract.arena, ":%u:%u:%u", (unsigned)(address >> 2 * ADDRESS_BITS),
                    (unsigned)(address >> ADDRESS_BITS & mask), (unsigned)(address & mask));
}

void records_add_end(const Records *records, Buffer *out)
{
    records_add_time(records, out, records->extract.window.to);
    if (records->decimals != MICROSECOND_DECIMALS)
        buffer_format(out, "_%s", units_time_name(records->decimals));
}

void records_write_note(const Records *records, const LaneId *read_as, size_t lanes, Buffer *out)
{
    Buffer from = {0}, to = {0};
    records_add_time(records, &from, records->extract.window.from);
    records_add_time(records, &to, records->extract.window.to);
    cut_note_write(&records->extract,
                   &(CutSpelling){text_after(buffer_text(&from), 1),
                                  text_after(buffer_text(&to), 1), read_as, lanes},
                   out);
    buffer_free(&from);
    buffer_free(&to);
}

void records_write_state(const Records *records, Piece *piece, LaneId lane, int64_t cpu,
                         Window span, uint64_t state)
{
    Buffer *out = records_begin(records, piece_line(piece, span.from), '1', cpu, lane, span.from);
    records_add_time(records, out, span.to);
    records_add_number(out, state);
    buffer_byte(out, '\n');
}

void records_write_message(const void *writer, Piece *piece, const Strand *strand, size_t row,
                           Time time)
{
    const Records *records = writer;
    int64_t values[MOST_COLUMNS];
    series_row(&strand->track->rows, row, values);
    bool cpus = strand->type->detail == DETAIL_CPU;
    Time arrival = time + values[MESSAGE_SPAN];
    Buffer *out =
        records_begin(records, piece_line(piece, time), '3', cpus ? values[MESSAGE_FROM_DETAIL] : 0,
                      strand->track->lane, time + values[MESSAGE_ASKED_SEND]);
    records_add_time(records, out, time);
    records_add_object(records, out, cpus ? values[MESSAGE_TO_DETAIL] : 0,
                       (LaneId)values[MESSAGE_TO], arrival + values[MESSAGE_ASKED_RECEIVE]);
    records_add_time(records, out, arrival);
    records_add_number(out, values[MESSAGE_FLAGS] & HAS_BYTES ? values[MESSAGE_BYTES] : 0);
    records_add_number(out, values[MESSAGE_FLAGS] & HAS_TAG ? values[MESSAGE_TAG] : 0);
    buffer_byte(out, '\n');
}

static Ids needs(const Trace *trace)
{
    return is_format(trace, &PARAVER) ? (Ids){0} : extract_needs(trace);
}

static void write_paraver(const WriteRequest *request, Output *outputs)
{
    if (is_format(request->trace, &PARAVER))
        paraver_write_cut(request, outputs);
    else
        paraver_write_translation(request, outputs);
}

const Writer PARAVER_WRITER = {"paraver", {".prv", ".pcf", ".row"}, needs, write_paraver};
