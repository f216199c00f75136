#include "load/batch.h"

#include "load/tick.h"

#include <assert.h>

/* Spelled zeros are honoured this far, since a producer that writes them will use them later. */
enum { SPELLED_DECIMALS = 9, FINEST_DECIMALS = 18 };

static void aim_at_shards(Batch *batch)
{
    batch->targets = batch->shards;
    batch->target_mask = (uint32_t)batch->builder->shards - 1;
}

void batch_init(Batch *batch, Pipeline *pipeline, size_t worker)
{
    Builder *builder = pipeline->builder;
    *batch = (Batch){.builder = builder,
                     .pipeline = pipeline,
                     .worker = worker,
                     .shards = NEW(RecordBuffer, builder->shards),
                     .rows = rows_new(pipeline->table),
                     .forests = forests_new(&builder->trace->pool),
                     .recent = NEW_TABLE(Draft *, RECENT_DRAFTS)};
    aim_at_shards(batch);
}

void batch_open(Batch *batch, uint64_t number, Place file)
{
    batch->number = number;
    batch->file = batch->base = file;
    batch->is_past_order = false;
    batch->line = batch->faulty_line = 0;
    batch->decimals = batch->builder->decimals;
    batch->earliest = INT64_MAX;
    batch->latest = INT64_MIN;
    batch->lag = 0;
}

void batch_free(Batch *batch)
{
    Pipeline *pipeline = batch->pipeline;
    pthread_mutex_lock(&pipeline->lock);
    problems_move(&pipeline->late_problems, &batch->late_problems, 0);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t shard = 0; shard < batch->builder->shards; shard++)
        free(batch->shards[shard].at);
    free(batch->shards);
    free(batch->halves.at);
    free(batch->held.at);
    rows_free(&batch->rows);
    forests_free(&batch->forests);
    buffer_free(&batch->block.storage);
    free(batch->line_ends.at);
    free((void *)batch->recent);
    dict_free(&batch->cache);
    problems_free(&batch->problems);
    problems_free(&batch->late_problems);
}

void batch_problem(Batch *batch, ProblemKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (batch->is_past_order)
        problems_add_list(&batch->late_problems, kind, batch->base + batch->line, format,
                          arguments);
    else
        problems_add_list(&batch->problems, kind, batch->line, format, arguments);
    batch->faulty_line = batch->line;
    va_end(arguments);
}

size_t batch_split(Batch *batch)
{
    scan_lines(batch->builder->scanner, batch->block.text, &batch->line_ends);
    return batch->line_ends.count;
}

void batch_hold(Batch *batch)
{
    batch->targets = &batch->held;
    batch->target_mask = 0;
}

void batch_release(Batch *batch, void (*complete)(const void *context, Record *record),
                   const void *context)
{
    aim_at_shards(batch);
    EACH_RECORD(record, &batch->held)
    {
        complete(context, record);
        record_buffer_add(batch_target(batch, record->kind, record->lane, record->type), record);
    }
    batch->held.count = 0;
}

static bool rescale_records(const RecordBuffer *records, int change)
{
    bool lost = false;
    EACH_RECORD(record, records)
    lost |= tick_rescale(record->values, record_times(record->kind), change);
    return lost;
}

/* Returns whether any digit was lost. */
static bool rescale(Batch *batch, int decimals)
{
    int change = decimals - batch->decimals;
    if (!change)
        return false;
    bool lost = rescale_records(&batch->halves, change);
    lost |= rescale_records(&batch->held, change);
    for (size_t shard = 0; shard < batch->builder->shards; shard++)
        lost |= rescale_records(&batch->shards[shard], change);
    tick_rescale_extent(&batch->earliest, &batch->latest, change);
    batch->decimals = decimals;
    return lost;
}

/* Brings the batch and all that is stored to the finest tick, up to `wanted`, that both fit in. */
static void choose_tick(Batch *batch, int wanted)
{
    Builder *builder = batch->builder;
    int decimals = tick_finest_for_extent(batch->earliest, batch->latest, batch->decimals, wanted);
    decimals =
        tick_finest_for_extent(builder->earliest, builder->latest, builder->decimals, decimals);
    bool lost = tick_change(builder, decimals);
    if (rescale(batch, decimals) || lost)
        batch_problem(batch, PROBLEM_LOST_DIGITS,
                      "times are so large that earlier ones are rounded to %d decimals", decimals);
}

void batch_enter(Batch *batch)
{
    Builder *builder = batch->builder;
    assert(!batch->is_past_order);
    if (batch->access)
        return;
    gate_enter(&batch->pipeline->gates[GATE_ORDER], batch->number);
    builder->accessor = pthread_self();
    builder->access = batch->access = ACCESS_ORDER;
    if (!batch->block.index)
        builder->next_place = batch->file;
    batch->base = builder->next_place;
}

