/* Reads the events of a track one at a time. */
#pragma once

#include "base/varint.h"
#include "trace/trace.h"

typedef struct {
    const Trace *trace;
    const uint32_t *shape, *shape_end;
    const char *at, *end;
    /* The current event */
    TypeId type;
    bool negative;
    uint64_t value;
    Text text;
} Events;

static inline Events events_in(const Trace *trace, int64_t shape, Text bytes)
{
    List list = trace->lists.at[shape];
    return (Events){.trace = trace,
                    .shape = list.at,
                    .shape_end = list.at + list.count,
                    .at = bytes.at,
                    .end = text_end(bytes)};
}

static inline Events events_of(const Trace *trace, const Track *track, size_t row)
{
    return events_in(trace, series_get(&track->rows, row, EVENT_SHAPE),
                     series_bytes(&track->rows, row));
}

/* For a type whose values are text, `value` is its length until events_take_text. */
static inline bool events_next(Events *events)
{
    if (events->shape == events->shape_end)
        return false;
    events->type = *events->shape / 2;
    events->negative = *events->shape++ % 2;
    events->value = varint_take(&events->at);
    return true;
}

/* There must be so many. */
static inline void events_skip(Events *events, size_t count)
{
    events->shape += count;
    events->at = varints_skip(events->at, count);
}

/* A row with a text value has no other event. What remains of it is extra fields. */
static inline Text events_take_text(Events *events)
{
    events->text = (Text){events->at, events->value};
    events->at += events->value;
    return events->text;
}

/* Those of a row belong to its last event, whose text must have been taken. */
static inline Text events_extras(const Events *events)
{
    return events->shape == events->shape_end ? text_between(events->at, events->end) : TEXT("");
}

static inline Wide events_number(const Events *events)
{
    return events->negative ? (Wide)(int64_t)events->value : (Wide)events->value;
}

/* For a pass that has come to this block, and will go on. */
void events_prefetch_after(const Series *rows, size_t block);

/* A block of rows, unpacked for a pass that reads most of them. Set only `track` at first. */
typedef struct {
    const Track *track;
    size_t first, count;
    const char *data;
    int64_t times[BLOCK_ROWS], shapes[BLOCK_ROWS], bounds[BLOCK_ROWS + 1];
} EventRows;

void event_rows_load(EventRows *rows, size_t block);

/* Returns the row's slot in the arrays. */
static inline size_t event_rows_seek(EventRows *rows, size_t row)
{
    if (RARELY(row - rows->first >= rows->count))
        event_rows_load(rows, row / BLOCK_ROWS);
    return row % BLOCK_ROWS;
}

static inline Text event_rows_bytes(const EventRows *rows, size_t slot)
{
    return text_between(rows->data + rows->bounds[slot], rows->data + rows->bounds[slot + 1]);
}

/* The track that holds a lane's events of a type: its own, or one that all types share, which is
 * also what NO_TYPE asks for. NULL if there is none. */
const Track *events_track(const Trace *trace, LaneId lane, TypeId type);
/* The rows of those tracks, on all lanes. */
uint64_t events_row_count(const Trace *trace, TypeId type);

/* By type, for passes that look at many events. The caller frees them. */
uint8_t *events_meanings(const Trace *trace);
/* By list: whether it has an event with a meaning of these, which is a bit for each. The caller
 * frees the flags. */
uint8_t *events_shapes_with(const Trace *trace, uint64_t meanings);
#define MEANING_BIT(meaning) ((uint64_t)1 << (meaning))

/* How many events come before the row, which may be the one after the last. */
static inline uint64_t events_before(const Track *track, size_t row)
{
    return row == track->rows.count ? track->size
                                    : row + (uint64_t)series_get(&track->rows, row, EVENT_SURPLUS);
}

/* The row that holds an event. `near` is any row, and the search is quick if it is close. */
size_t events_row(const Track *track, uint64_t event, size_t near);
