#include "load/store.h"

#include "load/eager.h"
#include "load/tiers.h"
#include "load/trim.h"
#include "trace/extras.h"

static Track *add_track(Builder *builder, Tracks *tracks, LaneId lane, TypeId type, RecordKind kind)
{
    Track *track =
        track_new(&builder->trace->pool, lane, type, (int)record_columns(kind), record_times(kind));
    track->tangled = kind == RECORD_CHANGE;
    if (kind == RECORD_CHANGE)
        eager_begin(builder, track);
    tiers_add(tracks, track);
    return track;
}

static inline Track *track_for(Builder *builder, LaneId lane, TypeId type, RecordKind kind)
{
    Lane *owner = &builder->trace->lanes.at[lane];
    Tracks *tracks = kind == RECORD_MESSAGE ? &owner->sent : &owner->tracks;
    Track *track = tiers_find(tracks, type);
    return RARELY(!track) ? add_track(builder, tracks, lane, type, kind) : track;
}

Track *builder_track(Builder *builder, LaneId lane, TypeId type, RecordKind kind)
{
    return track_for(builder, lane, type, kind);
}

static void note_late(Batch *batch, Track *track, const Record *record)
{
    track->late = true;
    if (!batch->builder->trace->types.at[record->type].lenient)
        problems_add(
            &batch->stored_problems, PROBLEM_LATE, batch->base + record->line,
            "earlier than a previous record of its lane and type; put in its place by time");
}

static inline Track **recent_slot(const Batch *batch, const Record *record)
{
    return &batch->recent[(record->lane * 5 + record->type * 0x9e3779b1U / 4096) % RECENT_TRACKS];
}

static inline bool is_for(const Track *track, const Record *record)
{
    return track && track->lane == record->lane && track->type == record->type;
}

static inline Track *recent_track(Batch *batch, const Record *record)
{
    Track **recent = recent_slot(batch, record);
    if (RARELY(!is_for(*recent, record)))
        *recent = track_for(batch->builder, record->lane, record->type, record->kind);
    return *recent;
}

static inline void nest_at_once(Batch *batch, Track *track, Record *record)
{
    Replay *replay = &track->eager->replay;
    Entry entry =
        replay_entry(record->values, (Text){batch_bytes(record, RECORD_CHANGE), record->size});
    record->values[RAW_SPAN] = (int64_t)(batch->base + record->line);
    replay->problems = &batch->stored_problems;
    if (RARELY(entry.time < track->latest)) {
        eager_lose(batch->builder);
        return;
    }
    track->latest = entry.time;
    track->size++;
    replay_change(replay, record->values, &entry);
}

static inline void store_on_lane(Batch *batch, Record *record)
{
    Builder *builder = batch->builder;
    if (RARELY(builder->keep) && builder->trace->lanes.at[record->lane].dropped)
        return;
    Track *track = recent_track(batch, record);
    if (track->eager) {
        nest_at_once(batch, track, record);
        return;
    }
    int64_t *values = record->values;
    Time time = values[RAW_TIME];
    if (RARELY(time < track->latest))
        note_late(batch, track, record);
    else
        track->latest = time;
    if (record->kind == RECORD_EVENT) {
        values[EVENT_SURPLUS] = (int64_t)(track->size - track->rows.count);
        track->size += (uint64_t)values[EVENT_MORE] + 1;
    } else if (record->kind == RECORD_CHANGE) {
        track->size++;
        values[RAW_SPAN] = (int64_t)(batch->base + record->line);
    } else {
        if (RARELY(time < track->reach || values[RAW_OPERATION])) {
            track->tangled = true;
            values[RAW_OPERATION] |= (int64_t)((batch->base + record->line) << OP_BITS);
        }
        track->reach = MAX(track->reach, time + values[RAW_SPAN]);
    }
    if (RARELY(builder->window_known) && trim_takes(builder, track, record))
        return;
    series_add(&track->rows, values, RAW_COLUMNS,
               (Text){batch_bytes(record, RECORD_CHANGE), record->size});
}

static void store_message(Builder *builder, const Record *record, const int64_t *values, Text bytes)
{
    const Lane *lanes = builder->trace->lanes.at;
    Time send = values[MESSAGE_SEND], span = values[MESSAGE_SPAN];
    if (builder->keep && lanes[record->lane].dropped && lanes[values[MESSAGE_TO]].dropped)
        return;
    if (builder->window_known && !window_overlaps(builder->window, send, send + span + 1))
        return;
    Track *track = track_for(builder, record->lane, record->type, RECORD_MESSAGE);
    track->late |= send < track->latest;
    track->latest = MAX(track->latest, send);
    series_add(&track->rows, values, MESSAGE_COLUMNS, bytes);
}

