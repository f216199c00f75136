#include "index/bulk.h"

enum { EXTENT_ALIGNMENT = 16 };
_Static_assert(EXTENT_ALIGNMENT % sizeof(SeriesBlock) == 0, "see copy_table");

/* The next extent, which must have room for so many items; or NULL. */
static const char *take(Bulk *bulk, Stream *stream, size_t count, size_t size)
{
    uint64_t start = bulk->next < bulk->starts.count ? bulk->starts.at[bulk->next++] : UINT64_MAX;
    bool fits = start <= bulk->file.size && start % EXTENT_ALIGNMENT == 0 &&
                count <= (bulk->file.size - start) / size;
    return stream_require(stream, fits) ? bulk->file.at + start : NULL;
}

void *bulk_items(Bulk *bulk, Stream *stream, const void *at, size_t *count, size_t size)
{
    *count = stream_number(stream, *count);
    if (!stream_reads(stream)) {
        *PUSH(bulk->extents) = (Extent){{at, *count * size}};
        return (void *)at;
    }
    at = take(bulk, stream, *count, size);
    *count = at ? *count : 0;
    return (void *)at;
}

static void add_series(Bulk *bulk, const Series *series)
{
    size_t count = series->blocks.count;
    *PUSH(bulk->extents) = (Extent){.series = series, .offsets = NEW_RAW(uint64_t, count)};
    *PUSH(bulk->extents) = (Extent){{NULL, count * sizeof(SeriesBlock)}, .is_table = true};
}

void bulk_series(Bulk *bulk, Stream *stream, Series *series)
{
    if (!stream_reads(stream)) {
        if (series->blocks.count)
            add_series(bulk, series);
        return;
    }
    Series stored = *series;
    *series = series_new(NULL, stored.columns, stored.timed);
    series->scale = stored.scale;
    if (!stored.blocks.count)
        return;
    const char *data = take(bulk, stream, 0, 1);
    const char *blocks = take(bulk, stream, stored.blocks.count, sizeof(SeriesBlock));
    if (!stream_require(stream, stored.columns <= MOST_COLUMNS &&
                                    (stored.count - 1) / BLOCK_ROWS == stored.blocks.count - 1))
        return;
    series->count = stored.count;
    series->base = (uintptr_t)data;
    series->blocks.at = (void *)blocks;
    series->blocks.count = stored.blocks.count;
}

static void measure(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Bulk *bulk = context;
    Extent *extent = &bulk->extents.at[bulk->starts.count + item];
    const Series *series = extent->series;
    for (size_t block = 0; series && block < series->blocks.count; block++) {
        extent->offsets[block] = extent->bytes.size;
        if (!text_holds(bulk->placed, series_block_data(series, block)))
            extent->bytes.size += series_block_size(series, block);
    }
}

uint64_t bulk_lay_out(Bulk *bulk, uint64_t offset, Work *work)
{
    size_t first = bulk->starts.count;
    work_all(work, bulk->extents.count - first, measure, bulk);
    for (size_t i = first; i < bulk->extents.count; i++) {
        *PUSH(bulk->starts) = offset += -offset % EXTENT_ALIGNMENT;
        offset += bulk->extents.at[i].bytes.size;
    }
    return offset;
}

/* The last of the rising numbers that is at most the offset. */
static size_t last_up_to(const uint64_t *numbers, size_t count, uint64_t offset)
{
    size_t found = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        found += numbers[found + left / 2] <= offset ? left / 2 : 0;
    return found;
}

/* The offsets are within the extent. */
static void copy_blocks(const Extent *extent, uint64_t from, uint64_t end, char *to)
{
    size_t count = extent->series->blocks.count;
    for (size_t block = last_up_to(extent->offsets, count, from); from < end; block++) {
        uint64_t stop = block + 1 < count ? MIN(extent->offsets[block + 1], end) : end;
        uint8_t room[TWIN_ROOM];
        const uint8_t *data = from < stop ? series_block_alone(extent->series, block, room) : room;
        to = mempcpy(to, data + (from - extent->offsets[block]), stop - from);
        from = stop;
    }
}

/* Blocks are found from the start of their series' extent, so a placed one's offset wraps around.
 * No entry is split, since extents and pieces begin at multiples of its size. */
static void copy_table(const Bulk *bulk, size_t index, uint64_t from, uint64_t end, char *to)
{
    const Extent *extent = &bulk->extents.at[index - 1];
    for (size_t block = from / sizeof(SeriesBlock); block < end / sizeof(SeriesBlock); block++) {
        const char *data = (const char *)series_block_data(extent->series, block);
        SeriesBlock entry = {extent->series->blocks.at[block].first,
                             text_holds(bulk->placed, data)
                                 ? (uint64_t)(data - bulk->placed.at) - bulk->starts.at[index - 1]
                                 : extent->offsets[block]};
        to = mempcpy(to, &entry, sizeof entry);
    }
}

void bulk_copy(const Bulk *bulk, uint64_t offset, size_t size, char *to)
{
    const uint64_t *starts = bulk->starts.at;
    uint64_t done = offset, end = offset + size;
    for (size_t i = last_up_to(starts, bulk->starts.count, offset);
         i < bulk->starts.count && starts[i] < end; i++) {
        const Extent *extent = &bulk->extents.at[i];
        uint64_t from = MAX(starts[i], offset), stop = MIN(starts[i] + extent->bytes.size, end);
        if (from >= stop)
            continue;
        memset(to + (done - offset), 0, from - done);
        if (extent->series)
            copy_blocks(extent, from - starts[i], stop - starts[i], to + (from - offset));
        else if (extent->is_table)
            copy_table(bulk, i, from - starts[i], stop - starts[i], to + (from - offset));
        else
            memcpy(to + (from - offset), extent->bytes.at + (from - starts[i]), stop - from);
        done = stop;
    }
    memset(to + (done - offset), 0, end - done);
}

void bulk_free(Bulk *bulk)
{
    EACH (extent, bulk->extents)
        free(extent->offsets);
    free(bulk->extents.at);
    free(bulk->starts.at);
}
