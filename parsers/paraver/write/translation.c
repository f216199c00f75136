#include "parsers/paraver/write/translation.h"

#include "parsers/paraver/producers/conventions.h"
#include "parsers/paraver/write/legend.h"

#include <math.h>

/* Beyond this, tasks are numbered without gaps, since each gap costs a thread. */
enum { LARGEST_KEPT_RANK = 1 << 20 };

typedef struct {
    Lines lines;
    Legend legend;
    uint8_t *main; /* by slice */
} Translator;

static void write_event(const Lines *lines, Piece *piece, LaneId lane, Time time, uint32_t type,
                        Wide value)
{
    Buffer *out = lines_begin(lines, piece_line(piece, time), '2', 0, lane, time);
    lines_add_number(out, type);
    lines_add_number(out, value);
    buffer_byte(out, '\n');
}

/* Paraver's MPI calls do not nest, so only the outermost is one. */
static bool is_mpi_call(const Trace *trace, const Level *state)
{
    return !state->in_mpi && trace_role(trace, state->name) >= ROLE_MPI;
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
                          translator->legend.states[top->name] - 1);
    else if (span.to > span.from && ends_with_empty_state(lines, track, step))
        lines_write_state(lines, piece, track->lane, 0, span, 0);
}

static void write_step(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    const Translator *translator = writer;
    const Lines *lines = &translator->lines;
    const Trace *trace = lines->extract.trace;
    const uint32_t *values = translator->legend.states;
    const Level *top = piece->stack.count ? &LAST(piece->stack) : NULL;
    LaneId lane = slice->track->lane;
    if (!translator->main[slice - lines->extract.slices.at]) {
        /* What is entered at the same instant replaces it anyway. */
        if (step->entering || step->next > step->time || step->time == lines->extract.window.to)
            write_event(lines, piece, lane, step->time,
                        legend_type(&translator->legend, slice->track->type),
                        top ? values[top->name] : 0);
        return;
    }
    write_innermost(translator, piece, slice->track, step);
    uint32_t value = step->entering ? values[step->state.name] : 0;
    if (is_mpi_call(trace, &step->state))
        write_event(lines, piece, lane, step->time,
                    legend_mpi_type(trace_role(trace, step->state.name)), value);
    else if (slice->track->depths > 1)
        write_event(lines, piece, lane, step->time, USER_FUNCTION_TYPE, value);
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

static void write_counter(const void *writer, Piece *piece, const Slice *slice, size_t row,
                          Time time)
{
    const Translator *translator = writer;
    TypeId type = slice->track->type;
    double scaled =
        counter_value(slice, row) * (double)POWER_OF_TEN[translator->legend.precisions[type]];
    write_event(&translator->lines, piece, slice->track->lane, time,
                legend_type(&translator->legend, type), llround(CLAMP(scaled, -9.2e18, 9.2e18)));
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

/* A task that has no lane gets an idle thread, since Paraver refuses one with none. */
static void write_tasks(Lines *lines, const Threads *threads, Output *outputs)
{
    const Trace *trace = lines->extract.trace;
    Buffer *out = &outputs[OUTPUT_PRV].pending, labels = {0};
    size_t tasks = threads->count ? (size_t)LAST(*threads).key + 1 : 1, next = 0, total = 0;
    LaneId *read_as = NEW_RAW(LaneId, trace->lanes.count);
    memset(read_as, 0xff, trace->lanes.count * sizeof *read_as);
    buffer_format(out, ":0:1:%zu", tasks);
    for (size_t task = 0; task < tasks; task++) {
        size_t count = 0;
        for (; next < threads->count && (size_t)threads->at[next].key == task; next++) {
            LaneId lane = (LaneId)threads->at[next].item;
            read_as[lane] = (LaneId)(total + count);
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
    free(read_as);
    buffer_format(&outputs[OUTPUT_ROW].pending, "LEVEL THREAD SIZE %zu\n", total);
    output_write(&outputs[OUTPUT_ROW], buffer_text(&labels));
    buffer_free(&labels);
}

/* The date is fixed, so that equal input gives equal output. */
static void write_header(Lines *lines, Output *outputs)
{
    Buffer *out = &outputs[OUTPUT_PRV].pending;
    Threads threads = list_threads(&lines->extract);
    buffer_string(out, "#Paraver (01/01/1970 at 00:00)");
    lines_add_end(lines, out);
    write_tasks(lines, &threads, outputs);
    if (lines->origin)
        buffer_format(out, "# %s was added to every time, since Paraver has none below 0\n",
                      units_time_exact(-lines->origin, lines->extract.trace->decimals).text);
    free(threads.at);
}

void translation_write(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_step, write_events, write_counter, lines_write_message};
    Translator translator = {lines_new(request, EXTRACT_DERIVED)};
    const Extract *extract = &translator.lines.extract;
    translator.legend = legend_new(extract, request->type);
    translator.main = NEW(uint8_t, extract->slices.count);
    for (size_t i = 0; i < extract->slices.count; i++)
        translator.main[i] = legend_is_main(&translator.legend, &extract->slices.at[i]);
    write_header(&translator.lines, outputs);
    legend_write(&translator.legend, &outputs[OUTPUT_PCF]);
    walk(extract, &WALKER, &translator, &outputs[OUTPUT_PRV]);
    free(translator.main);
    legend_free(&translator.legend);
    lines_free(&translator.lines);
}
