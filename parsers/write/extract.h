/* The part of a trace that a writer is asked for: which rows of which tracks. */
#pragma once

#include "parsers/format.h"
#include "trace/events.h"

/* The rows of one track that touch the window. */
typedef struct {
    const Track *track;
    const Type *type;
    size_t first, last;
    size_t carried;   /* the innermost state that began before the window, or NO_ROW */
    Window *arrivals; /* of the messages in each block, from the one that holds `first` */
    Time shortest;    /* message, or 0; it is negative where clocks are skewed */
    bool main;        /* see trace/main_type.h */
} Slice;

typedef struct {
    const Trace *trace;
    const Selection *selection;
    Window window, main_part; /* see WriteRequest */
    Work *work;
    bool one_type;
    uint8_t *wanted;     /* by type */
    uint8_t *involved;   /* by lane: selected, or an end or the holder of a message */
    ARRAY(Slice) slices; /* lane by lane */
    Arena arena;         /* for the writer too */
} Extract;

enum {
    EXTRACT_DERIVED = 1,     /* states and counters made from events, and not only those events */
    EXTRACT_OTHER_LINKS = 2, /* links that are no messages */
    EXTRACT_FLOWS = 4,       /* of those, only the ones with Type.is_flow */
    EXTRACT_NOTED = 8,       /* no Activity if a reader can work it out from type_note.h */
    EXTRACT_STACK = 16,      /* the one that extract_pooled_stack gives */
};

/* What EXTRACT_DERIVED takes in when no type is asked for. This is a Writer.needs. */
Ids extract_needs(const Trace *trace);
/* The stack that is merged from the categories of a profiler such as PyTorch's, or NO_TYPE. */
TypeId extract_pooled_stack(const Trace *trace);
Extract extract_new(const WriteRequest *request, int options);
void extract_free(Extract *extract);
/* Which part of the run it is. */
Coverage extract_coverage(const Extract *extract);
/* Marks every ancestor of an involved lane as involved. */
void extract_add_ancestors(Extract *extract);

static inline bool is_format(const Trace *trace, const Format *format)
{
    return strcmp(trace->made_from ? trace->made_from : trace->format, format->name) == 0;
}

/* A message belongs to it if either end is selected and it is under way in the window. */
static inline bool extract_has_message(const Extract *extract, const Track *track, size_t row)
{
    const uint8_t *selected = extract->selection->has;
    Time send = series_get(&track->rows, row, MESSAGE_SEND), from = extract->window.from;
    return (send >= from || send + series_get(&track->rows, row, MESSAGE_SPAN) >= from) &&
           (selected[track->lane] || selected[series_get(&track->rows, row, MESSAGE_TO)]);
}

/* NO_LANE where the format has no holders. */
static inline LaneId message_holder(const Track *track, size_t row)
{
    return series_get(&track->rows, row, MESSAGE_FLAGS) & HAS_HOLDER
               ? (LaneId)series_get(&track->rows, row, MESSAGE_FROM_DETAIL)
               : NO_LANE;
}

static inline Time message_arrival(const Track *track, size_t row)
{
    return series_get(&track->rows, row, MESSAGE_SEND) +
           series_get(&track->rows, row, MESSAGE_SPAN);
}

/* Steps to the next event of a wanted type, and takes its text if it has one. */
static inline bool extract_next_event(const Extract *extract, Events *events)
{
    while (events_next(events)) {
        if (trace_type(extract->trace, events->type)->meaning == MEANING_TEXT)
            events_take_text(events);
        if (extract->wanted[events->type])
            return true;
    }
    return false;
}

/* The label of the current event's value, or NO_NAME. */
Name event_label(const Events *events);
/* The value of a numeric event, or of a counter's step, with every digit. */
void event_add_number(Buffer *buffer, const Events *events);
void counter_add_value(Buffer *buffer, const Slice *slice, size_t row);
double counter_value(const Slice *slice, size_t row);

/* Whether each step is a whole number that has been counted during it. */
static inline bool counter_is_increase(const Type *type)
{
    return type->kind == KIND_COUNTER && type->meaning == MEANING_INCREASE && !type->precision;
}

/* For such a counter: the share of the step that lies in the window. */
Wide counter_increase_in(const Extract *extract, const Slice *slice, size_t row);

/* For a format whose counters have one value at a time. The increases that begin at one instant are
 * written as one, with the last of them, and each with its share of the window. */
bool counter_is_merged(const Slice *slice, size_t row);
void counter_add_step(Buffer *buffer, const Extract *extract, const Slice *slice, size_t row);

/* `word` is an event's value as the file has it. For a state it is the name's text. */
typedef void ValueVisitor(void *context, const Slice *slice, TypeId type, Text word, Name name);
/* Meets the name of each state once a slice, and each event value that is text or has a label
 * once, in an order that depends only on the file. */
void extract_values(const Extract *extract, ValueVisitor *visit, void *context);

typedef void Speller(Buffer *buffer, Text text);
/* Every name as a format spells it, so that no row has to escape one. */
Text *extract_spell_names(Extract *extract, Speller *spell);
/* A Speller for text that only has to stay on its line. */
void spell_harmless(Buffer *buffer, Text text);
