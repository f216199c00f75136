#include "trace/stacking.h"

/* Keys of frames are event types, or these. */
#define MPI_KEY UINT32_MAX
#define CALLER_KEY (UINT32_MAX - 1)

/* No more frames are held, nor events looked ahead, so that each event costs constant time. */
enum { MOST_HELD = 32, MOST_AHEAD = 256 };

static inline Meaning meaning_of(const Stacking *stacking, uint32_t key)
{
    return key == MPI_KEY      ? MEANING_MPI_CALL
           : key == CALLER_KEY ? MEANING_CALLER
                               : trace_type(stacking->framer->trace, key)->meaning;
}

static inline uint32_t key_of(const Trace *trace, TypeId type)
{
    return trace_type(trace, type)->meaning == MEANING_MPI_CALL ? MPI_KEY : type;
}

static inline bool is_flat(Meaning meaning)
{
    return meaning == MEANING_FLAT_FRAME || meaning == MEANING_RUNTIME_CALL;
}

/* Calls of a runtime stay held, unless `all` are to go. */
static void release_held(Stacking *stacking, bool all)
{
    size_t kept = 0;
    EACH (held, stacking->held) {
        if (all || meaning_of(stacking, held->entry.key) != MEANING_RUNTIME_CALL)
            nest_push(&stacking->framer->nest, &held->entry);
        else
            stacking->held.at[kept++] = *held;
    }
    stacking->held.count = kept;
}

/* Ends the innermost held frame with the key, and the callers that came with it. */
static bool end_held(Stacking *stacking, uint32_t key)
{
    Held *held = stacking->held.at;
    size_t end = stacking->held.count;
    while (end && held[end - 1].entry.key != key)
        end--;
    if (!end)
        return false;
    size_t first = end - 1;
    while (key == MPI_KEY && first && held[first - 1].entry.key == CALLER_KEY)
        first--;
    /* A call that was entered at this instant still counts, with no length. */
    if (!held[first].resumed) {
        nest_push(&stacking->framer->nest, &held[first].entry);
        if (!stacking->framer->nest.too_deep)
            nest_pop(&stacking->framer->nest, held[first].entry.time, TEXT(""));
    }
    memmove(held + first, held + end, (stacking->held.count - end) * sizeof *held);
    stacking->held.count -= end - first;
    return true;
}

/* How many exits with the key follow the current event at this instant. */
static size_t exits_ahead(const Trace *trace, const EventRow *row, Events rest, uint32_t key)
{
    const Series *rows = &row->track->rows;
    size_t exits = 0, at = row->index;
    for (size_t seen = 0; seen < MOST_AHEAD; seen++) {
        if (events_next(&rest))
            exits += !rest.value && key_of(trace, rest.type) == key;
        else if (++at < rows->count && series_get(rows, at, EVENT_TIME) == row->time)
            rest = events_of(trace, row->track, at);
        else
            break;
    }
    return exits;
}

/* Whether the top frame is sound although one below it ends. A function or an MPI call that
 * outlasts its caller has lost its exit, unless that comes at this same instant. */
static bool may_be_held(const Stacking *stacking, const EventRow *row, const Events *events)
{
    const Trace *trace = stacking->framer->trace;
    uint32_t key = LAST(stacking->framer->nest.stack).key;
    if (key == CALLER_KEY || is_flat(meaning_of(stacking, key)) ||
        is_flat(trace_type(trace, events->type)->meaning))
        return true;
    size_t held = 0;
    EACH (other, stacking->held)
        held += other->entry.key == key;
    return exits_ahead(trace, row, *events, key) > held;
}

static void hold_top(Stacking *stacking, Time time)
{
    Nest *nest = &stacking->framer->nest;
    const int64_t *values = LAST(nest->stack).values;
    RESERVE(stacking->held, 1);
    memmove(stacking->held.at + 1, stacking->held.at, stacking->held.count++ * sizeof(Held));
    Entry entry = {time, (Name)values[STATE_NAME], LAST(nest->stack).key, values[STATE_DETAIL],
                   values[STATE_FLAGS]};
    stacking->held.at[0] = (Held){entry, true};
    nest_pop(nest, time, TEXT(""));
}

