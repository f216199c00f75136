#include "trace/framer.h"

static Named look_up(Framer *framer, const Events *events, bool as_frame)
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
    if (events->text.at) {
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

Named framer_find_name(Framer *framer, const Events *events, uint32_t space)
{
    Text key = events->text.at ? events->text : KEY(events->value);
    uint64_t *known = dict_find(&framer->names, space, key);
    if (!known) {
        Named named = look_up(framer, events, space % 2);
        known = dict_put(&framer->names, space, key);
        *known = (uint64_t)named.site << 32 | named.name;
    }
    return (Named){(Name)*known, (uint32_t)(*known >> 32)};
}

static inline void add_context(Framer *framer, const Events *events, Context *context, bool frames)
{
    Meaning meaning = trace_type(framer->trace, events->type)->meaning;
    if (meaning == MEANING_COMMUNICATOR)
        context->collective =
            (int64_t)((events->value & INT32_MAX) + 1) * 2 + context->collective % 2;
    else if (meaning == MEANING_ROOT)
        context->collective |= events->value != 0;
    else if (meaning == MEANING_UNPAIRED)
        context->collective = COLLECTIVE_UNPAIRED;
    else if (meaning == MEANING_SENT)
        context->sent = events->value;
    else if (meaning == MEANING_RECEIVED)
        context->received = events->value;
    else if (!frames || !events->value)
        return;
    else if (meaning == MEANING_CALLER || meaning == MEANING_CALLER_LINE)
        framer_add_level(framer, events, meaning == MEANING_CALLER_LINE, &context->callers);
    else if (meaning == MEANING_FRAME_LINE && !context->site &&
             trace_type(framer->trace, events->type)->line_of == context->entered)
        context->site = framer_name(framer, events, true).site;
}

/* Gives the slot for a context and sets its key, or NULL if it is too long for one. */
static inline RecentStack *find_recent(Framer *framer, int64_t shape, Text context,
                                       RecentStack *key)
{
    if (context.size > sizeof key->bytes)
        return NULL;
    key->shape = (uint32_t)shape + 1;
#pragma GCC unroll 4
    for (size_t i = 0; i < RECENT_STACK_WORDS; i++) {
        size_t left = context.size - MIN(context.size, 8 * i);
        key->bytes[i] = !left ? 0 : load64(context.at + 8 * i) << 8 * (8 - MIN(left, 8));
    }
    if (RARELY(!framer->stacks))
        framer->stacks = NEW(RecentStack, RECENT_STACKS);
    uint64_t hash = hash_mix(key->bytes[0], key->bytes[1]) + hash_mix(key->bytes[2], key->shape);
    return &framer->stacks[hash % RECENT_STACKS];
}

static inline bool recall(const RecentStack *slot, const RecentStack *key, Context *context)
{
    if (slot->shape != key->shape || slot->entered != context->entered ||
        slot->bytes[0] != key->bytes[0] || slot->bytes[1] != key->bytes[1] ||
        slot->bytes[2] != key->bytes[2])
        return false;
    context->site = slot->site;
    context->callers.levels = slot->levels;
    memcpy(context->callers.at + 1, slot->at, sizeof slot->at);
    return true;
}

static void remember(RecentStack *slot, const RecentStack *key, const Context *context)
{
    if (context->callers.levels > RECENT_STACK_LEVELS)
        return;
    *slot = (RecentStack){.entered = context->entered,
                          .shape = key->shape,
                          .site = context->site,
                          .levels = (uint32_t)context->callers.levels};
    memcpy(slot->bytes, key->bytes, sizeof key->bytes);
    memcpy(slot->at, context->callers.at + 1, slot->levels * sizeof *slot->at);
}

/* `bytes` are from framer_context_bytes. */
static inline void add_row(Framer *framer, int64_t shape, Text bytes, Context *context)
{
    RecentStack key;
    bool is_first = framer->of_stack && !context->callers.levels && !context->site;
    RecentStack *slot = is_first ? find_recent(framer, shape, bytes, &key) : NULL;
    if (slot && recall(slot, &key, context))
        return;
    Shape places = framer->shapes[shape];
    Events events = events_in(framer->trace, shape, bytes);
    events.shape += places.context_from;
    for (size_t i = places.context_from; i < places.context_to && events_next(&events); i++)
        add_context(framer, &events, context, framer->of_stack);
    if (slot)
        remember(slot, &key, context);
}

/* An instant's events may go on in the next rows, as far as one that makes states of its own. */
HOT static void gather(Framer *framer, const EventRow *row, Context *context)
{
    const Series *rows = &row->track->rows;
    int64_t shape = row->shape;
    for (size_t at = row->index;;) {
        if (framer->shapes[shape].context_to) {
            bool is_first = at == row->index;
            add_row(framer, shape,
                    is_first && row->context.at
                        ? row->context
                        : framer_context_bytes(framer, shape,
                                               is_first ? row->bytes : series_bytes(rows, at)),
                    context);
        }
        if (row->ends_instant || ++at == rows->count)
            return;
        shape = series_get(rows, at, EVENT_SHAPE);
        if (framer->shapes[shape].making || series_get(rows, at, EVENT_TIME) != row->time)
            return;
    }
}

HOT static void find_contexts(const Framer *framer, const EventRows *rows, Text *contexts)
{
    for (size_t slot = 0; slot < rows->count; slot++)
        contexts[slot] =
            framer_context_bytes(framer, rows->shapes[slot], event_rows_bytes(rows, slot));
}

void framer_find_contexts(const Framer *framer, const EventRows *rows, Text contexts[BLOCK_ROWS])
{
    find_contexts(framer, rows, contexts);
}

void framer_context(Framer *framer, const EventRow *row, const Events *entry, Context *context)
{
    const Trace *trace = framer->trace;
    context->entered = trace_type(trace, entry->type)->number;
    context->collective = 0;
    context->sent = context->received = 0;
    context->site = 0;
    context->callers.levels = 0;
    gather(framer, row, context);
}

void framer_free(Framer *framer)
{
    nest_free(&framer->nest);
    dict_free(&framer->names);
    free(framer->stacks);
}
