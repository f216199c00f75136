/* What a reader hands to the builder. */
#pragma once

#include "trace/trace.h"

typedef enum {
    RECORD_INTERVAL,   /* RAW_SPAN is its length */
    RECORD_CHANGE,     /* of a state or a counter */
    RECORD_EVENT,      /* with the EVENT columns; the builder fills EVENT_SURPLUS */
    RECORD_MESSAGE,    /* with the MESSAGE columns */
    RECORD_LINK_START, /* half a message, with the same columns; its bytes begin with its key */
    RECORD_LINK_END,
} RecordKind;

/* Until loading ends, states and counters are stored as they were read. */
enum {
    RAW_TIME,
    RAW_SPAN,  /* for a change, the builder puts the place here */
    RAW_VALUE, /* a name, or the bits of a double */
    RAW_DETAIL,
    RAW_OPERATION, /* for an interval that is out of order, the builder adds the place above */
    RAW_COLUMNS,
};

typedef enum {
    OP_INTERVAL,
    OP_UNBOUNDED, /* an interval that lasts until the next */
    OP_PUSH,
    OP_POP,
    OP_SET,
    OP_RESET,
    OP_LEAVE, /* by name */
    OP_NOTE,  /* stands for the lane's next event */
    OP_ADD,
    OP_BITS = 4,
} Operation;

static inline Operation raw_operation(const int64_t *values)
{
    return (Operation)(values[RAW_OPERATION] & ((1 << OP_BITS) - 1));
}

typedef struct {
    LaneId lane;
    TypeId type;
    uint32_t line; /* within the block */
    uint32_t kind : 4, size : 28;
    int64_t values[]; /* then `size` bytes */
} Record;

static inline size_t record_columns(RecordKind kind)
{
    return kind >= RECORD_MESSAGE ? MESSAGE_COLUMNS : RAW_COLUMNS;
}

/* How many leading columns are times. */
static inline int record_times(RecordKind kind)
{
    return kind >= RECORD_MESSAGE ? MESSAGE_TIMES : kind == RECORD_INTERVAL ? 2 : 1;
}

static inline Text record_bytes(const Record *record)
{
    return (Text){(const char *)(record->values + record_columns(record->kind)), record->size};
}

static inline size_t record_words(const Record *record)
{
    return sizeof *record / 8 + record_columns(record->kind) + (record->size + 7U) / 8;
}

static inline Record *record_next(const Record *record)
{
    return (Record *)((const uint64_t *)record + record_words(record));
}

/* Records of any size, one after another. */
typedef ARRAY(uint64_t) RecordBuffer;

static inline Record *record_buffer_first(const RecordBuffer *records)
{
    return (Record *)records->at;
}

static inline Record *record_buffer_end(const RecordBuffer *records)
{
    return records->at ? (Record *)(records->at + records->count) : NULL;
}

#define EACH_RECORD(record, records) \
    for (Record *record = record_buffer_first(records); record != record_buffer_end(records); \
         record = record_next(record))

/* Leaves room after the copy, since the bytes of a record are read in whole words. */
static inline void record_buffer_add(RecordBuffer *records, const Record *record)
{
    size_t words = record_words(record);
    RESERVE(*records, words + 4);
    memcpy(records->at + records->count, record, 8 * words);
    records->count += words;
}

/* Multiplies by 10^change, rounding if that is negative. */
static inline Time time_rescaled(Time time, int change)
{
    Wide scaled = 0;
    return decimal_scale((Decimal){time, 0}, change, &scaled) ? (Time)scaled : 0;
}
