#include "parsers/paraver/write/translation.h"

#include "parsers/meaning_note.h"
#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/producers/ranklet.h"
#include "parsers/paraver/write/legend.h"
#include "parsers/type_note.h"
#include "trace/call_size.h"

#include <math.h>

/* Beyond this, tasks are numbered without gaps, since each gap costs a thread. */
enum { LARGEST_KEPT_RANK = 1 << 20 };

typedef struct {
    Lines lines;
    Legend legend;
} Translator;

static void add_pair(Buffer *out, uint32_t type, Wide value)
{
    lines_add_number(out, type);
    lines_add_number(out, value);
}

/* More pairs may follow on the line. */
static Buffer *begin_event(const Lines *lines, Piece *piece, LaneId lane, Time time, uint32_t type,
                           Wide value)
{
    Buffer *out = lines_begin(lines, piece_line(piece, time), '2', 0, lane, time);
    add_pair(out, type, value);
    return out;
}

static void write_event(const Lines *lines, Piece *piece, LaneId lane, Time time, uint32_t type,
                        Wide value)
{
    buffer_byte(begin_event(lines, piece, lane, time, type, value), '\n');
}

/* A reader tells the root of a scatter or gather by its sizes, so those must not mislead. */
static void add_sizes(Buffer *out, const Trace *trace, const Track *track, const Level *call,
                      bool is_root)
{
    CallSize size = call_size_of(trace, track, call->row);
    if (!size.is_known || size.in_elements ||
        (trace_has_trait(trace, call->name, TRAIT_PIECES) && size.sent != size.received &&
         call_size_is_of_root(trace, call->name, size.sent, size.received) != is_root))
        return;
    add_pair(out, SENT_TYPE, size.sent);
    add_pair(out, RECEIVED_TYPE, size.received);
}

/* Paraver's MPI calls do not nest, so only the outermost is one. A call that has hung is not left.
 * Returns whether the state is such a call. */
static bool write_call(const Translator *translator, Piece *piece, const Slice *slice,
                       const Step *step)
{
    const Legend *legend = &translator->legend;
    const Track *track = slice->track;
    const Level *state = &step->state;
    if (state->in_mpi || !legend_is_call(legend, slice, state->name))
        return false;
    bool hangs =
        state_flags(track, state->row) == STATUS_OPEN &&
        step->time == state_end(track, state->row) &&
        (slice->type->always_left || !piece->extract->trace->lanes.at[track->lane].destroyed);
    CallNumbers call = legend->calls[state->name];
    if (!step->entering && hangs)
        return true;
    Buffer *out = begin_event(&translator->lines, piece, track->lane, step->time, call.type,
                              step->entering ? call.value : 0);
    int64_t collective = step->entering ? state_collective(slice->type, track, state->row) : 0;
    if (collective == COLLECTIVE_UNPAIRED)
        add_pair(out, UNPAIRED_TYPE, 1);
    if (collective > 1)
        add_pair(out, COMMUNICATOR_TYPE, collective_communicator(collective));
    if (collective % 2 == 1)
        add_pair(out, ROOT_TYPE, 1);
    if (collective > 1)
        add_sizes(out, piece->extract->trace, track, state, collective % 2);
    buffer_byte(out, '\n');
    return true;
}

static void write_function(const Translator *translator, Piece *piece, const Slice *slice,
                           const Step *step)
{
    const Legend *legend = &translator->legend;
    Buffer *out =
        begin_event(&translator->lines, piece, slice->track->lane, step->time, USER_FUNCTION_TYPE,
                    step->entering ? legend->states[step->state.name] : 0);
    int64_t site = step->entering && legend->functions != NO_TYPE
                       ? series_get(&slice->track->rows, step->state.row, STATE_DETAIL)
                       : 0;
    if (site)
        add_pair(out, USER_LINE_TYPE, site);
    buffer_byte(out, '\n');
}

/* Paraver lets an empty state run on through a gap after it, so such a gap is written as Idle. */
static bool ends_with_empty_state(const Lines *lines, const Track *track, const Step *step)
{
    return lines->extract.trace->decimals > lines->decimals ||
           state_start(track, state_after(track, step->state.row) - 1) == step->time;
}

static void write_innermost(const Translator *translator, Piece *piece, const Track *track,
                            const Step *step)
{
    const Lines *lines = &translator->lines;
    const Level *top = piece->stack.count ? &LAST(piece->stack) : NULL;
    Window span = {step->time, top ? MIN(top->end, step->next) : step->next};
    if (top && (span.to > span.from || (step->entering && top->end == span.from)))
        lines_write_state(lines, piece, track->lane, 0, span,
                          legend_state(&translator->legend, top->name));
    else if (span.to > span.from && ends_with_empty_state(lines, track, step))
        lines_write_state(lines, piece, track->lane, 0, span, 0);
}