Trace *batch_turn(Batch *batch)
{
    Builder *builder = batch->builder;
    if (batch->access == ACCESS_TURN)
        return builder->trace;
    /* Later batches that own their lanes would go on storing. */
    assert(!batch->owns_lanes);
    batch_enter(batch);
    for (size_t gate = GATE_ORDER + 1; gate < batch->pipeline->gate_count; gate++)
        gate_enter(&batch->pipeline->gates[gate], batch->number);
    builder->access = batch->access = ACCESS_TURN;
    if (batch->decimals != builder->decimals)
        choose_tick(batch, MAX(batch->decimals, builder->decimals));
    return builder->trace;
}

Trace *batch_order(Batch *batch)
{
    /* To keep only a part, storing reads lanes and lists too. */
    if (batch->builder->keep)
        return batch_turn(batch);
    batch_enter(batch);
    return batch->builder->trace;
}

/* How many batches have left the order. This one is next if that is its number. */
static uint64_t count_passed(const Batch *batch)
{
    return batch->pipeline->gates[GATE_ORDER].next;
}

/* Returns false at once if all earlier batches were among those `passed`. Else it waits for one
 * more, which may bring what this batch lacks and so spare it from holding up the later ones. */
static bool await_earlier(const Batch *batch, uint64_t passed)
{
    if (passed == batch->number)
        return false;
    gate_await(&batch->pipeline->gates[GATE_ORDER], passed + 1);
    return true;
}

static bool find_shared(Pipeline *pipeline, uint32_t space, Text key, uint64_t *value)
{
    pthread_mutex_lock(&pipeline->lock);
    const uint64_t *known = dict_find(&pipeline->cache, space, key);
    *value = known ? *known : 0;
    pthread_mutex_unlock(&pipeline->lock);
    return known;
}

/* No later batch has had access yet, so whatever is in the shared cache is from earlier lines. */
const uint64_t *batch_find_shared(Batch *batch, uint32_t space, Text key)
{
    uint64_t passed, value;
    do {
        passed = count_passed(batch);
        if (find_shared(batch->pipeline, space, key, &value)) {
            uint64_t *own = dict_put(&batch->cache, space, key);
            *own = value;
            return own;
        }
    } while (await_earlier(batch, passed));
    batch_order(batch);
    return NULL;
}

uint64_t batch_remember(Batch *batch, uint32_t space, Text key, uint64_t value)
{
    assert(batch->access);
    pthread_mutex_lock(&batch->pipeline->lock);
    *dict_put(&batch->pipeline->cache, space, key) = value;
    pthread_mutex_unlock(&batch->pipeline->lock);
    return value;
}

static bool tick_suits(const Batch *batch, Decimal time, int spelled)
{
    return time.decimals <= batch->decimals &&
           tick_finest(time, batch->decimals) == batch->decimals &&
           spelled <= MAX(batch->decimals, batch->spelled);
}

/* Batches that begin together all lack the file's tick, but only the first need set it. */
static bool adopt_tick(Batch *batch, Decimal time, int spelled)
{
    if (batch->earliest <= batch->latest)
        return false;
    uint64_t passed;
    do {
        passed = count_passed(batch);
        batch->decimals = batch->builder->decimals;
        if (tick_suits(batch, time, spelled))
            return true;
    } while (await_earlier(batch, passed));
    return false;
}

static bool change_tick(Batch *batch, Decimal time, int spelled)
{
    assert(!batch->builder->tick_is_fixed);
    batch->spelled = MAX(batch->spelled, spelled);
    batch_turn(batch);
    int wanted = MIN(MAX(MAX(time.decimals, spelled), batch->decimals), FINEST_DECIMALS);
    int decimals = tick_finest(time, wanted);
    if (decimals < 0) {
        builder_fail(batch->builder, "%s:%lu: a time overflows the limit of 2^62 ticks",
                     batch_path(batch), (unsigned long)place_line(batch->base + batch->line));
        return false;
    }
    choose_tick(batch, decimals);
    if (time.decimals > batch->decimals)
        batch_problem(batch, PROBLEM_LOST_DIGITS,
                      "the time has %d decimals, and only %d fit in 64 bits", time.decimals,
                      batch->decimals);
    return true;
}

bool batch_time(Batch *batch, Decimal time, Time *ticks)
{
    int spelled = MIN(time.decimals, SPELLED_DECIMALS);
    time = decimal_shortest(time);
    if (!tick_suits(batch, time, spelled) && !adopt_tick(batch, time, spelled) &&
        !change_tick(batch, time, spelled))
        return false;
    Wide scaled = 0;
    bool fits = decimal_scale(time, batch->decimals, &scaled);
    *ticks = (Time)scaled;
    batch_see(batch, *ticks);
    return fits;
}