/* Takes off what lies above the nearest frame with the key, to be resumed after it. */
__attribute__((noinline)) static void hold_above(Stacking *stacking, const EventRow *row,
                                                 const Events *events, uint32_t key)
{
    const Nest *nest = &stacking->framer->nest;
    size_t above = 0, most = MIN(nest->stack.count, MOST_HELD);
    while (above < most && nest->stack.at[nest->stack.count - 1 - above].key != key)
        above++;
    if (above < most && stacking->held.count < MOST_HELD)
        while (above-- && may_be_held(stacking, row, events))
            hold_top(stacking, row->time);
}

/* An exit that has no entry does nothing: Extrae writes such ones, and a cut begins with them. */
static inline void leave(Stacking *stacking, const EventRow *row, const Events *events,
                         uint32_t key)
{
    Nest *nest = &stacking->framer->nest;
    if ((RARELY(stacking->held.count) && end_held(stacking, key)) || !nest->stack.count)
        return;
    if (LAST(nest->stack).key != key)
        hold_above(stacking, row, events, key);
    if (nest_leave(nest, row->time, key, 0, TEXT("")) && key == MPI_KEY)
        while (nest->stack.count && LAST(nest->stack).key == CALLER_KEY)
            nest_pop(nest, row->time, TEXT(""));
}

static inline void enter_mpi_call(Nest *nest, Time time, Name name, const Snapshot *callers)
{
    /* Callers above the innermost traced function are on the stack already. */
    size_t levels = callers->levels;
    for (size_t level = levels; nest->stack.count && level; level--)
        if (callers->at[level].name == LAST(nest->stack).values[STATE_NAME])
            levels = level - 1;
    for (const Named *caller = callers->at + levels; caller > callers->at; caller--)
        if (caller->name)
            nest_push(nest, &(Entry){time, caller->name, CALLER_KEY, caller->site, FLAG_SAMPLED});
    nest_push(nest, &(Entry){time, name, MPI_KEY, callers->levels ? callers->at[1].site : 0});
}

/* With a launch or pthread_create, Extrae names what is to run elsewhere as if it ran here. */
static bool is_only_launched(const Trace *trace, const EventRow *row, const Type *type)
{
    for (Events events = events_in(trace, row->shape, row->bytes); events_next(&events);)
        if (events.value && trace_type(trace, events.type)->number == type->launcher)
            return true;
    return false;
}

static inline void enter(Stacking *stacking, const EventRow *row, const Events *events)
{
    Framer *framer = stacking->framer;
    Meaning meaning = trace_type(framer->trace, events->type)->meaning;
    Context context;
    framer_context(framer, row, events, &context);
    Entry entry = {row->time, framer_name(framer, events, meaning != MEANING_MPI_CALL).name,
                   events->type, context.site, meaning == MEANING_FLAT_FRAME ? FLAG_SET : 0};
    if (RARELY(stacking->held.count) && !is_flat(meaning))
        release_held(stacking, false);
    if (meaning == MEANING_MPI_CALL)
        enter_mpi_call(&framer->nest, row->time, entry.name, &context.callers);
    else if (meaning == MEANING_RUNTIME_CALL && stacking->held.count < MOST_HELD)
        *PUSH(stacking->held) = (Held){entry};
    else
        nest_push(&framer->nest, &entry);
}

HOT static void apply(Stacking *stacking, const EventRow *row, const Events *events)
{
    const Trace *trace = stacking->framer->trace;
    const Type *type = trace_type(trace, events->type);
    if (RARELY(stacking->held.count) && stacking->held.at[0].entry.time != row->time)
        release_held(stacking, true);
    if (RARELY(type->launcher)) {
        bool ends_launch = !events->value && stacking->launching == events->type + 1;
        stacking->launching =
            events->value && is_only_launched(trace, row, type) ? events->type + 1 : 0;
        if (ends_launch || stacking->launching)
            return;
    }
    if (!events->value || type->meaning != MEANING_FRAME)
        leave(stacking, row, events, key_of(trace, events->type));
    if (events->value)
        enter(stacking, row, events);
}

void stacking_apply(Stacking *stacking, const EventRow *row, const Events *events)
{
    apply(stacking, row, events);
}

void stacking_end(Stacking *stacking)
{
    release_held(stacking, true);
    free(stacking->held.at);
}