static void write_step(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    const Translator *translator = writer;
    const Lines *lines = &translator->lines;
    const Legend *legend = &translator->legend;
    bool is_call = write_call(translator, piece, slice, step),
         is_main = legend_is_main(legend, slice),
         of_functions = legend_has_functions(legend, slice);
    if (is_main)
        write_innermost(translator, piece, slice->track, step);
    /* A merged stack repeats the calls of another track. */
    if (of_functions && !is_call &&
        !(slice->type->origin == ORIGIN_MERGED &&
          trace_role(lines->extract.trace, step->state.name) >= ROLE_MPI))
        write_function(translator, piece, slice, step);
    /* What is entered at the same instant replaces it anyway. */
    if (!is_main && !of_functions &&
        (step->entering || step->next > step->time || step->time == lines->extract.window.to))
        write_event(lines, piece, slice->track->lane, step->time,
                    legend_type(legend, slice->track->type),
                    piece->stack.count ? legend->states[LAST(piece->stack).name] : 0);
}

static void write_events(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    const Translator *translator = writer;
    const Extract *extract = &translator->lines.extract;
    for (Events events = events_of(extract->trace, slice->track, row);
         extract_next_event(extract, &events);) {
        const uint64_t *number =
            events.text.at ? dict_find(&translator->legend.values, events.type, events.text) : NULL;
        write_event(&translator->lines, piece, slice->track->lane, time,
                    legend_type(&translator->legend, events.type),
                    number ? *number : events_number(&events));
    }
}

/* An increase is read at the end of its step, so that of the previous one is due now. */
static void write_increase(const Translator *translator, Piece *piece, const Slice *slice,
                           size_t row)
{
    const Extract *extract = &translator->lines.extract;
    write_event(&translator->lines, piece, slice->track->lane,
                MIN(state_end(slice->track, row), extract->window.to),
                legend_type(&translator->legend, slice->track->type),
                counter_increase_in(extract, slice, row));
}

static void write_last_increases(const void *writer, Piece *piece)
{
    EACH (slice, piece->extract->slices)
        if (counter_is_increase(slice->type) &&
            piece_has(piece,
                      MIN(state_end(slice->track, slice->last - 1), piece->extract->window.to)))
            write_increase(writer, piece, slice, slice->last - 1);
}

static void write_counter(const void *writer, Piece *piece, const Slice *slice, size_t row,
                          Time time)
{
    const Translator *translator = writer;
    TypeId type = slice->track->type;
    double scaled =
        counter_value(slice, row) * (double)POWER_OF_TEN[translator->legend.precisions[type]];
    if (!counter_is_increase(slice->type))
        write_event(&translator->lines, piece, slice->track->lane, time,
                    legend_type(&translator->legend, type),
                    llround(CLAMP(scaled, -9.2e18, 9.2e18)));
    else if (row > slice->first)
        write_increase(translator, piece, slice, row - 1);
}

typedef ARRAY(Keyed) Threads; /* the task, from 0, and the lane */

static bool has_records(const Trace *trace, LaneId lane)
{
    return trace_lane_tracks(trace, lane)->count || trace->lanes.at[lane].sent.count;
}

/* A rank is a task. Each lane without a rank gets a task of its own, after those. */
static Threads list_threads(const Extract *extract)
{
    const Trace *trace = extract->trace;
    uint8_t *receives = NEW(uint8_t, trace->lanes.count);
    EACH (slice, extract->slices)
        for (size_t row = slice->first; slice->type->kind == KIND_MESSAGE && row < slice->last;
             row++)
            receives[series_get(&slice->track->rows, row, MESSAGE_TO)] = true;
    Threads threads = {0};
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        if (extract->involved[*id] && (has_records(trace, *id) || receives[*id]))
            *PUSH(threads) = (Keyed){
                lane->rank == NO_RANK ? (int64_t)INT32_MAX + 1 + lane->position : lane->rank, *id};
    }
    free(receives);
    sort_keyed(threads.at, threads.count);
    int64_t task = -1, previous = -1;
    EACH (thread, threads) {
        task = thread->key <= LARGEST_KEPT_RANK ? thread->key : task + (thread->key != previous);
        previous = thread->key;
        thread->key = task;
    }
    return threads;
}

static void add_thread_label(Buffer *labels, Text name)
{
    if (text_starts(text_trim(name), "LEVEL"))
        buffer_byte(labels, '_');
    spell_harmless(labels, name);
    buffer_byte(labels, '\n');
}

