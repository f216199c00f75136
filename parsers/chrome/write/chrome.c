/* The JSON trace format of Chrome, which Perfetto reads. A rank is a process. A lane is a thread,
 * with one more for each further type of state, since the events of a thread must nest. */
#include "base/escape.h"
#include "parsers/chrome/write/head.h"
#include "parsers/write/walk.h"
#include "trace/activity.h"
#include "trace/extras.h"
#include "trace/frames.h"

typedef struct {
    Extract extract;
    const Text *names;
    Text *lane_threads, *slice_threads; /* the "pid" and "tid" members */
    const Track **lane_states;          /* by lane: those on its own thread, or NULL */
    uint8_t *redundant;                 /* by event type: written as states or as a counter */
    uint64_t *first_flows;              /* by slice */
    int64_t unranked;                   /* the process of lanes without a rank */
    size_t threads;
} Chrome;

static inline void add_time(const Chrome *chrome, Buffer *out, Time time)
{
    number_add_decimal(out,
                       (Decimal){time, chrome->extract.trace->decimals - MICROSECOND_DECIMALS});
}

/* Leaves the object open, and ends with the key of its name. */
static inline Buffer *begin_event(const Chrome *chrome, Piece *piece, Text phase, Text thread,
                                  Time time)
{
    Buffer *out = piece_line(piece, time);
    buffer_add(out, TEXT(",\n{\"ph\":"));
    buffer_add(out, phase);
    buffer_add(out, thread);
    buffer_add(out, TEXT(",\"ts\":"));
    add_time(chrome, out, time);
    buffer_add(out, TEXT(",\"name\":"));
    return out;
}

static inline void add_category(const Chrome *chrome, Buffer *out, const Slice *slice)
{
    buffer_add(out, TEXT(",\"cat\":"));
    buffer_add(out, chrome->names[slice->type->name]);
}

/* `count` is of the arguments so far. */
static void begin_argument(Buffer *out, size_t *count, Text key)
{
    buffer_add(out, (*count)++ ? TEXT(",") : TEXT(",\"args\":{"));
    buffer_add(out, key);
    buffer_byte(out, ':');
}

static void add_site(const Chrome *chrome, Buffer *out, size_t *count, int64_t id)
{
    Site site = chrome->extract.trace->sites.at[id];
    if (!id)
        return;
    begin_argument(out, count, TEXT("\"file\""));
    buffer_add(out, chrome->names[site.file]);
    begin_argument(out, count, TEXT("\"line\""));
    number_add(out, site.line);
}

static inline void end_event(const Chrome *chrome, Buffer *out, size_t count, Text bytes)
{
    for (Extras extras = extras_of(chrome->extract.trace, bytes); extras_next(&extras);) {
        begin_argument(out, &count, chrome->names[extras.name]);
        escape_json(out, extras.value);
    }
    buffer_add(out, count ? TEXT("}}") : TEXT("}"));
}

/* A state that another crosses keeps its length, if it does so in the trace. */
static inline Time end_of(const Chrome *chrome, const Track *track, const Step *step)
{
    size_t row = step->state.row;
    return track->longest ? MIN(state_start(track, row) + state_recorded_span(track, row),
                                chrome->extract.window.to)
                          : step->state.end;
}

static void add_collective(Buffer *out, size_t *count, int64_t collective)
{
    if (!collective)
        return;
    begin_argument(out, count, TEXT("\"communicator\""));
    if (collective == COLLECTIVE_UNPAIRED)
        buffer_string(out, "\"unpaired\"");
    else
        number_add(out, collective_communicator(collective));
    if (collective % 2 == 1)
        buffer_string(out, ",\"is_root\":true");
}

static void write_state(const void *writer, Piece *piece, const Slice *slice, const Step *step)
{
    if (!step->entering)
        return;
    const Chrome *chrome = writer;
    const Series *rows = &slice->track->rows;
    size_t row = step->state.row, count = 0;
    int64_t flags = series_get(rows, row, STATE_FLAGS);
    Buffer *out = begin_event(chrome, piece, TEXT("\"X\""),
                              chrome->slice_threads[slice - chrome->extract.slices.at], step->time);
    buffer_add(out, chrome->names[step->state.name]);
    add_category(chrome, out, slice);
    buffer_add(out, TEXT(",\"dur\":"));
    add_time(chrome, out, end_of(chrome, slice->track, step) - step->time);
    if (flags & FLAG_STATUS && !(flags & FLAG_SET)) {
        begin_argument(out, &count, TEXT("\"status\""));
        buffer_string(out, (flags & FLAG_STATUS) == STATUS_OPEN ? "\"open\"" : "\"unclosed\"");
    }
    if (slice->type->detail == DETAIL_CPU && trace_may_share_cpus(chrome->extract.trace)) {
        begin_argument(out, &count, TEXT("\"cpu\""));
        number_add(out, series_get(rows, row, STATE_DETAIL));
    }
    add_collective(out, &count, state_collective(slice->type, slice->track, row));
    if (slice->type->detail == DETAIL_SITE)
        add_site(chrome, out, &count, series_get(rows, row, STATE_DETAIL));
    end_event(chrome, out, count, series_bytes(rows, row));
}

