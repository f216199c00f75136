#include "load/store.h"

#include "load/direct.h"
#include "load/trim.h"

/* A batch that stores into its own lanes holds no gate, so the shard's table needs the lock. */
__attribute__((noinline)) static Draft *find_draft(const Batch *batch, const Record *record)
{
    Builder *builder = batch->builder;
    Drafts *drafts =
        &builder->drafts[builder_shard(builder->shards - 1, record->lane, record->type)];
    if (batch->owns_lanes)
        pthread_mutex_lock(&batch->pipeline->lock);
    Draft *draft = drafts_find(drafts, record->lane, record->type);
    if (!draft) {
        draft = drafts_add(drafts, &builder->trace->pool, record->lane, record->type, record->kind);
        if (record->kind == RECORD_CHANGE)
            direct_begin(builder, draft);
        /* The next draft may be another thread's, and both are written at every record. */
        if (batch->owns_lanes)
            arena_get(&drafts->arena, (size_t)2 * THREADS_APART);
    }
    if (batch->owns_lanes)
        pthread_mutex_unlock(&batch->pipeline->lock);
    return draft;
}

/* A type's lanes lie side by side. Steps of the golden ratio keep the types far apart. */
static inline Draft **recent_slot(const Batch *batch, const Record *record)
{
    enum { TYPE_STEP = RECENT_DRAFTS * 618 / 1000 | 1 };
    return &batch->recent[(record->lane + record->type * TYPE_STEP) % RECENT_DRAFTS];
}

static inline bool is_for(const Draft *draft, const Record *record)
{
    return draft && draft->lane == record->lane && draft->type == record->type;
}

static inline Draft *draft_for(Batch *batch, const Record *record)
{
    Draft **recent = recent_slot(batch, record);
    if (RARELY(!is_for(*recent, record)))
        *recent = find_draft(batch, record);
    return *recent;
}

static void note_late(Batch *batch, Draft *draft, const Record *record)
{
    draft->needs_sorting = true;
    if (!batch->builder->trace->types.at[record->type].unordered)
        problems_add(
            &batch->late_problems, PROBLEM_LATE, batch->base + record->line,
            "earlier than a previous record of its lane and type; put in its place by time");
}

static inline void store_raw(Batch *batch, Draft *draft, Record *record)
{
    Track *track = draft->track;
    int64_t *values = record->values;
    Time time = values[RAW_TIME];
    Place place = batch->base + record->line;
    if (RARELY(time < draft->latest))
        note_late(batch, draft, record);
    else
        draft->latest = time;
    if (record->kind == RECORD_EVENT) {
        values[EVENT_SURPLUS] = (int64_t)(track->size - track->rows.count);
        track->size += (uint64_t)values[EVENT_MORE] + 1;
    } else if (record->kind == RECORD_CHANGE) {
        track->size++;
        values[RAW_SPAN] = (int64_t)place;
    } else {
        if (RARELY(time < draft->reach || values[RAW_OPERATION])) {
            draft->needs_nesting = true;
            values[RAW_OPERATION] |= (int64_t)(place << OP_BITS);
        }
        draft->reach = MAX(draft->reach, time + values[RAW_SPAN]);
    }
    if (RARELY(batch->builder->window_known) && trim_takes(batch->builder, draft, record, place))
        return;
    series_add(&track->rows, values, RAW_COLUMNS,
               (Text){batch_bytes(record, RECORD_CHANGE), record->size});
}

/* Earlier batches may still be packing the blocks of their forests. */
__attribute__((noinline)) static bool undo_nesting(Batch *batch, Draft *draft)
{
    if (draft->direct->nest.gaps.count)
        gate_await(&batch->pipeline->gates[GATE_STORED], batch->number);
    return direct_undo(batch->builder, draft);
}

/* `size` repeats the record's own, so that the code for no bytes can leave much out. */
__attribute__((always_inline)) static inline void store_on_lane(Batch *batch, Record *record,
                                                                size_t size)
{
    Builder *builder = batch->builder;
    if (RARELY(builder->keep) && builder->trace->lanes.at[record->lane].dropped)
        return;
    Draft *draft = draft_for(batch, record);
    if (draft->direct && RARELY(record->values[RAW_TIME] < draft->latest) &&
        !undo_nesting(batch, draft))
        return;
    if (!draft->direct) {
        store_raw(batch, draft, record);
        return;
    }
    record->values[RAW_SPAN] = (int64_t)(batch->base + record->line);
    direct_add(draft, record->values, (Text){batch_bytes(record, RECORD_CHANGE), size},
               &batch->late_problems);
}

static inline void store_message(Batch *batch, const Record *record)
{
    const Builder *builder = batch->builder;
    const int64_t *values = record->values;
    Time send = values[MESSAGE_SEND], span = values[MESSAGE_SPAN];
    /* Extrae's physical send is the exit of the call, which may well follow the receive. */
    if (RARELY(span < 0) && span < values[MESSAGE_ASKED_SEND])
        problems_add(&batch->late_problems, PROBLEM_BACKWARD_MESSAGE, batch->base + record->line,
                     "the message arrives before it is sent; the clocks may be skewed");
    if (builder->keep && builder->trace->lanes.at[record->lane].dropped &&
        builder->trace->lanes.at[values[MESSAGE_TO]].dropped)
        return;
    if (builder->window_known && !window_overlaps(builder->window, send, send + span + 1))
        return;
    Draft *draft = draft_for(batch, record);
    draft->needs_sorting |= send < draft->latest;
    draft->latest = MAX(draft->latest, send);
    series_add(&draft->track->rows, values, MESSAGE_COLUMNS, record_bytes(record));
}

