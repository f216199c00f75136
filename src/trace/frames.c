#include "trace/frames.h"

#include "trace/events.h"

enum { MOST_CALLERS = 100 };

/* Keys of frames are event types, or these. */
#define MPI_KEY UINT32_MAX
#define CALLER_KEY (UINT32_MAX - 1)

bool frames_feed(const Trace *trace, TypeId event, const Type *made)
{
    Meaning meaning = trace_type(trace, event)->meaning;
    if (made->origin == ORIGIN_EVENTS)
        return event == made->source;
    return meaning == MEANING_MPI_CALL ||
           (made->origin == ORIGIN_STACK_EVENTS && meaning == MEANING_FRAME);
}

static bool is_context(Meaning meaning, const Type *made)
{
    if (made->origin != ORIGIN_STACK_EVENTS)
        return meaning == MEANING_COMMUNICATOR || meaning == MEANING_ROOT;
    return meaning == MEANING_FRAME_LINE || meaning == MEANING_CALLER ||
           meaning == MEANING_CALLER_LINE;
}

Shape *frames_shapes(const Trace *trace, const Type *made)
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
            shapes[id].context |= is_context(trace_type(trace, type)->meaning, made);
        }
    }
    return shapes;
}

typedef struct {
    Name name;
    uint32_t site;
} Named;

static Named look_up(Framer *framer, Events *events, bool as_frame)
{
    const Trace *trace = framer->trace;
    const Type *type = trace_type(trace, events->type);
    Name name = type->meaning == MEANING_TEXT ? trace_alias(trace, events->type, events->text)
                                              : trace_label(trace, type, events->value);
    if (name)
        return (Named){as_frame ? trace_frame_function(trace, name) : name,
                       trace_frame_site(trace, name)};
    Buffer text = {0};
    pthread_mutex_lock(framer->naming);
    if (type->meaning == MEANING_TEXT) {
        buffer_add(&text, events->text);
    } else {
        buffer_format(&text, "%s ",
                      as_frame || type->meaning == MEANING_MPI_CALL
                          ? trace_text(trace, type->name).at
                          : "Value");
        number_add_decimal(&text, (Decimal){events_number(events), type->precision});
    }
    name = trace_cache_name(trace, text.count ? buffer_text(&text) : TEXT("(empty)"),
                            type->meaning == MEANING_MPI_CALL ? ROLE_MPI : ROLE_NONE);
    pthread_mutex_unlock(framer->naming);
    buffer_free(&text);
    return (Named){name, 0};
}

static inline Named name_of(Framer *framer, Events *events, bool as_frame)
{
    Text key = events->text.at ? events->text : KEY(events->value);
    uint32_t space = 4 * events->type + 2U * events->negative + as_frame;
    uint64_t *known = dict_find(&framer->names, space, key);
    if (RARELY(!known)) {
        Named named = look_up(framer, events, as_frame);
        known = dict_put(&framer->names, space, key);
        *known = (uint64_t)named.site << 32 | named.name;
    }
    return (Named){(Name)*known, (uint32_t)(*known >> 32)};
}

typedef struct {
    const Track *track;
    size_t index;
    int64_t shape;
    Time time;
} Row;

/* What the other events of an instant say about a call that begins then. */
typedef struct {
    int64_t collective;
    uint32_t site;
    size_t levels;
    Named callers[MOST_CALLERS + 1];
} Context;

static void add_context(Framer *framer, Events *events, Context *context, bool callers)
{
    const Type *type = trace_type(framer->trace, events->type);
    if (type->meaning == MEANING_COMMUNICATOR) {
        context->collective =
            (int64_t)((events->value & INT32_MAX) + 1) * 2 + context->collective % 2;
    } else if (type->meaning == MEANING_ROOT) {
        context->collective |= events->value != 0;
    } else if (!callers || !events->value) {
        return;
    } else if (type->meaning == MEANING_FRAME_LINE) {
        context->site = name_of(framer, events, true).site;
    } else if ((type->meaning == MEANING_CALLER || type->meaning == MEANING_CALLER_LINE) &&
               type->caller_depth <= MOST_CALLERS) {
        while (context->levels < (size_t)type->caller_depth)
            context->callers[++context->levels] = (Named){0};
        Named named = name_of(framer, events, true),
              *caller = &context->callers[type->caller_depth];
        *caller = type->meaning == MEANING_CALLER ? (Named){named.name, caller->site}
                                                  : (Named){caller->name, named.site};
    }
}

/* An instant's events may go on in the next rows, as far as one that makes states of its own. */
static void gather_context(Framer *framer, const Row *row, Context *context, bool callers)
{
    context->collective = 0;
    context->site = 0;
    context->levels = 0;
    const Series *rows = &row->track->rows;
    int64_t shape = row->shape;
    for (size_t at = row->index;;) {
        if (framer->shapes[shape].context)
            for (Events events = events_in(framer->trace, shape, series_bytes(rows, at));
                 events_next(&events);)
                add_context(framer, &events, context, callers);
        if (++at == rows->count)
            return;
        shape = series_get(rows, at, EVENT_SHAPE);
        if (framer->shapes[shape].making || series_get(rows, at, EVENT_TIME) != row->time)
            return;
    }
}