static bool next_event(const Chrome *chrome, Events *events)
{
    while (extract_next_event(&chrome->extract, events))
        if (!chrome->redundant[events->type])
            return true;
    return false;
}

/* A number that a double cannot hold is written as a string. */
static void add_value(const Chrome *chrome, Buffer *out, const Events *events)
{
    Name label = event_label(events);
    Wide number = events_number(events), limit = (Wide)1 << 53;
    Text quote = number > limit || number < -limit ? TEXT("\"") : TEXT("");
    if (label) {
        buffer_add(out, chrome->names[label]);
    } else if (events->text.at) {
        escape_json(out, events->text);
    } else {
        buffer_add(out, quote);
        event_add_number(out, events);
        buffer_add(out, quote);
    }
}

/* The numeric events of one line are the arguments of one instant, named after the first. */
static void write_events(const void *writer, Piece *piece, const Slice *slice, size_t row,
                         Time time)
{
    const Chrome *chrome = writer;
    const Trace *trace = chrome->extract.trace;
    Events events = events_of(trace, slice->track, row);
    if (!next_event(chrome, &events))
        return;
    size_t count = 0;
    Buffer *out = begin_event(chrome, piece, TEXT("\"i\",\"s\":\"t\""),
                              chrome->lane_threads[slice->track->lane], time);
    if (events.text.at) {
        add_value(chrome, out, &events);
        add_category(chrome, out, slice);
    } else {
        buffer_add(out, chrome->names[trace_type(trace, events.type)->name]);
        do {
            begin_argument(out, &count, chrome->names[trace_type(trace, events.type)->name]);
            add_value(chrome, out, &events);
        } while (next_event(chrome, &events));
    }
    if (slice->type->detail == DETAIL_SITE)
        add_site(chrome, out, &count, series_get(&slice->track->rows, row, EVENT_DETAIL));
    end_event(chrome, out, count, events_extras(&events));
}

/* Counters belong to a process, so the lane's name tells those of its threads apart. */
static Buffer *begin_counter(const Chrome *chrome, Piece *piece, const Slice *slice, Time time)
{
    LaneId lane = slice->track->lane;
    Buffer *out = begin_event(chrome, piece, TEXT("\"C\""), chrome->lane_threads[lane], time);
    buffer_add(out, chrome->names[slice->type->name]);
    buffer_add(out, TEXT(",\"id\":"));
    buffer_add(out, chrome->names[chrome->extract.trace->lanes.at[lane].name]);
    buffer_add(out, TEXT(",\"args\":{\"value\":"));
    return out;
}

/* The last increase is ended by a 0, or it would be spread over all the time after it. */
static void write_counter(const void *writer, Piece *piece, const Slice *slice, size_t row,
                          Time time)
{
    if (counter_is_merged(slice, row))
        return;
    Buffer *out = begin_counter(writer, piece, slice, time);
    counter_add_step(out, piece->extract, slice, row);
    buffer_add(out, TEXT("}}"));
    Time end = MIN(state_end(slice->track, row), piece->extract->window.to);
    if (row + 1 == slice->last && counter_is_increase(slice->type) && end > time)
        buffer_add(begin_counter(writer, piece, slice, end), TEXT("0}}"));
}

static Buffer *begin_flow(const Chrome *chrome, Piece *piece, const Slice *slice, size_t row,
                          Text phase, LaneId lane, Time time)
{
    Name name = (Name)series_get(&slice->track->rows, row, MESSAGE_NAME);
    Buffer *out = begin_event(chrome, piece, phase, chrome->lane_threads[lane], time);
    buffer_add(out, chrome->names[name ? name : slice->type->name]);
    add_category(chrome, out, slice);
    buffer_add(out, TEXT(",\"id\":"));
    number_add(out, chrome->first_flows[slice - chrome->extract.slices.at] + row - slice->first);
    return out;
}

