/* Builds a trace from the records that a parser finds.
 *
 * Blocks of the input are parsed on all threads at once, each into a batch of records. Batches
 * are then stored in file order. A parser may touch the trace, or anything else that its threads
 * share, only after batch_turn; so it keeps what it needs in a cache for each worker. */
#pragma once

#include "base/gate.h"
#include "base/scan.h"
#include "base/source.h"
#include "load/links.h"

/* Lanes are dealt out to shards, which different batches can store into at the same time. */
enum { MOST_LANE_SHARDS = 16, MOST_SHARDS = MOST_LANE_SHARDS + 1, RECENT_TRACKS = 8192 };

typedef struct Builder Builder;

typedef struct {
    Builder *builder;
    size_t worker;
    Block block;
    Ids line_ends;
    uint32_t line; /* the one being parsed, counted from 1 within the block */
    int decimals;  /* of the file's unit, in one tick */
    int spelled;   /* the most that the tick has been made fine for, as far as it could be */
    Time earliest, latest, reach, lag; /* as in Builder */
    uint32_t faulty_line;              /* the last one with a problem */
    Place base; /* of the line before the block; known once it is this batch's turn */
    bool has_turn;
    uint32_t shard_mask;
    ARRAY(uint64_t) records[MOST_SHARDS];
    Problems problems, stored_problems;
    Track **recent; /* RECENT_TRACKS of them, by a hash of their lane and type */
    char apart[64]; /* from the next thread's batch */
} Batch;

/* A range of lanes that have a role only outside a cut's window, or with ROLE_NONE are left out. */
typedef struct {
    LaneId first, last;
    Role role;
} LaneNote;

/* What a cut says about itself, apart from the flags of Trace.coverage. */
typedef struct {
    bool has_window;
    Decimal from, to; /* in the file's unit */
    ARRAY(LaneNote) lanes;
} CutNotes;

struct Builder {
    Trace *trace;
    Work *work;
    const Scanner *scanner;
    const Keep *keep; /* NULL keeps everything */
    size_t block_bytes;
    Error error;
    atomic_bool failed;
    bool can_read_again, again; /* see eager.h */
    atomic_size_t eager_tracks;
    int decimals;          /* of the file's unit, in one tick */
    Time earliest, latest; /* at which a record begins */
    /* For coverage.c */
    Time reach;      /* the latest at which one ends, or 0 */
    Time lag;        /* the most that a record has been earlier than one before it in the file */
    Time stated_end; /* by a header, or 0 */
    _Atomic int64_t running; /* processes that the file has begun and not ended */
    bool ends_in_half_line;
    CutNotes cut;

    bool window_known;
    Window window; /* what to keep */
    Links links;
    Dict renames;
    Buffer scratch;
    Place next_place;
    size_t shards;
    Batch *batches;
    Gate gates[MOST_SHARDS];
};

void builder_init(Builder *builder, Work *work, const Keep *keep);
/* Frees the trace too, unless builder_finish has handed it over. */
void builder_free(Builder *builder);

/* Parses the lines of batch->block, and leaves batch->line at the number of them. */
typedef void BlockParser(void *context, Batch *batch);
/* Reads a whole source. If the work is stopped, the trace is marked as partial. */
USE_RESULT bool builder_read(Builder *builder, Source *source, BlockParser *parse, void *context);
/* Says that the work was stopped before a further file. */
void builder_miss_file(Builder *builder);
/* Orders and nests what was read. Returns NULL after any failure. */
Trace *builder_finish(Builder *builder, Error *error);

/* The following need the turn, or that no source is being read. */

PRINTF(2) void builder_fail(Builder *builder, const char *format, ...);
/* Past the limit this fails the load, and returns some other lane. */
LaneId builder_add_lane(Builder *builder, Text label, LaneId parent, uint64_t key);
/* Says that a lane's rank and label are final, so that it can be dropped if it is not wanted. */
void builder_know_lane(Builder *builder, LaneId lane);
/* Says that trace->unit_decimals is final, and where the trace ends, or 0 if that is unknown. */
void builder_know_time(Builder *builder, Time end);
void builder_see_time(Builder *builder, Time time);
/* For a value that is defined after its first use. */
void builder_rename(Builder *builder, TypeId type, Name from, Name to);
Track *builder_track(Builder *builder, LaneId lane, TypeId type, RecordKind kind);
/* Stores two halves as one message, and marks them as used. */
void builder_join(Builder *builder, Half *start, Half *end);

/* The following are for a BlockParser. */

/* Waits until all earlier blocks are stored. No later block is stored until this one is. */
Trace *batch_turn(Batch *batch);
PRINTF(3) void batch_problem(Batch *batch, ProblemKind kind, const char *format, ...);

/* Begins a record with room for `size` bytes. It counts once batch_end is called. */
static inline Record *batch_begin(Batch *batch, RecordKind kind, LaneId lane, TypeId type,
                                  size_t size)
{
    size_t shard = kind >= RECORD_MESSAGE ? batch->shard_mask + 1 : lane & batch->shard_mask;
    RESERVE(batch->records[shard], sizeof(Record) / 8 + MESSAGE_COLUMNS + size / 8 + 4);
    Record *record = (Record *)(batch->records[shard].at + batch->records[shard].count);
    *record = (Record){.lane = lane, .type = type, .line = batch->line, .kind = kind & 15};
    return record;
}

static inline char *batch_bytes(Record *record, RecordKind kind)
{
    return (char *)(record->values + record_columns(kind));
}

static inline void batch_end(Batch *batch, Record *record, RecordKind kind, size_t size)
{
    size_t shard =
        kind >= RECORD_MESSAGE ? batch->shard_mask + 1 : record->lane & batch->shard_mask;
    record->size = size & 0xfffffff;
    batch->records[shard].count += sizeof *record / 8 + record_columns(kind) + (size + 7) / 8;
}

/* A whole record. `values` has as many columns as the kind needs. */
static inline void batch_add(Batch *batch, RecordKind kind, LaneId lane, TypeId type,
                             const int64_t *values, Text bytes)
{
    Record *record = batch_begin(batch, kind, lane, type, bytes.size);
    memcpy(record->values, values, record_columns(kind) * sizeof *values);
    if (bytes.size)
        memcpy(batch_bytes(record, kind), bytes.at, bytes.size);
    batch_end(batch, record, kind, bytes.size);
}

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
