#include "parsers/write/extract.h"

#include "base/utf8.h"
#include "trace/frames.h"
#include "trace/main_type.h"
#include "trace/overlap.h"
#include "trace/work_tracks.h"

static bool has_functions(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->used && meaning_is_frame(type->meaning))
            return true;
    return false;
}

Ids extract_needs(const Trace *trace)
{
    Ids needed = {0};
    EACH (type, trace->types)
        if (type->used && !type->on_request && type->origin != ORIGIN_RECORDED &&
            type->origin != ORIGIN_FORMULA && type->origin != ORIGIN_BURSTS &&
            type->origin != ORIGIN_SAMPLED_STACKS && type->origin != ORIGIN_MERGED &&
            (type->origin != ORIGIN_STACK_EVENTS || has_functions(trace)))
            *PUSH(needed) = (TypeId)(type - trace->types.at);
    return needed;
}

TypeId extract_pooled_stack(const Trace *trace)
{
    return trace->activity.pools_threads ? trace_type_from(trace, ORIGIN_MERGED) : NO_TYPE;
}

static void want_all(Extract *extract, int options)
{
    const Trace *trace = extract->trace;
    for (TypeId id = 0; id < trace_type_count(trace); id++) {
        const Type *type = trace_type(trace, id);
        extract->wanted[id] =
            type->origin == ORIGIN_RECORDED &&
            (type->kind != KIND_MESSAGE || !type->only_by_name || options & EXTRACT_OTHER_LINKS ||
             (type->is_flow && options & EXTRACT_FLOWS));
    }
    Ids derived = options & EXTRACT_DERIVED ? extract_needs(trace) : (Ids){0};
    EACH (id, derived) {
        const Type *type = trace_type(trace, *id);
        extract->wanted[*id] = true;
        /* Only Paraver's readings mean something beside the counter that is made from them. */
        if (type->kind == KIND_COUNTER && type->origin == ORIGIN_EVENTS && type->number < 0)
            extract->wanted[type->source] = false;
    }
    if (options & EXTRACT_NOTED && trace->activity.pools_threads)
        extract->wanted[trace->activity.type] = false;
    if (options & EXTRACT_STACK && extract_pooled_stack(trace) != NO_TYPE)
        extract->wanted[extract_pooled_stack(trace)] = true;
    free(derived.at);
}

/* Returns whether any events are wanted. */
static bool want_one(Extract *extract, TypeId asked, int options)
{
    const Trace *trace = extract->trace;
    const Type *type = trace_type(trace, asked);
    if (type->origin == ORIGIN_RECORDED || options & EXTRACT_DERIVED) {
        extract->wanted[asked] = true;
        return type->kind == KIND_EVENT;
    }
    for (TypeId id = 0; id < trace_type_count(trace); id++)
        extract->wanted[id] =
            trace_type(trace, id)->kind == KIND_EVENT && frames_feed(trace, id, type);
    return true;
}

/* Frees the overlap. */
static Slice slice_of(const Extract *extract, const Track *track, Overlap rows)
{
    Slice slice = {.track = track,
                   .type = trace_type(extract->trace, track->type),
                   .first = rows.first,
                   .last = rows.end,
                   .carried = NO_ROW};
    if (rows.carried.count && slice.type->kind == KIND_STATE)
        slice.carried = LAST(rows.carried);
    else if (rows.carried.count)
        slice.first = rows.carried.at[0];
    overlap_free(&rows);
    return slice;
}

static void add_track(Extract *extract, const Track *track, const Track *main)
{
    Slice slice = slice_of(extract, track,
                           trace_type(extract->trace, track->type)->kind == KIND_EVENT
                               ? overlap_of_events(track, extract->window)
                               : overlap_of_intervals(track, extract->window));
    slice.main = track == main;
    if (slice.first < slice.last || slice.carried != NO_ROW)
        *PUSH(extract->slices) = slice;
}

static void note_message(Extract *extract, Slice *slice, size_t row, Window *arrivals)
{
    const Track *track = slice->track;
    Time arrival = message_arrival(track, row);
    LaneId holder = message_holder(track, row);
    *arrivals = (Window){MIN(arrivals->from, arrival), MAX(arrivals->to, arrival), true};
    slice->shortest = MIN(slice->shortest, series_get(&track->rows, row, MESSAGE_SPAN));
    extract->involved[track->lane] = true;
    extract->involved[series_get(&track->rows, row, MESSAGE_TO)] = true;
    if (holder != NO_LANE)
        extract->involved[holder] = true;
}

