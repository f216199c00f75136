#include "load/builder.h"

#include "base/machine.h"
#include "load/eager.h"
#include "load/store.h"
#include "load/tick.h"
#include "load/trim.h"

#include <stdio.h>

void builder_init(Builder *builder, Work *work, const Keep *keep)
{
    *builder = (Builder){.trace = trace_new(),
                         .work = work,
                         .scanner = scan_best(),
                         .keep = keep,
                         .block_bytes = BLOCK_BYTES,
                         .earliest = INT64_MAX,
                         .latest = INT64_MIN,
                         .shards = 1};
    while (builder->shards < work->jobs && builder->shards < MOST_LANE_SHARDS)
        builder->shards *= 2;
    builder->batches = NEW(Batch, work->jobs);
    for (size_t worker = 0; worker < work->jobs; worker++)
        builder->batches[worker] = (Batch){.builder = builder,
                                           .worker = worker,
                                           .recent = NEW(Track *, RECENT_TRACKS),
                                           .shard_mask = (uint32_t)builder->shards - 1};
    builder->shards++;
}

void builder_free(Builder *builder)
{
    for (Batch *batch = builder->batches; batch < builder->batches + builder->work->jobs; batch++) {
        for (size_t shard = 0; shard < builder->shards; shard++)
            free(batch->records[shard].at);
        buffer_free(&batch->block.storage);
        free(batch->line_ends.at);
        free((void *)batch->recent);
        problems_free(&batch->problems);
        problems_free(&batch->stored_problems);
    }
    free(builder->batches);
    free(builder->cut.lanes.at);
    links_free(&builder->links);
    dict_free(&builder->renames);
    buffer_free(&builder->scratch);
    if (builder->trace) {
        trim_discard(builder->trace);
        eager_discard(builder->trace);
    }
    trace_free(builder->trace);
}

void builder_fail(Builder *builder, const char *format, ...)
{
    if (atomic_exchange(&builder->failed, true))
        return;
    builder->error.kind = ERROR_IO;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(builder->error.message, sizeof builder->error.message, format, arguments);
    va_end(arguments);
}

LaneId builder_add_lane(Builder *builder, Text label, LaneId parent, uint64_t key)
{
    Trace *trace = builder->trace;
    if (trace->lanes.count >= LANE_LIMIT) {
        builder_fail(builder, "%s: more lanes than the limit of %d", LAST(trace->files),
                     LANE_LIMIT);
        return 0;
    }
    *PUSH(trace->lanes) = (Lane){.label = trace_name(trace, label),
                                 .parent = parent,
                                 .type = NO_TYPE,
                                 .rank = NO_RANK,
                                 .key = key};
    return (LaneId)trace->lanes.count - 1;
}

void builder_see_time(Builder *builder, Time time)
{
    builder->earliest = MIN(builder->earliest, time);
    builder->latest = MAX(builder->latest, time);
}

void builder_rename(Builder *builder, TypeId type, Name from, Name to)
{
    if (from != to)
        *dict_put(&builder->renames, type, KEY(from)) = to;
}

Trace *batch_turn(Batch *batch)
{
    Builder *builder = batch->builder;
    if (!batch->has_turn) {
        for (size_t shard = 0; shard < builder->shards; shard++)
            gate_enter(&builder->gates[shard], batch->block.index);
        batch->has_turn = true;
        batch->base = builder->next_place;
        tick_agree(batch);
    }
    return builder->trace;
}

void batch_problem(Batch *batch, ProblemKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    problems_add_list(&batch->problems, kind, batch->line, format, arguments);
    batch->faulty_line = batch->line;
    va_end(arguments);
}

size_t batch_split(Batch *batch)
{
    scan_lines(batch->builder->scanner, batch->block.text, &batch->line_ends);
    return batch->line_ends.count;
}

/* Stops while there is still room to say so, and to finish what is under way. */
static void check_memory(Builder *builder, const char *path)
{
    enum { RESERVE_BYTES = 48 << 20 };
    Headroom headroom = machine_headroom("");
    if (headroom.bytes < RESERVE_BYTES)
        builder_fail(
            builder,
            "%s: stopped before running into %s; read a part with --only and --rank or --time",
            path, headroom.limit);
}

