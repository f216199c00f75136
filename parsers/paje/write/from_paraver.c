#include "parsers/paje/write/from_paraver.h"

#include "parsers/paraver/in_paje.h"
#include "parsers/paraver/write/head.h"

_Static_assert((int)IN_PAJE_END == PajeDestroyContainer &&
                   (int)IN_PAJE_NEXT_EVENT == PajeNewEvent &&
                   IN_PAJE_STATE == PajePushState + VARIANT_STEP * FIRST_EXTRA_VARIANT &&
                   IN_PAJE_FIRST_EVENT == PajeNewEvent + VARIANT_STEP * FIRST_EXTRA_VARIANT &&
                   IN_PAJE_MESSAGE == PajeStartLink + VARIANT_STEP * FIRST_EXTRA_VARIANT,
               "files that were written with these ids must stay readable");

void from_paraver_begin(PajeOutput *paje, const WriteRequest *request)
{
    const Trace *trace = request->trace;
    paje->cutter = NEW_RAW(Cutter, 1);
    *paje->cutter = cutter_new(request);
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = trace_type(trace, id);
        if (type->kind == KIND_EVENT && type->number >= 0)
            *dict_put(&paje->numbered, 0, KEY(type->number)) = id;
    }
}

void from_paraver_end(PajeOutput *paje)
{
    if (paje->cutter)
        cutter_free(paje->cutter);
    free(paje->cutter);
    dict_free(&paje->numbered);
}

void from_paraver_write_head(PajeOutput *paje)
{
    if (!paje->cutter)
        return;
    const Trace *trace = paje->extract.trace;
    Buffer head = {0};
    head_write(&paje->cutter->lines, false, &head);
    carried_write(
        (Text[]){buffer_text(&head), head_original(trace, ".pcf"), head_original(trace, ".row")},
        &paje->output->pending);
    buffer_free(&head);
}

/* A pass over the events of lines such as "2:cpu:application:task:thread:time:type:value". Taking
 * them from the Paraver cut gives both formats the same ones at the ends of a window. */
typedef struct {
    Text lines, line;
    bool first; /* of its line */
    Text cpu;
    TypeId type;
    Decimal value;
} Pairs;

static bool next_pair(const PajeOutput *paje, Pairs *pairs)
{
    enum { FIELDS_AFTER_CPU = 4 };
    pairs->first = !pairs->line.size;
    if (pairs->first) {
        pairs->line = text_cut(&pairs->lines, '\n');
        text_cut(&pairs->line, ':');
        pairs->cpu = text_cut(&pairs->line, ':');
        for (int i = 0; i < FIELDS_AFTER_CPU; i++)
            text_cut(&pairs->line, ':');
    }
    int64_t number;
    if (!number_take_signed(&pairs->line, &number) || !text_take(&pairs->line, ":") ||
        !number_take_decimal(&pairs->line, &pairs->value))
        return false;
    text_take(&pairs->line, ":");
    pairs->type = (TypeId)*dict_find(&paje->numbered, 0, KEY(number));
    pairs->value.decimals += trace_type(paje->extract.trace, pairs->type)->precision;
    return true;
}

void from_paraver_opening_values(PajeOutput *paje, ValueVisitor *visit)
{
    const Trace *trace = paje->extract.trace;
    Buffer word = {0};
    EACH (lane, paje->extract.selection->lanes) {
        const Track *track = paje->cutter ? trace_track(trace, *lane, PARAVER_EVENTS) : NULL;
        for (Pairs pairs = {track ? buffer_text(&paje->cutter->seams[*lane].opening) : TEXT("")};
             next_pair(paje, &pairs);) {
            const Type *type = trace_type(trace, pairs.type);
            word.count = 0;
            number_add_decimal(&word, pairs.value);
            visit(paje, &(Slice){track, type}, pairs.type, buffer_text(&word),
                  trace_label(trace, type, (uint64_t)pairs.value.digits));
        }
    }
    buffer_free(&word);
}

static void add_number(Buffer *out, int64_t number)
{
    buffer_byte(out, ' ');
    number_add(out, (uint64_t)number);
}

void from_paraver_write_state(const PajeOutput *paje, Piece *piece, const Track *track,
                              const Step *step)
{
    Buffer *out =
        paje_begin_record(paje, piece, IN_PAJE_STATE, step->time,
                          (TypeUse){track->type, paje->lane_types[track->lane]}, track->lane);
    buffer_add(out, paje->values[step->state.name]);
    add_number(out, series_get(&track->rows, step->state.row, STATE_DETAIL));
    paje_add_time(paje, out, cut_state_end(piece, track, step));
    buffer_byte(out, '\n');
}

static void write_lines(const PajeOutput *paje, Piece *piece, LaneId lane, Time time, Text lines)
{
    for (Pairs pairs = {lines}; next_pair(paje, &pairs);) {
        Buffer *out =
            paje_begin_record(paje, piece, pairs.first ? IN_PAJE_FIRST_EVENT : IN_PAJE_NEXT_EVENT,
                              time, (TypeUse){pairs.type, paje->lane_types[lane]}, lane);
        buffer_byte(out, ' ');
        number_add_decimal(out, pairs.value);
        if (pairs.first)
            paje_add_word(out, pairs.cpu);
        buffer_byte(out, '\n');
    }
}

void from_paraver_write_events(const PajeOutput *paje, Piece *piece, const Track *track, size_t row,
                               Time time)
{
    piece->scratch.count = 0;
    cutter_add_events(paje->cutter, track, row, time, &piece->scratch);
    write_lines(paje, piece, track->lane, time, buffer_text(&piece->scratch));
}

void from_paraver_write_seams(const PajeOutput *paje, Piece *piece, bool opening)
{
    Time time = opening ? paje->extract.window.from : paje->extract.window.to;
    if (!paje->cutter || !piece_has(piece, time))
        return;
    EACH (lane, paje->extract.selection->lanes) {
        const Seams *seams = &paje->cutter->seams[*lane];
        write_lines(paje, piece, *lane, time,
                    buffer_text(opening ? &seams->opening : &seams->closing));
    }
}

void from_paraver_add_message(const PajeOutput *paje, const Track *track, size_t row, Buffer *out)
{
    int64_t values[MOST_COLUMNS];
    series_row(&track->rows, row, values);
    Time arrival = values[MESSAGE_SEND] + values[MESSAGE_SPAN];
    add_number(out, values[MESSAGE_FROM_DETAIL]);
    paje_add_time(paje, out, values[MESSAGE_SEND] + values[MESSAGE_ASKED_SEND]);
    add_number(out, values[MESSAGE_TO_DETAIL]);
    buffer_add(out, paje->lanes[values[MESSAGE_TO]]);
    paje_add_time(paje, out, arrival + values[MESSAGE_ASKED_RECEIVE]);
    paje_add_time(paje, out, arrival);
}