static void add_messages(Extract *extract, const Track *track)
{
    Slice slice = slice_of(extract, track, overlap_of_messages(track, extract->window));
    while (slice.first < slice.last && !extract_has_message(extract, track, slice.first))
        slice.first++;
    if (slice.first >= slice.last)
        return;
    size_t base = slice.first / BLOCK_ROWS, blocks = (slice.last - 1) / BLOCK_ROWS - base + 1;
    slice.arrivals = NEW_RAW(Window, blocks);
    for (size_t block = 0; block < blocks; block++)
        slice.arrivals[block] = (Window){INT64_MAX, INT64_MIN, true};
    for (size_t row = slice.first; row < slice.last && !work_stopped(extract->work); row++)
        if (extract_has_message(extract, track, row))
            note_message(extract, &slice, row, &slice.arrivals[row / BLOCK_ROWS - base]);
    *PUSH(extract->slices) = slice;
}

Extract extract_new(const WriteRequest *request, int options)
{
    const Trace *trace = request->trace;
    Extract extract = {.trace = trace,
                       .selection = request->selection,
                       .window = request->selection->window,
                       .main_part = request->main_part,
                       .work = request->work,
                       .one_type = request->type != NO_TYPE,
                       .wanted = NEW(uint8_t, trace_type_count(trace)),
                       .involved = NEW(uint8_t, trace->lanes.count)};
    bool events = request->type == NO_TYPE || want_one(&extract, request->type, options);
    if (request->type == NO_TYPE)
        want_all(&extract, options);
    EACH (id, trace->order) {
        bool selected = request->selection->has[*id];
        extract.involved[*id] |= selected;
        const Track *main = main_type_track(trace, *id);
        /* Events of many types may share a track. */
        EACH (entry, *trace_lane_tracks(trace, *id))
            if (selected &&
                (trace_type(trace, entry->type)->kind == KIND_EVENT ? events
                                                                    : extract.wanted[entry->type]))
                add_track(&extract, entry->track, main);
        EACH (entry, trace->lanes.at[*id].sent)
            if (extract.wanted[entry->type])
                add_messages(&extract, entry->track);
    }
    return extract;
}

void extract_free(Extract *extract)
{
    EACH (slice, extract->slices)
        free(slice->arrivals);
    free(extract->slices.at);
    free(extract->wanted);
    free(extract->involved);
    arena_free(&extract->arena);
}

/* Whether useful time is measured on one type alone, and that is written. */
static bool keeps_useful(const Extract *extract)
{
    const Trace *trace = extract->trace;
    int priority;
    bool computes = computing_priority(trace, &priority);
    EACH (slice, extract->slices) {
        LaneId lane = slice->track->lane;
        if (slice->track ==
            (computes ? computing_track(trace, lane, priority) : mpi_track(trace, lane)))
            return !trace->activity.type;
    }
    return false;
}

Coverage extract_coverage(const Extract *extract)
{
    Coverage coverage = extract->trace->coverage;
    coverage.cut_before |= extract->window.from > coverage.window.from;
    coverage.cut_after |= extract->window.to < coverage.window.to;
    coverage.some_lanes |= !extract->selection->all_lanes;
    coverage.one_type |= extract->one_type;
    coverage.lacks_useful |= extract->one_type && !keeps_useful(extract);
    coverage.window = extract->window;
    return coverage;
}

void extract_add_ancestors(Extract *extract)
{
    const Trace *trace = extract->trace;
    for (size_t i = trace->order.count; i--;) {
        LaneId id = trace->order.at[i], parent = trace->lanes.at[id].parent;
        if (parent != NO_LANE)
            extract->involved[parent] |= extract->involved[id];
    }
}

Name event_label(const Events *events)
{
    const Type *type = trace_type(events->trace, events->type);
    return type->meaning == MEANING_TEXT ? trace_alias(events->trace, events->type, events->text)
                                         : trace_label(events->trace, type, events->value);
}

void event_add_number(Buffer *buffer, const Events *events)
{
    int precision = trace_type(events->trace, events->type)->precision;
    number_add_decimal(buffer, (Decimal){events_number(events), precision});
}

static Decimal counter_digits(const Slice *slice, size_t row)
{
    int64_t value = series_get(&slice->track->rows, row, COUNTER_VALUE);
    bool negative = series_get(&slice->track->rows, row, COUNTER_NEGATIVE);
    return (Decimal){negative ? (Wide)value : (Wide)(uint64_t)value, slice->type->precision};
}

double counter_value(const Slice *slice, size_t row)
{
    if (!slice->type->real)
        return decimal_real(counter_digits(slice, row));
    /* A sum may have overflowed, and no format has a word for that. */
    double value = bits_real(series_get(&slice->track->rows, row, COUNTER_VALUE));
    return value == value ? CLAMP(value, -__DBL_MAX__, __DBL_MAX__) : 0;
}