typedef struct {
    Builder *builder;
    Source *source;
    BlockParser *parse;
    void *context;
    uint64_t done_before;
} Reading;

/* What must happen in file order, apart from storing. */
static void account(const Reading *reading, Batch *batch)
{
    enum { BLOCKS_PER_CHECK = 64 };
    Builder *builder = reading->builder;
    if (batch->decimals != builder->decimals)
        batch_turn(batch);
    if (batch->block.error.kind)
        builder_fail(builder, "%s", batch->block.error.message);
    if (batch->block.index % BLOCKS_PER_CHECK == BLOCKS_PER_CHECK - 1)
        check_memory(builder, reading->source->path);
    batch->base = builder->next_place;
    builder->next_place += batch->line;
    problems_move(&builder->trace->problems, &batch->problems, batch->base);
    if (batch->earliest <= batch->latest) {
        builder->lag = MAX(builder->lag, MAX(builder->latest, batch->earliest) - batch->earliest);
        builder_see_time(builder, batch->earliest);
        builder_see_time(builder, batch->latest);
    }
    builder->reach = MAX(builder->reach, batch->reach);
    builder->lag = MAX(builder->lag, batch->lag);
    builder->work->done = reading->done_before + reading->source->consumed;
}

static void note_cut_line(Batch *batch)
{
    Text text = {batch->block.text.at, batch->block.text.size - 1};
    const char *newline = memrchr(text.at, '\n', text.size);
    batch->builder->ends_in_half_line = batch->faulty_line == batch->line;
    if (text_trim(newline ? text_between(newline, text_end(text)) : text).size)
        batch_problem(batch, PROBLEM_CUT_LINE,
                      "the last line has no newline, so it is possibly cut");
}

static void read_blocks(void *context, size_t item, size_t worker)
{
    (void)item;
    const Reading *reading = context;
    Builder *builder = reading->builder;
    Batch *batch = &builder->batches[worker];
    while (!builder->failed && source_next(reading->source, &batch->block)) {
        batch->has_turn = false;
        batch->line = batch->faulty_line = 0;
        batch->earliest = INT64_MAX;
        batch->latest = INT64_MIN;
        batch->lag = 0;
        reading->parse(reading->context, batch);
        if (batch->block.cut)
            note_cut_line(batch);
        for (size_t shard = 0; shard < builder->shards; shard++) {
            gate_enter(&builder->gates[shard], batch->block.index);
            if (shard == 0)
                account(reading, batch);
            if (!builder->failed)
                store_shard(batch, shard);
            batch->records[shard].count = 0;
            gate_leave(&builder->gates[shard]);
        }
    }
}

static void note_stop(Builder *builder)
{
    Trace *trace = builder->trace;
    if (!trace_was_stopped(trace))
        problems_add(&trace->problems, PROBLEM_PARTIAL, builder->next_place,
                     "loading was stopped here, so the trace is partial");
    trace->partial = true;
}

void builder_miss_file(Builder *builder)
{
    note_stop(builder);
    builder->trace->coverage.ragged = true;
}

bool builder_read(Builder *builder, Source *source, BlockParser *parse, void *context)
{
    Trace *trace = builder->trace;
    Reading reading = {builder, source, parse, context, builder->work->done};
    for (size_t shard = 0; shard < builder->shards; shard++)
        builder->gates[shard] = (Gate)GATE_INITIALIZER;
    builder->next_place = trace_add_file(trace, source->path);
    source->block_bytes = builder->block_bytes;
    size_t blocks = source->seekable ? source->size / source->block_bytes + 1 : SIZE_MAX;
    work_all(builder->work, MIN(blocks, builder->work->jobs), read_blocks, &reading);
    if (source_damage(source))
        problems_add(&trace->problems, PROBLEM_CUT_STREAM, builder->next_place, "%s",
                     source_damage(source));
    if (source->stopped)
        note_stop(builder);
    /* A whole file that follows a cut one reaches further than that. */
    trace->coverage.ragged |= trace->partial && !source_is_cut(source);
    trace->partial |= source_is_cut(source);
    return !builder->failed;
}