/* Perfetto binds each end of a flow to the slice that is on top at that time. Extrae's physical
 * send is the exit of the call, so a flow starts at the logical one. */
static Time flow_start(const Chrome *chrome, const Track *track, size_t row)
{
    Time sent = series_get(&track->rows, row, MESSAGE_SEND),
         asked = sent + series_get(&track->rows, row, MESSAGE_ASKED_SEND);
    return MIN(sent, MAX(asked, chrome->extract.window.from));
}

/* A slice does not hold its own end, so a message that arrives just then ends a tick earlier. */
static Time flow_end(const Chrome *chrome, const Track *track, size_t row)
{
    const Track *states = chrome->lane_states[series_get(&track->rows, row, MESSAGE_TO)];
    Time arrival = message_arrival(track, row);
    if (!states || arrival <= flow_start(chrome, track, row))
        return arrival;
    /* A receive lies near the last state that began. A search through all levels would be slow. */
    enum { MOST_LEVELS = 64 };
    size_t after = series_find(&states->rows, arrival), before = after ? after - 1 : NO_ROW;
    for (int level = 0; before != NO_ROW && state_end(states, before) < arrival; level++)
        before = level < MOST_LEVELS ? state_parent(states, before) : NO_ROW;
    return before != NO_ROW && state_end(states, before) == arrival ? arrival - 1 : arrival;
}

/* How much earlier than the message's own time an end of its flow is written. */
static void add_lead(const Chrome *chrome, Buffer *out, size_t *count, Time lead)
{
    if (!lead)
        return;
    begin_argument(out, count, TEXT("\"early_us\""));
    add_time(chrome, out, lead);
}

static void write_send(const void *writer, Piece *piece, const Slice *slice, size_t row, Time time)
{
    const Series *rows = &slice->track->rows;
    (void)time;
    Time start = flow_start(writer, slice->track, row);
    Buffer *out = begin_flow(writer, piece, slice, row, TEXT("\"s\""), slice->track->lane, start);
    int64_t flags = series_get(rows, row, MESSAGE_FLAGS);
    size_t count = 0;
    add_lead(writer, out, &count, series_get(rows, row, MESSAGE_SEND) - start);
    if (flags & HAS_BYTES) {
        begin_argument(out, &count, TEXT("\"bytes\""));
        number_add(out, series_get(rows, row, MESSAGE_BYTES));
    }
    if (flags & HAS_TAG) {
        begin_argument(out, &count, TEXT("\"tag\""));
        number_add(out, series_get(rows, row, MESSAGE_TAG));
    }
    if (flags & HAS_LOGICAL) {
        begin_argument(out, &count, TEXT("\"send_lead_us\""));
        add_time(writer, out, -series_get(rows, row, MESSAGE_ASKED_SEND));
        begin_argument(out, &count, TEXT("\"receive_lead_us\""));
        add_time(writer, out, -series_get(rows, row, MESSAGE_ASKED_RECEIVE));
    }
    Text bytes = series_bytes(rows, row);
    extras_take_text(&bytes);
    end_event(writer, out, count, bytes);
}

static void write_arrival(const void *writer, Piece *piece, const Slice *slice, size_t row,
                          Time time)
{
    LaneId lane = (LaneId)series_get(&slice->track->rows, row, MESSAGE_TO);
    time = flow_end(writer, slice->track, row);
    Buffer *out = begin_flow(writer, piece, slice, row, TEXT("\"f\",\"bp\":\"e\""), lane, time);
    size_t count = 0;
    add_lead(writer, out, &count, message_arrival(slice->track, row) - time);
    end_event(writer, out, count, TEXT(""));
}

static void add_metadata(Buffer *out, const char *kind, Text owner, Text name, size_t index)
{
    buffer_format(out,
                  "%s{\"ph\":\"M\"%s,\"name\":\"%s_name\",\"args\":{\"name\":", index ? ",\n" : "",
                  owner.at, kind);
    escape_json(out, name);
    buffer_format(out, "}},\n{\"ph\":\"M\"%s,\"name\":\"%s_sort_index\",", owner.at, kind);
    buffer_format(out, "\"args\":{\"sort_index\":%zu}}", index);
}

static Text add_thread(Chrome *chrome, Dict *processes, Output *output, LaneId id, Text name)
{
    Arena *arena = &chrome->extract.arena;
    int32_t rank = chrome->extract.trace->lanes.at[id].rank;
    long process = rank == NO_RANK ? (long)chrome->unranked : rank;
    Text thread = text_format(arena, ",\"pid\":%ld,\"tid\":%zu", process, chrome->threads + 1);
    if (!(*dict_put(processes, 0, KEY(process)))++)
        add_metadata(&output->pending, "process", thread,
                     rank == NO_RANK ? TEXT("no rank") : text_format(arena, "rank %d", rank),
                     chrome->threads);
    add_metadata(&output->pending, "thread", thread, name, ++chrome->threads);
    output_drain(output);
    return thread;
}

