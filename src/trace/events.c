#include "trace/events.h"

size_t events_row(const Track *track, uint64_t event, size_t near)
{
    size_t count = track->rows.count;
    if (track->size == count)
        return event;
    size_t low = MIN(near, count - 1), high = low + 1;
    for (size_t step = 1; events_before(track, low) > event; step *= 4) {
        high = low;
        low -= MIN(step, low);
    }
    for (size_t step = 1; events_before(track, high) <= event; step *= 4) {
        low = high;
        high = MIN(high + step, count);
    }
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(events_before(track, middle) <= event ? &low : &high) = middle;
    }
    return low;
}

void events_prefetch_after(const Series *rows, size_t block)
{
    enum { CACHE_LINE = 64, MOST_AHEAD = 4096 };
    if (block + 1 >= rows->blocks.count)
        return;
    /* The next block lies elsewhere, and is about as large. */
    Packed ends = series_packed(rows, block, rows->columns);
    const uint8_t *next = series_block_data(rows, block + 1);
    for (int64_t at = 0; at < MIN(packed_get(&ends, BLOCK_ROWS - 1), MOST_AHEAD); at += CACHE_LINE)
        __builtin_prefetch(next + at);
}

void event_rows_load(EventRows *rows, size_t block)
{
    const Series *series = &rows->track->rows;
    rows->first = block * BLOCK_ROWS;
    rows->count = series_block_rows(series, block);
    rows->data = (const char *)series_block_data(series, block);
    series_unpack(series, block, EVENT_TIME, rows->times);
    series_unpack(series, block, EVENT_SHAPE, rows->shapes);
    series_unpack_bounds(series, block, rows->bounds);
    events_prefetch_after(series, block);
}

const Track *events_track(const Trace *trace, LaneId lane, TypeId type)
{
    const Tracks *tracks = &trace->lanes.at[lane].tracks;
    const Track *own = type == NO_TYPE ? NULL : tracks_find(tracks, type);
    for (uint32_t i = 0; !own && i < tracks->count; i++) {
        const Type *about = trace_type(trace, tracks->at[i].type);
        if (about->kind == KIND_EVENT && !about->name && !about->only_by_name)
            return tracks->at[i].track;
    }
    return own;
}

uint64_t events_row_count(const Trace *trace, TypeId type)
{
    uint64_t rows = 0;
    for (LaneId lane = 0; lane < trace->lanes.count; lane++) {
        const Track *events = events_track(trace, lane, type);
        rows += events ? events->rows.count : 0;
    }
    return rows;
}

uint8_t *events_shapes_with(const Trace *trace, uint64_t meanings)
{
    uint8_t *flags = NEW(uint8_t, trace->lists.count);
    for (size_t id = 0; id < trace->lists.count; id++) {
        List list = trace->lists.at[id];
        /* Not all lists are of types. */
        for (size_t i = 0; i < list.count; i++)
            flags[id] |= list.at[i] / 2 < trace->types.count &&
                         meanings & MEANING_BIT(trace_type(trace, list.at[i] / 2)->meaning);
    }
    return flags;
}

uint8_t *events_meanings(const Trace *trace)
{
    uint8_t *meanings = NEW(uint8_t, trace->types.count);
    for (TypeId id = 0; id < trace->types.count; id++)
        meanings[id] = (uint8_t)trace_type(trace, id)->meaning;
    return meanings;
}