/* With many tracks, every record would wait for the memory of its track and then for that of the
 * track's tail. So both are fetched a group of records ahead. Returns the record after the group.
 */
static inline Record *prefetch_group(const Batch *batch, Record *first, const Record *end)
{
    enum { GROUP = 24 };
    const Series *rows[GROUP];
    size_t sizes[GROUP], count = 0;
    for (; count < GROUP && first < end; first = record_next(first)) {
        const Draft *draft = *recent_slot(batch, first);
        if (is_for(draft, first)) {
            sizes[count] = first->size;
            rows[count++] = &draft->track->rows;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!rows[i]->tail)
            continue;
        const int64_t *row = rows[i]->tail + rows[i]->count % BLOCK_ROWS * (rows[i]->columns + 1U);
        __builtin_prefetch(row, 1);
        __builtin_prefetch(row + RAW_COLUMNS, 1);
        if (rows[i]->tail_bytes.at)
            __builtin_prefetch(rows[i]->tail_bytes.at + rows[i]->tail_bytes.count + sizes[i] / 2,
                               1);
    }
    return first;
}

/* Returns the next record. For the commonest, that does not wait for the size to be read. */
static inline Record *store_record(Batch *batch, Record *record)
{
    if (record->kind == RECORD_CHANGE && !record->size) {
        store_on_lane(batch, record, 0);
        return (Record *)(record->values + RAW_COLUMNS);
    }
    if (record->kind == RECORD_MESSAGE)
        store_message(batch, record);
    else
        store_on_lane(batch, record, record->size);
    return record_next(record);
}

HOT static void store_records(Batch *batch, Record *record, Record *end, bool prefetch)
{
    while (record < end) {
        for (const Record *stop = prefetch ? prefetch_group(batch, record, end) : end;
             record < stop;)
            record = store_record(batch, record);
    }
}

void store_shard(Batch *batch, size_t shard)
{
    const Builder *builder = batch->builder;
    RecordBuffer *records = &batch->shards[shard];
    if (records->count && !builder->failed)
        store_records(batch, record_buffer_first(records), record_buffer_end(records),
                      !batch->owns_lanes && builder->drafts[shard].list.count * builder->shards >
                                                builder->limits.many_tracks);
    records->count = 0;
}

HOT static void store_listed(Batch *batch, const RecordList *records, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        store_record(batch, records->at[i]);
}

static void store_busy_track(Batch *batch, const BusyTrack *track)
{
    size_t stored = 0;
    EACH (forest, track->forests) {
        store_listed(batch, &track->records, stored, forest->records.from);
        Draft *draft = draft_for(batch, track->records.at[0]);
        bool fits = forest_graft(&batch->forests, track, forest, draft);
        stored = fits ? forest->records.to : forest->records.from;
    }
    store_listed(batch, &track->records, stored, track->records.count);
}

static void store_with_forests(Batch *batch, size_t shard)
{
    const Forests *forests = &batch->forests;
    batch->shards[shard].count = 0;
    if (batch->builder->failed)
        return;
    store_listed(batch, &forests->others, 0, forests->others.count);
    for (size_t i = 0; i < forests->count; i++)
        store_busy_track(batch, &forests->tracks[i]);
}

/* A track is busy if it has more than one thread's share of the batch, since threads would then
 * queue at its gate. Two never do, as parsing takes longer than storing. */
static size_t least_busy_words(const Batch *batch)
{
    const Builder *builder = batch->builder;
    if (builder->work->jobs <= 2 || !builder->direct_tracks)
        return SIZE_MAX;
    size_t words = 0;
    for (size_t shard = 0; shard < builder->shards; shard++)
        words += batch->shards[shard].count;
    return words / builder->work->jobs + 1;
}

void store_batch(Batch *batch)
{
    enum { CHANGE_WORDS = sizeof(Record) / 8 + RAW_COLUMNS };
    Pipeline *pipeline = batch->pipeline;
    size_t least = least_busy_words(batch);
    for (size_t shard = 0; shard < batch->builder->shards; shard++) {
        const RecordBuffer *records = &batch->shards[shard];
        bool has_forests =
            records->count >= least &&
            forests_find(&batch->forests, batch->builder->trace, records, least / CHANGE_WORDS);
        gate_enter(&pipeline->track_gates[shard], batch->number);
        (has_forests ? store_with_forests : store_shard)(batch, shard);
        gate_leave(&pipeline->track_gates[shard]);
        if (has_forests)
            forests_pack(&batch->forests);
    }
    gate_enter(&pipeline->gates[GATE_STORED], batch->number);
    gate_leave(&pipeline->gates[GATE_STORED]);
}

Draft *store_draft(Batch *batch, LaneId lane, TypeId type)
{
    Builder *builder = batch->builder;
    pthread_mutex_lock(&batch->pipeline->lock);
    Draft *draft =
        drafts_find(&builder->drafts[builder_shard(builder->shards - 1, lane, type)], lane, type);
    pthread_mutex_unlock(&batch->pipeline->lock);
    return draft;
}

void store_close(Batch *batch, LaneId lane, TypeId type)
{
    Draft *draft = store_draft(batch, lane, type);
    if (draft && draft->direct)
        direct_close(batch->builder, draft);
    else if (draft && !draft->outside)
        series_seal(&draft->track->rows);
}
