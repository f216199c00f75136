#include "load/reading.h"

#include "base/machine.h"
#include "load/join.h"
#include "load/store.h"

#include <assert.h>

/* Fails the load when free memory falls below the reserve, which is needed to wind it up. */
static void check_memory(const Batch *batch)
{
    Headroom headroom = machine_headroom("");
    const LoadLimits *limits = &batch->builder->limits;
    if (headroom.bytes < limits->reserve_bytes)
        builder_fail(batch->builder, "%s: stopped before running into %s; %s", batch_path(batch),
                     headroom.limit, limits->advice);
}

/* Adds the batch's problems, lines and extent to the builder's, and lets the next batch in. */
static void leave_order(Batch *batch)
{
    Builder *builder = batch->builder;
    /* A batch that never needed the first gate must still pass it. */
    batch_enter(batch);
    if (batch->decimals != builder->decimals)
        batch_turn(batch);
    builder->next_place += batch->line;
    problems_move(&builder->trace->problems, &batch->problems, batch->base);
    if (batch->earliest <= batch->latest) {
        builder->lag = MAX(builder->lag, MAX(builder->latest, batch->earliest) - batch->earliest);
        builder_see_time(builder, batch->earliest);
        builder_see_time(builder, batch->latest);
    }
    builder->reach = MAX(builder->reach, batch->reach);
    builder->lag = MAX(builder->lag, batch->lag);
    builder->access = batch->access = ACCESS_NONE;
    batch->is_past_order = true;
    gate_leave(&batch->pipeline->gates[GATE_ORDER]);
}

/* Every batch that is opened must pass every gate, even after a failure, or later ones would wait
 * for ever. */
static void commit(Batch *batch, Joiner *joiner)
{
    enum { BATCHES_PER_CHECK = 64 };
    assert(batch->is_past_order && !batch->held.count);
    rows_store(&batch->rows, batch->pipeline, batch->number);
    join_batch(joiner, batch);
    store_batch(batch);
    pool_prepare(&batch->builder->trace->pool, batch->builder->work->jobs);
    if (batch->number % BATCHES_PER_CHECK == BATCHES_PER_CHECK - 1)
        check_memory(batch);
}

typedef struct {
    Pipeline pipeline;
    Source *sources;
    size_t count;
    const BlockSteps *steps;
    void *context;
    size_t first_file;
    Place *ends;          /* by source: the place of its last line so far */
    uint64_t done_before; /* the work's progress before the file that is in order */
} SourceReading;

static void run_step(const SourceReading *reading, BatchStep *step, Batch *batch)
{
    uint32_t lines = batch->line;
    if (step)
        step(reading->context, batch);
    batch->line = lines;
}

static void note_half_line(Batch *batch)
{
    Text text = {batch->block.text.at, batch->block.text.size - 1};
    const char *newline = memrchr(text.at, '\n', text.size);
    batch->builder->ends_in_half_line = batch->faulty_line == batch->line;
    if (text_trim(newline ? text_between(newline, text_end(text)) : text).size)
        batch_problem(batch, PROBLEM_CUT_LINE,
                      "the last line has no newline, so it is possibly cut");
}

static void resolve_block(SourceReading *reading, size_t source, Batch *batch)
{
    const BlockSteps *steps = reading->steps;
    bool resolves =
        steps->resolve && (!steps->is_unresolved || steps->is_unresolved(reading->context, batch));
    if (resolves || (!batch->block.index && (steps->begin_file || steps->end_file)))
        batch_order(batch);
    batch_enter(batch);
    if (!batch->block.index && source) {
        reading->done_before += reading->sources[source - 1].consumed;
        run_step(reading, steps->end_file, batch);
    }
    if (!batch->block.index)
        run_step(reading, steps->begin_file, batch);
    if (resolves)
        run_step(reading, steps->resolve, batch);
    if (batch->block.lacks_newline)
        note_half_line(batch);
    if (batch->block.error.kind)
        builder_fail(batch->builder, "%s", batch->block.error.message);
    reading->ends[source] = batch->base + batch->line;
    batch->builder->work->done = reading->done_before + batch->source->consumed;
}

static Place file_of(const SourceReading *reading, size_t source)
{
    return (Place)(reading->first_file + source) << PLACE_LINE_BITS;
}

/* Each thread walks through all the sources, and takes what blocks are left of each. */
static void read_blocks(void *context, size_t item, size_t worker)
{
    (void)item;
    SourceReading *reading = context;
    Batch batch;
    Joiner joiner = {0};
    batch_init(&batch, &reading->pipeline, worker);
    uint64_t blocks_before = 0;
    for (size_t i = 0; i < reading->count && !batch.builder->failed;) {
        Source *source = &reading->sources[i];
        if (!source_next(source, &batch.block)) {
            /* At the end of a source, this is its number of blocks. */
            blocks_before += batch.block.index;
            i++;
            continue;
        }
        batch.source = source;
        batch_open(&batch, blocks_before + batch.block.index, file_of(reading, i));
        reading->steps->parse(reading->context, &batch);
        resolve_block(reading, i, &batch);
        leave_order(&batch);
        run_step(reading, reading->steps->complete, &batch);
        commit(&batch, &joiner);
    }
    join_free(&joiner);
    batch_free(&batch);
}

