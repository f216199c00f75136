#include "load/forest.h"

#include "load/direct.h"

enum { STRIDE = STATE_COLUMNS + 1 };

Forests forests_new(Pool *pool)
{
    Series shape = series_new(pool, STATE_COLUMNS, 2);
    return (Forests){.rows = rows_new(&shape)};
}

void forests_free(Forests *forests)
{
    for (size_t i = 0; i < MOST_BUSY_TRACKS; i++) {
        free((void *)forests->tracks[i].records.at);
        free(forests->tracks[i].forests.at);
    }
    free((void *)forests->others.at);
    rows_free(&forests->rows);
    free(forests->open.at);
    dict_free(&forests->refused);
}

static inline int64_t *row_at(const Forests *forests, size_t row)
{
    return forests->rows.values.at + row * STRIDE;
}

static uint64_t key_of(const BusyTrack *track)
{
    return (uint64_t)track->lane << 32 | track->type;
}

/* Before the gate */

/* A state that has begun and not ended. What follows it so far is a forest inside it. The first in
 * Forests.open is no state, but stands for whatever lies around them all. */
typedef struct OpenState {
    size_t record, row; /* the next after its own */
    int64_t height;     /* of that forest */
    Time time;          /* the same */
} OpenState;

static inline void begin_state(Forests *forests, const Record *record, size_t index)
{
    const int64_t *raw = record->values;
    size_t depth = forests->open.count - 1, row = forests->rows.count;
    int64_t values[STATE_COLUMNS] = {
        [STATE_START] = raw[RAW_TIME],
        [STATE_NAME] = (Name)raw[RAW_VALUE],
        [STATE_DETAIL] = raw[RAW_DETAIL],
        [STATE_FLAGS] = raw_operation(raw) == OP_SET ? FLAG_SET : 0,
        [STATE_DEPTH] = (int64_t)depth,
        [STATE_UP] = depth ? (int64_t)(row + 1 - LAST(forests->open).row) : 0,
    };
    rows_add(&forests->rows, values, STATE_COLUMNS, record_bytes(record));
    *PUSH(forests->open) = (OpenState){.record = index + 1, .row = row + 1};
}

static inline int64_t *innermost_row(const Forests *forests)
{
    return forests->open.count > 1 ? row_at(forests, LAST(forests->open).row - 1) : NULL;
}

static inline void end_state(Forests *forests, Time time, int64_t site)
{
    OpenState *state = &forests->open.at[--forests->open.count], *around = state - 1;
    int64_t *values = row_at(forests, state->row - 1);
    values[STATE_SPAN] = time - values[STATE_START];
    values[STATE_SIZE] = (int64_t)(forests->rows.count - state->row);
    values[STATE_INNER] = state->time;
    values[STATE_EXIT] = site;
    around->time += values[STATE_SPAN];
    around->height = MAX(around->height, state->height + 1);
}

/* Gives up the open states, whose records are then stored one by one, and keeps the forests between
 * them. The records from `end` on are not part of any, and new ones may begin at `next`. */
static void cut(Forests *forests, BusyTrack *track, size_t end, size_t next)
{
    EACH (state, forests->open) {
        bool is_last = state == &LAST(forests->open);
        Forest forest = {.records = {state->record, is_last ? end : state[1].record - 1},
                         .rows = {state->row, is_last ? forests->rows.count : state[1].row - 1},
                         .depth = state - forests->open.at,
                         .height = state->height,
                         .time = state->time};
        if (forest.height)
            *PUSH(track->forests) = forest;
    }
    forests->open.count = 0;
    *PUSH(forests->open) = (OpenState){.record = next, .row = forests->rows.count};
}

/* Whether a set may only repeat the one before it, which is for replay_set to say. */
static inline bool may_repeat(const int64_t *set, const int64_t *before)
{
    return set[RAW_TIME] == before[RAW_TIME] && set[RAW_VALUE] == before[RAW_VALUE];
}

/* A set ends all states, so it can follow in a forest only if that began with one. At the instant
 * of an exit it begins a new forest too, so that direct_note_set sees it. */
static inline void play_set(Forests *forests, BusyTrack *track, size_t index)
{
    Record *const *records = track->records.at;
    const int64_t *set = records[index]->values, *before = records[index - (index > 0)]->values;
    if (RARELY(index && may_repeat(set, before))) {
        cut(forests, track, index, index + 1);
        return;
    }
    if (RARELY(raw_operation(records[forests->open.at[0].record]->values) != OP_SET ||
               (set[RAW_TIME] == before[RAW_TIME] && direct_is_exit(raw_operation(before)))))
        cut(forests, track, index, index);
    while (forests->open.count > 1)
        end_state(forests, set[RAW_TIME], 0);
    begin_state(forests, records[index], index);
}

static inline void play_record(Forests *forests, BusyTrack *track, size_t index)
{
    const Record *record = track->records.at[index];
    const int64_t *raw = record->values, *innermost = innermost_row(forests);
    Operation operation = raw_operation(raw);
    if (operation == OP_PUSH) {
        begin_state(forests, record, index);
    } else if (operation == OP_SET) {
        play_set(forests, track, index);
    } else if (innermost && direct_is_plain_exit(raw, record->size, (Name)innermost[STATE_NAME])) {
        end_state(forests, raw[RAW_TIME], operation == OP_LEAVE ? raw[RAW_DETAIL] : 0);
        track->exits |= 1U << operation;
    } else {
        cut(forests, track, index, index + 1);
    }
}

