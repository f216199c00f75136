#include "index/bulk.h"

enum { EXTENT_ALIGNMENT = 16 };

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
    SeriesBlock *blocks = NEW_RAW(SeriesBlock, count);
    *PUSH(bulk->extents) = (Extent){.series = series, .blocks = blocks};
    *PUSH(bulk->extents) = (Extent){{(const char *)blocks, count * sizeof *blocks}};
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
    Extent *extent = (Extent *)context + item;
    const Series *series = extent->series;
    for (size_t block = 0; series && block < series->blocks.count; block++) {
        extent->blocks[block] = (SeriesBlock){series->blocks.at[block].first, extent->bytes.size};
        extent->bytes.size += series_block_size(series, block);
    }
}

uint64_t bulk_lay_out(Bulk *bulk, uint64_t offset, Work *work)
{
    size_t first = bulk->starts.count;
    work_all(work, bulk->extents.count - first, measure, bulk->extents.at + first);
    for (size_t i = first; i < bulk->extents.count; i++) {
        *PUSH(bulk->starts) = offset += -offset % EXTENT_ALIGNMENT;
        offset += bulk->extents.at[i].bytes.size;
    }
    return offset;
}

/* The last item whose number, a `stride` of bytes after the one before, is at most the offset. */
static size_t last_up_to(const void *first, size_t count, size_t stride, uint64_t offset)
{
    size_t found = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        found += load64((const char *)first + (found + left / 2) * stride) <= offset ? left / 2 : 0;
    return found;
}

/* The offsets are within the extent. */
static void copy_blocks(const Extent *extent, uint64_t from, uint64_t end, char *to)
{
    size_t count = extent->series->blocks.count;
    size_t block = last_up_to(&extent->blocks->offset, count, sizeof(SeriesBlock), from);
    for (; from < end; block++) {
        uint64_t stop = block + 1 < count ? MIN(extent->blocks[block + 1].offset, end) : end;
        const uint8_t *data = series_block_data(extent->series, block);
        to = mempcpy(to, data + (from - extent->blocks[block].offset), stop - from);
        from = stop;
    }
}

void bulk_copy(const Bulk *bulk, uint64_t offset, size_t size, char *to)
{
    const uint64_t *starts = bulk->starts.at;
    uint64_t done = offset, end = offset + size;
    for (size_t i = last_up_to(starts, bulk->starts.count, sizeof *starts, offset);
         i < bulk->starts.count && starts[i] < end; i++) {
        const Extent *extent = &bulk->extents.at[i];
        uint64_t from = MAX(starts[i], offset), stop = MIN(starts[i] + extent->bytes.size, end);
        if (from >= stop)
            continue;
        memset(to + (done - offset), 0, from - done);
        if (extent->series)
            copy_blocks(extent, from - starts[i], stop - starts[i], to + (from - offset));
        else
            memcpy(to + (from - offset), extent->bytes.at + (from - starts[i]), stop - from);
        done = stop;
    }
    memset(to + (done - offset), 0, end - done);
}

void bulk_free(Bulk *bulk)
{
    EACH (extent, bulk->extents)
        free(extent->blocks);
    free(bulk->extents.at);
    free(bulk->starts.at);
}