/* What a thread of that task would not be taken for. */
static void write_lane_note(const Translator *translator, LaneId id, LaneId read_as, size_t task,
                            Buffer *out)
{
    const Lines *lines = &translator->lines;
    const Trace *trace = lines->extract.trace;
    const Lane *lane = &trace->lanes.at[id];
    Window window = lines->extract.window;
    Buffer from = {0}, to = {0};
    lines_add_time(lines, &from, CLAMP(lane->start, window.from, window.to));
    lines_add_time(lines, &to, CLAMP(lane->end, window.from, window.to));
    meaning_note_write_lane(
        &(LaneMeaning){.id = read_as,
                       .has_rank = lane->rank != (int64_t)task,
                       .rank = lane->rank,
                       .has_life = lane->start > window.from || lane->end < window.to,
                       .from = text_after(buffer_text(&from), 1),
                       .to = text_after(buffer_text(&to), 1),
                       .duty = translator->legend.lanes[id].helps ? DUTY_HELPER : lane->duty,
                       .device = trace_text(trace, lane->device)},
        out);
    buffer_free(&from);
    buffer_free(&to);
}

/* A task that has no lane gets an idle thread, since Paraver refuses one with none. */
static void write_tasks(Translator *translator, const Threads *threads, Output *outputs)
{
    Lines *lines = &translator->lines;
    const Trace *trace = lines->extract.trace;
    Buffer *out = &outputs[OUTPUT_PRV].pending, labels = {0}, notes = {0};
    size_t tasks = threads->count ? (size_t)LAST(*threads).key + 1 : 1, next = 0, total = 0;
    LaneId *read_as = NEW_RAW(LaneId, trace->lanes.count);
    memset(read_as, 0xff, trace->lanes.count * sizeof *read_as);
    buffer_format(out, ":0:1:%zu", tasks);
    for (size_t task = 0; task < tasks; task++) {
        size_t count = 0;
        for (; next < threads->count && (size_t)threads->at[next].key == task; next++) {
            LaneId lane = (LaneId)threads->at[next].item;
            read_as[lane] = (LaneId)(total + count);
            write_lane_note(translator, lane, read_as[lane], task, &notes);
            lines_set_thread(lines, lane, paraver_address(1, task + 1, ++count));
            add_thread_label(&labels, trace_text(trace, trace->lanes.at[lane].name));
        }
        if (!count)
            buffer_format(&labels, "THREAD 1.%zu.1\n", task + 1);
        buffer_format(out, "%c%zu:1", task ? ',' : '(', MAX(count, 1));
        total += MAX(count, 1);
    }
    buffer_string(out, ")\n");
    lines_write_note(lines, read_as, total, out);
    buffer_add(out, buffer_text(&notes));
    buffer_free(&notes);
    free(read_as);
    buffer_format(&outputs[OUTPUT_ROW].pending, "LEVEL THREAD SIZE %zu\n", total);
    output_write(&outputs[OUTPUT_ROW], buffer_text(&labels));
    buffer_free(&labels);
}

static void write_meanings(const Translator *translator, Buffer *out)
{
    const Extract *extract = &translator->lines.extract;
    meaning_note_write_trace(extract->trace, out);
    meaning_note_write_main_part(extract->trace, extract->main_part, translator->lines.origin, out);
    meaning_note_write_logical_times(extract->trace, out);
    type_note_write_communicators(extract->trace, out);
    EACH (event, extract->trace->thread_events)
        if (extract->wanted[event->type])
            meaning_note_write_step(event, legend_type(&translator->legend, event->type), out);
    buffer_add(out, buffer_text(&translator->legend.notes));
}

static void write_header(Translator *translator, Output *outputs)
{
    const Lines *lines = &translator->lines;
    Buffer *out = &outputs[OUTPUT_PRV].pending;
    Threads threads = list_threads(&lines->extract);
    buffer_string(out, TRANSLATED_HEADER);
    lines_add_end(lines, out);
    write_tasks(translator, &threads, outputs);
    write_meanings(translator, out);
    if (lines->origin)
        buffer_format(out, "# %s was added to every time, since Paraver has none below 0\n",
                      units_time_exact(-lines->origin, lines->extract.trace->decimals).text);
    free(threads.at);
}

void translation_write(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_step, write_events, write_counter, lines_write_message,
                                  .after = write_last_increases};
    Translator translator = {lines_new(request, EXTRACT_DERIVED | EXTRACT_STACK)};
    const Extract *extract = &translator.lines.extract;
    translator.legend = legend_new(extract, request->type);
    /* Only the state records show how long the trace lasts. */
    EACH (slice, extract->slices)
        slice->main = slice->type->kind == KIND_STATE && legend_is_main(&translator.legend, slice);
    write_header(&translator, outputs);
    Output labels = OUTPUT_TO_MEMORY;
    legend_write(&translator.legend, request->alone ? &labels : &outputs[OUTPUT_PCF]);
    if (request->alone)
        carried_write((Text[CARRIED_PARTS]){[CARRIED_PCF] = buffer_text(&labels.pending)},
                      &outputs[OUTPUT_PRV].pending);
    output_close(&labels);
    walk(extract, &WALKER, &translator, &outputs[OUTPUT_PRV]);
    legend_free(&translator.legend);
    lines_free(&translator.lines);
}