static Wide counter_whole_value(const Slice *slice, size_t row)
{
    return slice->type->real ? (Wide)CLAMP(counter_value(slice, row), -2e19, 2e19)
                             : counter_digits(slice, row).digits;
}

Wide counter_increase_in(const Extract *extract, const Slice *slice, size_t row)
{
    Time start = state_start(slice->track, row), end = state_end(slice->track, row);
    Wide value = counter_whole_value(slice, row);
    return end > start ? value * window_clip(extract->window, start, end) / (end - start) : value;
}

void counter_add_value(Buffer *buffer, const Slice *slice, size_t row)
{
    if (slice->type->real)
        number_add_real(buffer, counter_value(slice, row));
    else
        number_add_decimal(buffer, counter_digits(slice, row));
}

bool counter_is_merged(const Slice *slice, size_t row)
{
    return counter_is_increase(slice->type) && row + 1 < slice->last &&
           state_start(slice->track, row + 1) == state_start(slice->track, row);
}

void counter_add_step(Buffer *buffer, const Extract *extract, const Slice *slice, size_t row)
{
    if (!counter_is_increase(slice->type)) {
        counter_add_value(buffer, slice, row);
        return;
    }
    Wide sum = counter_increase_in(extract, slice, row);
    while (row > slice->first && counter_is_merged(slice, row - 1))
        sum += counter_increase_in(extract, slice, --row);
    number_add(buffer, sum);
}

typedef struct {
    const Extract *extract;
    ValueVisitor *visit;
    void *context;
    const Slice **met_on; /* by name */
    Dict met;
    Buffer word;
} Survey;

static inline void meet_state(Survey *survey, const Slice *slice, Name name)
{
    if (survey->met_on[name] != slice)
        survey->visit(survey->context, slice, slice->track->type,
                      trace_text(survey->extract->trace, name), name);
    survey->met_on[name] = slice;
}

static void survey_states(Survey *survey, const Slice *slice)
{
    const Track *track = slice->track;
    for (size_t row = slice->carried; row != NO_ROW; row = state_parent(track, row))
        meet_state(survey, slice, state_name(track, row));
    for (size_t row = slice->first; row < slice->last && !work_stopped(survey->extract->work);
         row++)
        meet_state(survey, slice, state_name(track, row));
}

static void meet_event(Survey *survey, const Slice *slice, const Events *events)
{
    if (!events->text.at && !trace_type(events->trace, events->type)->label_tables.count)
        return;
    if ((*dict_put(&survey->met, events->type,
                   events->text.at ? events->text : KEY(events->value)))++)
        return;
    Name label = event_label(events);
    survey->word.count = 0;
    event_add_number(&survey->word, events);
    if (events->text.at || label)
        survey->visit(survey->context, slice, events->type,
                      events->text.at ? events->text : buffer_text(&survey->word), label);
}

void extract_values(const Extract *extract, ValueVisitor *visit, void *context)
{
    Survey survey = {extract, visit, context, NEW(const Slice *, trace_name_count(extract->trace))};
    work_begin(extract->work, extract->slices.count);
    EACH (slice, extract->slices) {
        if (work_stopped(extract->work))
            break;
        if (slice->type->kind == KIND_STATE)
            survey_states(&survey, slice);
        for (size_t row = slice->first;
             slice->type->kind == KIND_EVENT && row < slice->last && !work_stopped(extract->work);
             row++)
            for (Events events = events_of(extract->trace, slice->track, row);
                 extract_next_event(extract, &events);)
                meet_event(&survey, slice, &events);
        extract->work->done++;
    }
    free((void *)survey.met_on);
    dict_free(&survey.met);
    buffer_free(&survey.word);
}

Text *extract_spell_names(Extract *extract, Speller *spell)
{
    size_t count = trace_name_count(extract->trace);
    Text *spelled = arena_get(&extract->arena, count * sizeof *spelled);
    Buffer buffer = {0};
    for (Name name = 0; name < count; name++) {
        Text text = trace_text(extract->trace, name);
        buffer.count = 0;
        spell(&buffer, text);
        bool same = text_equal(text, buffer_text(&buffer));
        spelled[name] = same ? text : text_keep(&extract->arena, buffer_text(&buffer));
    }
    buffer_free(&buffer);
    return spelled;
}

void spell_harmless(Buffer *buffer, Text text)
{
    size_t plain = 0;
    while (plain < text.size && text.at[plain] >= ' ' && text.at[plain] <= '~')
        plain++;
    buffer_add(buffer, (Text){text.at, plain});
    utf8_add_harmless(buffer, text_after(text, plain));
}
