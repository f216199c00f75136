#include "load/replay.h"

static void replay_interval(const Replay *replay, const int64_t *raw, const Entry *entry)
{
    Time end = raw_operation(raw) == OP_UNBOUNDED ? INT64_MAX : entry->time + raw[RAW_SPAN];
    Place overlap = nest_interval(replay->nest, entry, end, (Place)raw[RAW_OPERATION] >> OP_BITS);
    if (overlap)
        problems_add(
            replay->problems, PROBLEM_OVERLAP, overlap,
            "two states overlap in part; the shared time goes to the one that begins later");
}

static void note_after_end(Replay *replay, const int64_t *raw)
{
    replay->lacks_place |= raw[RAW_SPAN] == NO_PLACE;
    problems_add(replay->problems, PROBLEM_AFTER_END, (Place)raw[RAW_SPAN],
                 "'%.*s' was destroyed before this record; it is kept",
                 SHOWN(trace_text(replay->builder->trace, replay->lane->label)));
}

HOT static void play_states(Replay *replay, SeriesReader *reader)
{
    Series raw = replay->track->rows;
    Time end = replay->lane->end;
    series_reader_start(reader, &raw);
    nest_begin(replay->nest, replay->track);
    for (size_t row = 0; row < raw.count && !replay->nest->too_deep; row++) {
        if (row % BLOCK_ROWS == 0)
            series_release_before(&raw, row / BLOCK_ROWS);
        const int64_t *values = series_read(reader, row);
        Entry entry = replay_entry(values, series_read_bytes(reader, row));
        const uint64_t *renamed =
            dict_find(&replay->builder->renames, replay->track->type, KEY(entry.name));
        if (RARELY(renamed))
            entry.name = (Name)*renamed;
        if (RARELY(entry.time > end)) {
            nest_abandon(replay->nest, end);
            end = replay->builder->trace->end;
        }
        if (RARELY(entry.time > replay->lane->end))
            note_after_end(replay, values);
        if (raw_operation(values) <= OP_UNBOUNDED)
            replay_interval(replay, values, &entry);
        else
            replay_change(replay, values, &entry);
    }
    nest_end(replay->nest, end);
    series_free(&raw);
}

/* A counter has one step for each instant at which it is changed. */
HOT static void play_counter(Replay *replay, SeriesReader *reader)
{
    Series *raw = &replay->track->rows, steps = series_new(raw->pool, COUNTER_VALUE + 1, 2);
    series_reader_start(reader, raw);
    double value = 0;
    for (size_t row = 0; row < raw->count;) {
        if (row % BLOCK_ROWS == 0)
            series_release_before(raw, row / BLOCK_ROWS);
        const int64_t *change = series_read(reader, row);
        Time time = change[RAW_TIME];
        bool adds = raw_operation(change) == OP_ADD;
        if (adds && !row)
            problems_add(replay->problems, PROBLEM_ADD_BEFORE_SET, (Place)change[RAW_SPAN],
                         "a variable is changed before it is set; it starts from 0");
        if (time > replay->lane->end)
            note_after_end(replay, change);
        value = adds ? value + bits_real(change[RAW_VALUE]) : bits_real(change[RAW_VALUE]);
        Text extras = series_read_bytes(reader, row);
        Time next =
            ++row < raw->count ? series_read(reader, row)[RAW_TIME] : replay->builder->trace->end;
        if (next == time && row < raw->count)
            continue;
        Time end = time <= replay->lane->end ? MIN(next, replay->lane->end) : next;
        series_add(&steps, (int64_t[]){time, end - time, real_bits(value)}, COUNTER_VALUE + 1,
                   extras);
    }
    series_seal(&steps);
    series_free(raw);
    *raw = steps;
}

void replay_states(Replay *replay, SeriesReader *reader)
{
    play_states(replay, reader);
}

void replay_counter(Replay *replay, SeriesReader *reader)
{
    play_counter(replay, reader);
}
