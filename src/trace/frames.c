#include "trace/frames.h"

#include "trace/call_size.h"
#include "trace/stacking.h"

bool frames_feed(const Trace *trace, TypeId event, const Type *made)
{
    Meaning meaning = trace_type(trace, event)->meaning;
    if (made->origin == ORIGIN_EVENTS)
        return event == made->source;
    if (made->origin == ORIGIN_SAMPLED_STACKS)
        return meaning == MEANING_SAMPLE || meaning == MEANING_SAMPLE_LINE;
    return meaning == MEANING_MPI_CALL ||
           (made->origin == ORIGIN_STACK_EVENTS && meaning_is_frame(meaning));
}

static bool is_context(Meaning meaning, const Type *made)
{
    if (made->origin == ORIGIN_SAMPLED_STACKS)
        return meaning == MEANING_MPI_CALL;
    if (made->origin != ORIGIN_STACK_EVENTS)
        return meaning >= MEANING_COMMUNICATOR && meaning <= MEANING_RECEIVED;
    return meaning == MEANING_FRAME_LINE || meaning == MEANING_CALLER ||
           meaning == MEANING_CALLER_LINE;
}

static Shape *frames_shapes(const Trace *trace, const Type *made)
{
    Shape *shapes = NEW(Shape, trace->lists.count);
    for (size_t id = 0; id < trace->lists.count; id++) {
        List list = trace->lists.at[id];
        for (size_t i = 0; i < list.count; i++) {
            TypeId type = list.at[i] / 2;
            if (type >= trace->types.count)
                continue;
            if (shapes[id].making < UINT8_MAX && frames_feed(trace, type, made))
                shapes[id].making++;
            if (!is_context(trace_type(trace, type)->meaning, made))
                continue;
            if (!shapes[id].context_to)
                shapes[id].context_from = (uint32_t)i;
            shapes[id].context_to = (uint32_t)i + 1;
        }
    }
    return shapes;
}

/* On a sub-communicator, Extrae marks the wrong member as the root of a scatter or gather. The
 * sizes tell better. */
static int64_t collective_detail(const Trace *trace, Name name, const Context *context)
{
    if (!trace_has_trait(trace, name, TRAIT_PIECES) || context->sent == context->received)
        return context->collective;
    return context->collective / 2 * 2 +
           call_size_is_of_root(trace, name, context->sent, context->received);
}

static inline void apply_alone(Framer *framer, const EventRow *row, Events *events)
{
    Nest *nest = &framer->nest;
    const Type *type = trace_type(framer->trace, events->type);
    bool nested = type->meaning == MEANING_NESTED || type->meaning == MEANING_FRAME;
    if (type->meaning == MEANING_TEXT)
        events_take_text(events);
    if (nest->stack.count && (!nested || !events->value))
        nest_pop(nest, row->time, TEXT(""));
    if (!events->value)
        return;
    Entry entry = {.time = row->time,
                   .name = framer_name(framer, events, false).name,
                   .flags = nested || type->meaning == MEANING_MPI_CALL ? 0 : FLAG_SET};
    if (type->meaning == MEANING_MPI_CALL && type->collective) {
        Context context;
        framer_context(framer, row, events, &context);
        entry.detail = collective_detail(framer->trace, entry.name, &context);
    }
    nest_push(nest, &entry);
}

/* `stacking` is NULL for a type that is not the function stack. */
static inline void read_row(Framer *framer, Stacking *stacking, const EventRow *row)
{
    size_t left = framer->shapes[row->shape].making;
    for (Events events = events_in(framer->trace, row->shape, row->bytes);
         left && events_next(&events);) {
        if (!framer->feeds[events.type])
            continue;
        left -= left < UINT8_MAX;
        if (stacking)
            stacking_apply(stacking, row, &events);
        else
            apply_alone(framer, row, &events);
    }
}

HOT static void read_rows(Framer *framer, Stacking *stacking, const Track *track)
{
    EventRows rows = {track};
    Text contexts[BLOCK_ROWS] = {0};
    for (size_t at = 0;
         at < track->rows.count && !framer->nest.too_deep && work_step(framer->work, at); at++) {
        size_t slot = event_rows_seek(&rows, at);
        if (!slot && stacking)
            framer_find_contexts(framer, &rows, contexts);
        if (!framer->shapes[rows.shapes[slot]].making)
            continue;
        EventRow row = framer_row(&rows, at);
        row.context = contexts[slot];
        read_row(framer, stacking, &row);
    }
}

void frames_read(Framer *framer, const Track *events, Track *states)
{
    Stacking stacking = {framer};
    nest_begin(&framer->nest, states);
    read_rows(framer, framer->of_stack ? &stacking : NULL, events);
    stacking_end(&stacking);
    nest_end(&framer->nest, framer->trace->lanes.at[states->lane].end);
}

Framer *frames_begin(const Trace *trace, const Type *made, pthread_mutex_t *naming, Work *work)
{
    Framer *framers = NEW(Framer, work->jobs);
    Shape *shapes = frames_shapes(trace, made);
    uint8_t *feeds = NEW(uint8_t, trace->types.count);
    for (TypeId event = 0; event < trace->types.count; event++)
        feeds[event] = frames_feed(trace, event, made);
    framers[0] = (Framer){trace, work, naming, shapes, feeds, made->origin == ORIGIN_STACK_EVENTS};
    for (size_t worker = 1; worker < work->jobs; worker++)
        framers[worker] = framers[0];
    return framers;
}

void frames_end(Framer *framers, const Work *work)
{
    free((void *)framers->shapes);
    free((void *)framers->feeds);
    for (size_t worker = 0; worker < work->jobs; worker++)
        framer_free(&framers[worker]);
    free(framers);
}