static void check_direction(Problems *problems, const int64_t *values, Place place)
{
    if (RARELY(values[MESSAGE_SPAN] < 0))
        problems_add(problems, PROBLEM_BACKWARD_MESSAGE, place,
                     "the message arrives before it is sent; the clocks may be skewed");
}

static void join(Builder *builder, Problems *problems, const Record *start, const Record *end,
                 Place place)
{
    int64_t values[MESSAGE_COLUMNS];
    memcpy(values, start->values, sizeof values);
    values[MESSAGE_SPAN] = end->values[MESSAGE_SEND] - values[MESSAGE_SEND];
    values[MESSAGE_TO] = end->lane;
    int64_t only_at_end = end->values[MESSAGE_FLAGS] & ~values[MESSAGE_FLAGS];
    if (only_at_end & HAS_BYTES)
        values[MESSAGE_BYTES] = end->values[MESSAGE_BYTES];
    if (only_at_end & HAS_TAG)
        values[MESSAGE_TAG] = end->values[MESSAGE_TAG];
    values[MESSAGE_FLAGS] |= only_at_end;
    if (values[MESSAGE_NAME] != end->values[MESSAGE_NAME])
        problems_add(problems, PROBLEM_LINK_VALUES, place,
                     "the halves of the link have different values; the start's is kept");
    check_direction(problems, values, place);
    Text bytes = record_bytes(start), more = record_bytes(end);
    extras_take_text(&more);
    if (more.size) {
        builder->scratch.count = 0;
        buffer_add(&builder->scratch, bytes);
        buffer_add(&builder->scratch, more);
        bytes = buffer_text(&builder->scratch);
    }
    store_message(builder, start, values, bytes);
}

void builder_join(Builder *builder, Half *start, Half *end)
{
    join(builder, &builder->trace->problems, start->record, end->record,
         MAX(start->place, end->place));
    start->place = end->place = 0;
}

static void store_between_lanes(Batch *batch, const Record *record)
{
    Builder *builder = batch->builder;
    Place place = batch->base + record->line;
    if (record->kind == RECORD_MESSAGE) {
        check_direction(&batch->stored_problems, record->values, place);
        store_message(builder, record, record->values, record_bytes(record));
        return;
    }
    const Half *other = links_match(&builder->links, record, place);
    if (other && record->kind == RECORD_LINK_START)
        join(builder, &batch->stored_problems, record, other->record, place);
    else if (other)
        join(builder, &batch->stored_problems, other->record, record, place);
}

static inline Record *next_record(Record *record)
{
    return (Record *)((uint64_t *)record + record_words(record));
}

/* With many lanes, every record would wait for its track and then for that track's tail. So both
 * are sent for, a group of records ahead. Returns the record after the group. */
static inline Record *prefetch_group(const Batch *batch, Record *first, const Record *end)
{
    enum { GROUP = 24 };
    const Track *tracks[GROUP];
    const Record *records[GROUP];
    size_t count = 0;
    for (; count < GROUP && first < end; count++, first = next_record(first)) {
        records[count] = first;
        tracks[count] = *recent_slot(batch, first);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_for(tracks[i], records[i]) || !tracks[i]->rows.tail)
            continue;
        const Series *rows = &tracks[i]->rows;
        const int64_t *row = rows->tail + rows->count % BLOCK_ROWS * (RAW_COLUMNS + 1);

        __builtin_prefetch(row, 1);
        __builtin_prefetch(row + RAW_COLUMNS, 1);
        if (rows->tail_bytes.at)
            __builtin_prefetch(rows->tail_bytes.at + rows->tail_bytes.count + records[i]->size / 2,
                               1);
    }
    return first;
}

HOT static void store_on_lanes(Batch *batch, Record *record, Record *end)
{
    enum { MANY_LANES = 128 };
    bool many = batch->builder->trace->lanes.count > MANY_LANES;
    while (record < end)
        for (const Record *stop = many ? prefetch_group(batch, record, end) : end; record < stop;
             record = next_record(record))
            store_on_lane(batch, record);
}

HOT static void store_messages(Batch *batch, Record *record, const Record *end)
{
    for (; record < end; record = next_record(record))
        store_between_lanes(batch, record);
}

void store_shard(Batch *batch, size_t shard)
{
    if (!batch->records[shard].count)
        return;
    Record *first = (Record *)batch->records[shard].at;
    Record *end = (Record *)(batch->records[shard].at + batch->records[shard].count);
    if (shard == batch->builder->shards - 1)
        store_messages(batch, first, end);
    else
        store_on_lanes(batch, first, end);
}