/* The categories that came from one thread of Chrome's JSON go back on one. */
static bool shares_thread(const Trace *trace, const Slice *slice)
{
    return slice->main || slice->type->merge_order ||
           (trace->activity.pools_threads && activity_has_layer(trace, slice->track->type));
}

static void add_threads(Chrome *chrome, TypeId asked, Output *output)
{
    Extract *extract = &chrome->extract;
    const Trace *trace = extract->trace;
    Dict processes = {0};
    size_t next = 0;
    uint64_t flows = 1;
    EACH (id, trace->order) {
        if (!extract->involved[*id])
            continue;
        Text name = trace_text(trace, trace->lanes.at[*id].name);
        chrome->lane_threads[*id] = add_thread(chrome, &processes, output, *id, name);
        for (; next < extract->slices.count && extract->slices.at[next].track->lane == *id;
             next++) {
            const Slice *slice = &extract->slices.at[next];
            chrome->slice_threads[next] = chrome->lane_threads[*id];
            if (slice->type->kind == KIND_STATE && asked == NO_TYPE && !shares_thread(trace, slice))
                chrome->slice_threads[next] =
                    add_thread(chrome, &processes, output, *id,
                               text_format(&extract->arena, "%s: %s", name.at,
                                           trace_text(trace, slice->type->name).at));
            else if (slice->type->kind == KIND_STATE && !slice->type->merge_order)
                chrome->lane_states[*id] = slice->track;
            chrome->first_flows[next] = flows;
            flows += slice->type->kind == KIND_MESSAGE ? slice->last - slice->first : 0;
        }
    }
    dict_free(&processes);
}

static void find_redundant(Chrome *chrome)
{
    const Trace *trace = chrome->extract.trace;
    for (TypeId made = 0; made < trace_type_count(trace); made++) {
        const Type *type = trace_type(trace, made);
        if (!chrome->extract.wanted[made] || type->origin == ORIGIN_RECORDED)
            continue;
        if (type->origin == ORIGIN_EVENTS)
            chrome->redundant[type->source] = true;
        else
            for (TypeId id = 0; id < trace_type_count(trace); id++)
                chrome->redundant[id] |= frames_feed(trace, id, type);
    }
}

static void write_chrome(const WriteRequest *request, Output *outputs)
{
    static const Walker WALKER = {write_state, write_events, write_counter, write_send,
                                  write_arrival};
    const Trace *trace = request->trace;
    Chrome chrome = {.extract =
                         extract_new(request, EXTRACT_DERIVED | EXTRACT_FLOWS | EXTRACT_NOTED),
                     .lane_threads = NEW(Text, trace->lanes.count),
                     .lane_states = NEW(const Track *, trace->lanes.count),
                     .redundant = NEW(uint8_t, trace_type_count(trace))};
    chrome.names = extract_spell_names(&chrome.extract, escape_json);
    chrome.slice_threads = NEW(Text, chrome.extract.slices.count);
    chrome.first_flows = NEW(uint64_t, chrome.extract.slices.count);
    EACH (lane, trace->lanes)
        chrome.unranked = MAX(chrome.unranked, (int64_t)lane->rank + 1);
    find_redundant(&chrome);
    buffer_format(&outputs->pending,
                  "{\"displayTimeUnit\":\"ns\",\"ranklet\":{\"decimals\":%d},\"traceEvents\":[\n",
                  trace->decimals - MICROSECOND_DECIMALS);
    add_threads(&chrome, request->type, outputs);
    if (chrome.threads)
        chrome_write_notes(&chrome.extract, outputs);
    walk(&chrome.extract, &WALKER, &chrome, outputs);
    Coverage coverage = extract_coverage(&chrome.extract);
    output_write(outputs, coverage_is_part(&coverage)
                              ? TEXT("\n],\"otherData\":{\"partial\":true}}\n")
                              : TEXT("\n]}\n"));
    free(chrome.lane_threads);
    free(chrome.slice_threads);
    free((void *)chrome.lane_states);
    free(chrome.first_flows);
    free(chrome.redundant);
    extract_free(&chrome.extract);
}

const Writer CHROME_WRITER = {"chrome", {".json"}, extract_needs, write_chrome};