static void end_mpi_call(Nest *nest, Time time)
{
    if (nest_leave(nest, time, MPI_KEY, 0))
        while (nest->stack.count && LAST(nest->stack).key == CALLER_KEY)
            nest_pop(nest, time, TEXT(""));
}

static void begin_mpi_call(Nest *nest, Time time, Name name, const Context *context)
{
    /* Callers above the innermost traced function are on the stack already. */
    size_t levels = context->levels;
    for (size_t level = levels; nest->stack.count && level; level--)
        if (context->callers[level].name == LAST(nest->stack).values[STATE_NAME])
            levels = level - 1;
    for (size_t level = levels; level; level--)
        if (context->callers[level].name)
            nest_push(nest, &(Entry){time,
                                     context->callers[level].name,
                                     CALLER_KEY,
                                     context->callers[level].site,
                                     FLAG_SAMPLED,
                                     {0}});
    nest_push(
        nest,
        &(Entry){time, name, MPI_KEY, context->levels ? context->callers[1].site : 0, 0, {0}});
}

static void apply_to_stack(Framer *framer, const Row *row, Events *events)
{
    Time time = row->time;
    Nest *nest = &framer->nest;
    bool mpi = trace_type(framer->trace, events->type)->meaning == MEANING_MPI_CALL;
    if (mpi)
        end_mpi_call(nest, time);
    if (!events->value) {
        /* A function may be written as ending just before the call that it ends with. */
        bool in_call = !mpi && nest->stack.count && LAST(nest->stack).key == MPI_KEY;
        for (Events rest = *events; in_call && events_next(&rest);)
            if (!rest.value && trace_type(framer->trace, rest.type)->meaning == MEANING_MPI_CALL)
                end_mpi_call(nest, time);
        if (!mpi)
            (void)nest_leave(nest, time, events->type, 0);
        return;
    }
    Context context;
    gather_context(framer, row, &context, true);
    Named named = name_of(framer, events, !mpi);
    if (mpi)
        begin_mpi_call(nest, time, named.name, &context);
    else
        nest_push(nest, &(Entry){time, named.name, events->type, context.site, 0, {0}});
}

static void apply_alone(Framer *framer, const Row *row, Events *events)
{
    Time time = row->time;
    Nest *nest = &framer->nest;
    Meaning meaning = trace_type(framer->trace, events->type)->meaning;
    bool nested = meaning == MEANING_NESTED || meaning == MEANING_FRAME;
    if (meaning == MEANING_TEXT)
        events_take_text(events);
    if (nest->stack.count && (!nested || !events->value))
        nest_pop(nest, time, TEXT(""));
    if (!events->value)
        return;
    Entry entry = {.time = time,
                   .name = name_of(framer, events, false).name,
                   .flags = nested || meaning == MEANING_MPI_CALL ? 0 : FLAG_SET};
    if (meaning == MEANING_MPI_CALL && trace_type(framer->trace, events->type)->collective) {
        Context context;
        gather_context(framer, row, &context, false);
        entry.detail = context.collective;
    }
    nest_push(nest, &entry);
}

HOT static void read_rows(Framer *framer, const Track *track, const Type *made)
{
    const Trace *trace = framer->trace;
    int64_t shapes[BLOCK_ROWS];
    for (size_t at = 0;
         at < track->rows.count && !framer->nest.too_deep && work_step(framer->work, at); at++) {
        if (at % BLOCK_ROWS == 0)
            series_unpack(&track->rows, at / BLOCK_ROWS, EVENT_SHAPE, shapes);
        int64_t shape = shapes[at % BLOCK_ROWS];
        size_t left = framer->shapes[shape].making;
        if (!left)
            continue;
        Row row = {track, at, shape, series_get(&track->rows, at, EVENT_TIME)};
        for (Events events = events_in(trace, shape, series_bytes(&track->rows, at));
             left && events_next(&events);) {
            if (!frames_feed(trace, events.type, made))
                continue;
            left -= left < UINT8_MAX;
            if (made->origin == ORIGIN_STACK_EVENTS)
                apply_to_stack(framer, &row, &events);
            else
                apply_alone(framer, &row, &events);
        }
    }
}

void frames_read(Framer *framer, const Track *events, Track *states)
{
    nest_begin(&framer->nest, states);
    read_rows(framer, events, trace_type(framer->trace, states->type));
    nest_end(&framer->nest, framer->trace->lanes.at[states->lane].end);
}

void frames_free(Framer *framer)
{
    nest_free(&framer->nest);
    dict_free(&framer->names);
}