static void end_last_file(SourceReading *reading, size_t source)
{
    Batch batch;
    Joiner joiner = {0};
    batch_init(&batch, &reading->pipeline, 0);
    batch.block.index = reading->sources[source].next_index;
    batch_open(&batch, reading->pipeline.gates[GATE_ORDER].next, file_of(reading, source));
    batch_order(&batch);
    run_step(reading, reading->steps->end_file, &batch);
    leave_order(&batch);
    commit(&batch, &joiner);
    join_free(&joiner);
    batch_free(&batch);
}

static void note_ending(Builder *builder, const Source *source, Place end)
{
    Trace *trace = builder->trace;
    builder->next_place = end;
    if (source_damage(source))
        problems_add(&trace->problems, PROBLEM_CUT_STREAM, end, "%s", source_damage(source));
    if (source->stopped)
        builder_note_stop(builder);
    /* If a complete file follows a truncated one, records may be missing at any time. */
    trace->coverage.ragged |= trace->partial && !source_ends_early(source);
    trace->partial |= source_ends_early(source);
}

/* Returns how many threads the sources can keep busy. */
static size_t prepare_sources(SourceReading *reading, Builder *builder)
{
    size_t jobs = builder->work->jobs, blocks = 0;
    for (size_t i = 0; i < reading->count; i++) {
        Source *source = &reading->sources[i];
        /* The steps at the ends of a file need a block of it. */
        assert(source->head.size || reading->count == 1);
        reading->ends[i] = trace_add_file(builder->trace, source->path);
        source->block_bytes = builder->limits.block_bytes;
        source->is_optional = i > 0;
        blocks += source->seekable ? source->size / source->block_bytes + 1 : jobs;
    }
    return MIN(blocks, jobs);
}

bool reading_sources(Builder *builder, Source *sources, size_t count, const BlockSteps *steps,
                     void *context)
{
    assert(count);
    SourceReading reading = {.sources = sources,
                             .count = count,
                             .steps = steps,
                             .context = context,
                             .first_file = builder->trace->files.count,
                             .ends = NEW(Place, count),
                             .done_before = builder->work->done};
    size_t threads = prepare_sources(&reading, builder), begun = 1;
    pipeline_begin(&reading.pipeline, builder, steps->table);
    work_all(builder->work, threads, read_blocks, &reading);
    while (begun < count && source_was_begun(&sources[begun]))
        begun++;
    if (steps->end_file && !builder->failed)
        end_last_file(&reading, begun - 1);
    pipeline_end(&reading.pipeline);
    builder->trace->files.count = reading.first_file + begun;
    for (size_t i = 0; i < begun; i++)
        note_ending(builder, &sources[i], reading.ends[i]);
    free(reading.ends);
    return !builder->failed;
}

typedef struct {
    Pipeline pipeline;
    Place file;
    size_t count;
    atomic_size_t next;
    PartReader *read;
    void *context;
} PartReading;

void reading_flush(Batch *batch)
{
    assert(batch->owns_lanes);
    for (size_t shard = 0; shard < batch->builder->shards; shard++)
        store_shard(batch, shard);
}

void reading_store(Batch *batch)
{
    enum { STORES_PER_CHECK = 1024 };
    reading_flush(batch);
    if (++batch->stores % STORES_PER_CHECK == 0)
        check_memory(batch);
}

void reading_close(Batch *batch, LaneId lane, TypeId type)
{
    reading_flush(batch);
    store_close(batch, lane, type);
}

static void read_parts(void *context, size_t item, size_t worker)
{
    (void)item;
    PartReading *reading = context;
    Batch batch;
    Joiner joiner = {0};
    batch_init(&batch, &reading->pipeline, worker);
    batch.owns_lanes = true;
    for (size_t part; !batch.builder->failed && (part = reading->next++) < reading->count;) {
        batch_open(&batch, part, reading->file);
        reading->read(reading->context, part, &batch);
        reading_flush(&batch);
        leave_order(&batch);
        commit(&batch, &joiner);
    }
    join_free(&joiner);
    batch_free(&batch);
}

bool reading_parts(Builder *builder, Place file, size_t count, PartReader *read, void *context)
{
    assert(builder->tick_is_fixed);
    PartReading reading = {.file = file, .count = count, .read = read, .context = context};
    pipeline_begin(&reading.pipeline, builder, NULL);
    work_all(builder->work, MIN(count, builder->work->jobs), read_parts, &reading);
    pipeline_end(&reading.pipeline);
    return !builder->failed;
}

void reading_join(Builder *builder, const LinkPair *pairs, size_t count)
{
    Pipeline pipeline;
    Batch batch;
    pipeline_begin(&pipeline, builder, NULL);
    batch_init(&batch, &pipeline, 0);
    batch.owns_lanes = batch.is_past_order = true;
    for (size_t i = 0; i < count; i++) {
        join_halves(&batch, pairs[i].start, pairs[i].end);
        reading_flush(&batch);
    }
    batch_free(&batch);
    pipeline_end(&pipeline);
}