/* A late record ends direct nesting, which must not happen while the batch has gaps to fill. */
HOT static void build_forests(Forests *forests, BusyTrack *track)
{
    forests->open.count = 0;
    cut(forests, track, 0, 0);
    Time latest = INT64_MIN;
    for (size_t index = 0; index < track->records.count; index++) {
        Time time = track->records.at[index]->values[RAW_TIME];
        if (RARELY(time < latest)) {
            track->forests.count = 0;
            return;
        }
        latest = time;
        play_record(forests, track, index);
    }
    cut(forests, track, track->records.count, 0);
}

/* A busy track is all but sure to be among the first few of its shard. */
static inline RecordList *list_for(Forests *forests, const Trace *trace, const Record *record)
{
    BusyTrack *track = forests->tracks;
    for (; track < forests->tracks + forests->count; track++)
        if (track->lane == record->lane && track->type == record->type)
            return &track->records;
    if (record->kind != RECORD_CHANGE || forests->count == MOST_BUSY_TRACKS ||
        trace->types.at[record->type].kind != KIND_STATE)
        return &forests->others;
    forests->count++;
    track->lane = record->lane;
    track->type = record->type;
    track->records.count = track->forests.count = track->exits = 0;
    return &track->records;
}

bool forests_find(Forests *forests, const Trace *trace, const RecordBuffer *records, size_t least)
{
    forests->count = forests->others.count = 0;
    rows_clear(&forests->rows);
    EACH_RECORD(record, records)
    {
        RecordList *list = list_for(forests, trace, record);
        *PUSH(*list) = record;
    }
    bool any = false;
    for (BusyTrack *track = forests->tracks; track < forests->tracks + forests->count; track++) {
        uint64_t key = key_of(track);
        if (track->records.count >= least && !dict_find(&forests->refused, 0, KEY(key)))
            build_forests(forests, track);
        any |= track->forests.count > 0;
    }
    return any;
}

/* Behind the gate */

/* Gives the rows the depths and the parents that they have in the track. */
static void place_rows(const Forests *forests, const Forest *forest, IndexRange rows)
{
    if (!forest->depth && !forest->track_depth)
        return;
    for (size_t row = rows.from; row < rows.to; row++) {
        int64_t *values = row_at(forests, row);
        if (values[STATE_DEPTH] == forest->depth)
            values[STATE_UP] = forest->up ? forest->up + (int64_t)(row - forest->rows.from) : 0;
        values[STATE_DEPTH] += forest->track_depth - forest->depth;
    }
}

static void copy_rows(const Forests *forests, const Forest *forest, IndexRange rows, Nest *nest)
{
    place_rows(forests, forest, rows);
    for (size_t row = rows.from; row < rows.to; row++)
        nest_add_closed(nest, row_at(forests, row), rows_bytes(&forests->rows, row));
}

static void graft_rows(const Forests *forests, Forest *forest, Nest *nest)
{
    size_t before = nest->track->rows.count;
    forest->track_depth = (int64_t)nest->stack.count;
    forest->up = nest->stack.count ? (int64_t)(before - LAST(nest->stack).row) : 0;
    forest->whole = rows_whole_blocks(forest->rows, before);
    copy_rows(forests, forest, (IndexRange){forest->rows.from, forest->whole.from}, nest);
    if (forest->whole.from < forest->whole.to)
        forest->blocks = nest_leave_gap(nest, (forest->whole.to - forest->whole.from) / BLOCK_ROWS);
    copy_rows(forests, forest, (IndexRange){forest->whole.to, forest->rows.to}, nest);
    nest_count_closed(nest, forest->time, (uint32_t)forest->height);
}

/* It does not if it is late, would lie too deep, or begins with what may be a repeated set. */
static bool fits(const Forest *forest, const int64_t *first, const Draft *draft)
{
    const Nest *nest = &draft->direct->nest;
    if (first[RAW_TIME] < draft->latest || nest->stack.count + (size_t)forest->height > DEPTH_LIMIT)
        return false;
    return raw_operation(first) != OP_SET || first[RAW_TIME] > draft->latest ||
           !nest->stack.count || LAST(nest->stack).key != (Name)first[RAW_VALUE];
}

bool forest_graft(Forests *forests, const BusyTrack *track, Forest *forest, Draft *draft)
{
    DirectNest *direct = draft->direct;
    const int64_t *first = track->records.at[forest->records.from]->values,
                  *last = track->records.at[forest->records.to - 1]->values;
    if (!direct) {
        uint64_t key = key_of(track);
        dict_put(&forests->refused, 0, KEY(key));
    }
    if (!direct || !fits(forest, first, draft))
        return false;
    if (raw_operation(first) == OP_SET) {
        direct_note_set(draft, first);
        nest_reset(&direct->nest, first[RAW_TIME]);
    }
    graft_rows(forests, forest, &direct->nest);
    direct->exits |= track->exits;
    direct->last_exit = direct_is_exit(raw_operation(last)) ? last[RAW_TIME] : direct->last_exit;
    draft->latest = last[RAW_TIME];
    draft->track->size += forest->records.to - forest->records.from;
    return true;
}

/* After the gate */

void forests_pack(Forests *forests)
{
    for (BusyTrack *track = forests->tracks; track < forests->tracks + forests->count; track++) {
        EACH (forest, track->forests) {
            if (!forest->blocks)
                continue;
            place_rows(forests, forest, forest->whole);
            rows_pack(&forests->rows, forest->whole, forest->blocks);
        }
    }
}
