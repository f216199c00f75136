/* The records that one thread has found in one piece of the input, and what a reader may do while
 * it finds them. Batches are numbered, and take effect in the order of their numbers. */
#pragma once

#include "base/source.h"
#include "load/forest.h"

enum { RECENT_DRAFTS = 8192 };

typedef struct {
    Builder *builder;
    Pipeline *pipeline;
    size_t worker;
    uint64_t number;
    const Source *source; /* NULL if the reader gets its input in its own way */
    Place file;           /* the place of the input's line 0 */
    SourceBlock block;
    Ids line_ends;
    uint32_t line;        /* the one being parsed, counted from 1 within the block */
    uint32_t faulty_line; /* the last one with a problem */
    Place base;           /* of the line before the block; known once the batch is in order */
    Access access;
    bool is_past_order; /* so it can get no more access */
    bool owns_lanes;    /* see reading_parts */
    uint32_t stores;    /* see reading_store */

    int decimals; /* of the file's unit, in one tick */
    int spelled;  /* the most that the tick has been made fine for, as far as it could be */
    Time earliest, latest, reach, lag; /* as in Builder */

    RecordBuffer *shards;
    RecordBuffer halves, held;
    RecordBuffer *targets; /* where records go: `shards`, or `held` with a mask of 0 */
    RecordBuffer *open;    /* where the record that was begun last lies */
    uint32_t target_mask;
    BatchRows rows;
    Forests forests;
    Problems problems;      /* by line in the block */
    Problems late_problems; /* by place: those found after the batch has left the order */
    Dict cache;
    Draft **recent; /* RECENT_DRAFTS of them, by a hash of their lane and type */
} Batch;

/* One Batch serves a thread for many pieces, each from batch_open until it is stored. */
void batch_init(Batch *batch, Pipeline *pipeline, size_t worker);
void batch_open(Batch *batch, uint64_t number, Place file);
void batch_free(Batch *batch);

/* Access. Later batches wait for it until this one is parsed, so ask only for what is new. */

/* Waits at the first gate. It is for the loader; a reader calls one of the next two. */
void batch_enter(Batch *batch);
/* Waits for ACCESS_ORDER. */
Trace *batch_order(Batch *batch);
/* Waits for ACCESS_TURN. It may change the tick, and so the times of the batch's records. */
Trace *batch_turn(Batch *batch);

/* For batch_find. */
const uint64_t *batch_find_shared(Batch *batch, uint32_t space, Text key);

/* What an earlier line has had remembered under the key, on any thread. If no earlier batch turns
 * out to have it, the result is NULL and this batch has ACCESS_ORDER, to work the answer out. */
static inline const uint64_t *batch_find(Batch *batch, uint32_t space, Text key)
{
    const uint64_t *known = dict_find(&batch->cache, space, key);
    return RARELY(!known) ? batch_find_shared(batch, space, key) : known;
}

/* Needs ACCESS_ORDER. The answer holds until the reading ends. Returns the value. */
uint64_t batch_remember(Batch *batch, uint32_t space, Text key, uint64_t value);

/* Records */

/* Sets the batch's further records aside, but for link halves. They may then hold stand-ins for
 * lanes, which the reader looks up all at once when the batch is in order. */
void batch_hold(Batch *batch);
/* Lets `complete` replace the stand-ins of each held record, and goes on as before batch_hold. */
void batch_release(Batch *batch, void (*complete)(const void *context, Record *record),
                   const void *context);

static inline RecordBuffer *batch_target(Batch *batch, RecordKind kind, LaneId lane, TypeId type)
{
    return kind > RECORD_MESSAGE ? &batch->halves
                                 : &batch->targets[builder_shard(batch->target_mask, lane, type)];
}

/* Begins a record with room for `size` bytes. It counts once batch_end is called. */
static inline Record *batch_begin(Batch *batch, RecordKind kind, LaneId lane, TypeId type,
                                  size_t size)
{
    RecordBuffer *records = batch_target(batch, kind, lane, type);
    RESERVE(*records, sizeof(Record) / 8 + MESSAGE_COLUMNS + size / 8 + 4);
    Record *record = (Record *)(records->at + records->count);
    *record = (Record){.lane = lane, .type = type, .line = batch->line};
    batch->open = records;
    return record;
}

static inline char *batch_bytes(Record *record, RecordKind kind)
{
    return (char *)(record->values + record_columns(kind));
}

static inline void batch_end(Batch *batch, Record *record, RecordKind kind, size_t size)
{
    /* In this order, the word that they share is never read just after a part of it was stored. */
    record->size = size & 0xfffffff;
    record->kind = kind & 15;
    batch->open->count += sizeof *record / 8 + record_columns(kind) + (size + 7) / 8;
}

/* A whole record. `values` has as many columns as the kind needs. */
static inline void batch_add(Batch *batch, RecordKind kind, LaneId lane, TypeId type,
                             const int64_t *values, Text bytes)
{
    Record *record = batch_begin(batch, kind, lane, type, bytes.size);
    copy_values(record->values, values, record_columns(kind));
    if (bytes.size)
        memcpy(batch_bytes(record, kind), bytes.at, bytes.size);
    batch_end(batch, record, kind, bytes.size);
}

PRINTF(3) void batch_problem(Batch *batch, ProblemKind kind, const char *format, ...);

/* Times */

/* The time of every sound record must pass through here, since they give the trace's extent. */
static inline void batch_see(Batch *batch, Time time)
{
    batch->earliest = MIN(batch->earliest, time);
    batch->latest = MAX(batch->latest, time);
    batch->lag = MAX(batch->lag, batch->latest - time);
}

/* The same for the later times of a record, in a format whose tick never changes. */
static inline void batch_reach(Batch *batch, Time time)
{
    batch->reach = MAX(batch->reach, time);
}

/* Converts a time in the file's unit to ticks, making the tick finer or coarser if it must. That,
 * like batch_turn, may change the times of the batch's records, so call it last. */
USE_RESULT bool batch_time(Batch *batch, Decimal time, Time *ticks);

/* The same for a word of the block. A word that is no number is not reported here. */
USE_RESULT static inline bool batch_read_time(Batch *batch, Text word, Time *ticks)
{
    int decimals;
    if (scan_decimal(word.at, ticks, &decimals) == text_end(word) && decimals == batch->decimals) {
        batch_see(batch, *ticks);
        return true;
    }
    Decimal time;
    return number_take_decimal(&word, &time) && !word.size && batch_time(batch, time, ticks);
}

/* Lines */

/* Finds the lines of the block, for batch_line. Returns how many there are. */
size_t batch_split(Batch *batch);

/* Makes it the current line and returns it without its newline. */
static inline Text batch_line(Batch *batch, size_t index)
{
    const char *text = batch->block.text.at;
    batch->line = (uint32_t)index + 1;
    return text_between(text + (index ? batch->line_ends.at[index - 1] + 1 : 0),
                        text + batch->line_ends.at[index]);
}

static inline const char *batch_path(const Batch *batch)
{
    return batch->builder->trace->files.at[place_file(batch->file)];
}
