/* Rows of 64-bit columns, each row with optional bytes. Every 64 rows are packed into a block that
 * spends only as many bits on a column as its values there differ by. Any cell can be read
 * directly. Column 0 is the time. */
#pragma once

#include "base/buffer.h"
#include "base/pool.h"
#include "base/units.h"

enum { BLOCK_ROWS = 64, MOST_COLUMNS = 15, ROW_PADDING = 2 };

typedef struct {
    Time first;
    uintptr_t offset; /* of its bytes, from Series.base */
} SeriesBlock;

typedef struct {
    size_t count;
    int64_t *tail; /* rows not yet packed, each followed by the end of its bytes */
    uint8_t columns;
    uint8_t timed; /* this many leading columns are times, and are multiplied by `scale` */
    uint8_t tail_room;
    Buffer tail_bytes;
    int64_t scale;
    /* Neither the blocks nor their bytes hold an address. So both can be written to a file, and
     * used wherever that is mapped by setting `base`. The blocks then have no room. */
    ARRAY(SeriesBlock) blocks;
    uintptr_t base;
    Pool *pool;
    PoolShare share;
} Series;

static inline Series series_new(Pool *pool, int columns, int timed)
{
    return (Series){.columns = (uint8_t)columns,
                    .timed = (uint8_t)timed,
                    .scale = 1,
                    .base = (uintptr_t)pool,
                    .pool = pool};
}

static inline uint8_t *series_block_data(const Series *series, size_t block)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the blocks lie in many allocations */
    return (uint8_t *)(series->base + series->blocks.at[block].offset);
}

void series_free(Series *series);

/* Writing. A series can be read once it is sealed. */

void series_grow_tail(Series *series);
void series_pack_tail(Series *series);
void series_seal(Series *series);
/* Packs a whole block in the series' memory, for any series of the same pool and columns. Rows are
 * laid out as in `tail`, with ROW_PADDING values that can be read after them. */
SeriesBlock series_pack(Series *series, const int64_t *rows, size_t count, Text bytes);
/* Puts a packed block in its place, in any order. The caller keeps Series.count. */
void series_put_block(Series *series, size_t index, SeriesBlock block);
/* Packs a block anew with other values in one column, which is no time. */
void series_replace(Series *series, size_t block, int column, const int64_t values[BLOCK_ROWS]);
/* Adds to one column of a packed block, in which it is not zero throughout. */
void series_shift_block(Series *series, size_t block, int column, int64_t change);

/* One by one: memcpy's wide loads would have to wait for values that were only just stored. */
static inline void copy_values(int64_t *to, const int64_t *from, size_t count)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

/* `columns` repeats the series' own, so that the copy can be unrolled. */
static inline int64_t *series_begin_row(Series *series, const int64_t *values, size_t columns)
{
    size_t slot = series->count++ % BLOCK_ROWS;
    if (RARELY(slot == series->tail_room))
        series_grow_tail(series);
    int64_t *row = series->tail + slot * (columns + 1);
    copy_values(row, values, columns);
    return row;
}

static inline void series_add(Series *series, const int64_t *values, size_t columns, Text bytes)
{
    size_t slot = series->count % BLOCK_ROWS;
    int64_t *row = series_begin_row(series, values, columns);
    buffer_add(&series->tail_bytes, bytes);
    row[columns] = (int64_t)series->tail_bytes.count;
    if (RARELY(slot == BLOCK_ROWS - 1))
        series_pack_tail(series);
}

/* Twins are series that are often given the same times, as the counters of one set are. They have
 * no bytes. Blocks with the same times keep those once, so twins must be freed together. */
enum { TWIN_COLUMNS = 4, TWIN_TIMES = 2, TWIN_ROOM = (TWIN_COLUMNS + 1) * (BLOCK_ROWS + 1) * 8 };

static inline bool series_is_full(const Series *twin)
{
    return twin->count == (twin->blocks.count + 1) * BLOCK_ROWS;
}

/* A twin that this has filled must be packed before its next row. */
static inline void series_add_twin(Series *twin, const int64_t values[TWIN_COLUMNS])
{
    series_begin_row(twin, values, TWIN_COLUMNS)[TWIN_COLUMNS] = 0;
}

/* They are all full. Neighbours in the list share their times if they can. */
void series_pack_twins(Series *const *all, size_t count);

/* Reading */

/* One column of one block. */
typedef struct {
    const uint8_t *bits;
    uint64_t base, step, mask;
    size_t width;
} Packed;

static inline Packed series_packed(const Series *series, size_t block, int column)
{
    const uint8_t *data = series_block_data(series, block);
    uint32_t layout = load32(data + 4 * (size_t)column);
    const uint8_t *at = data + (layout >> 16);
    size_t width = layout & 0xff;
    uint64_t scale = column < series->timed ? (uint64_t)series->scale : 1;
    return (Packed){at + 8, layout ? load64(at) * scale : 0, scale << (layout >> 8 & 63),
                    width == 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1, width};
}

static inline int64_t packed_get(const Packed *packed, size_t slot)
{
    size_t bit = slot * packed->width;
    uint64_t bits = load64(packed->bits + bit / 8) >> bit % 8 & packed->mask;
    return (int64_t)(packed->base + bits * packed->step);
}

/* Columns that the series does not have read as 0. */
static inline int64_t series_get(const Series *series, size_t row, int column)
{
    if (column >= series->columns)
        return 0;
    Packed packed = series_packed(series, row / BLOCK_ROWS, column);
    return packed_get(&packed, row % BLOCK_ROWS);
}

/* VARINT_ROOM bytes after these can be read. */
static inline Text series_bytes(const Series *series, size_t row)
{
    Packed ends = series_packed(series, row / BLOCK_ROWS, series->columns);
    const char *data = (const char *)series_block_data(series, row / BLOCK_ROWS);
    size_t slot = row % BLOCK_ROWS;
    return text_between(data + (slot ? (uint64_t)packed_get(&ends, slot - 1) : ends.base),
                        data + packed_get(&ends, slot));
}

static inline size_t series_block_rows(const Series *series, size_t block)
{
    return MIN(series->count - block * BLOCK_ROWS, BLOCK_ROWS);
}

/* A block's data in one piece, which for a twin's is put together in `room`. */
const uint8_t *series_block_alone(const Series *series, size_t block, uint8_t room[TWIN_ROOM]);
/* Of that piece, less the few bytes after them that a reader may load and not use. */
size_t series_block_size(const Series *series, size_t block);
void series_unpack(const Series *series, size_t block, int column, int64_t values[BLOCK_ROWS]);
/* Where the bytes of each row begin in series_block_data, and where the last row's end. */
void series_unpack_bounds(const Series *series, size_t block, int64_t bounds[BLOCK_ROWS + 1]);

/* The first row from `low` to `high` whose time is at least `time`, or `high`. */
size_t series_find_in(const Series *series, Time time, size_t low, size_t high);

/* The same over all rows, and quick if the result is close to `near`. */
size_t series_find_near(const Series *series, Time time, size_t near);

static inline size_t series_find(const Series *series, Time time)
{
    return series_find_in(series, time, 0, series->count);
}

/* Reads whole rows, and is fast when successive ones are in the same block. */
typedef struct {
    const Series *series;
    size_t block;
    int64_t rows[BLOCK_ROWS][MOST_COLUMNS + 1];
} SeriesReader;

void series_reader_start(SeriesReader *reader, const Series *series);
void series_reader_load(SeriesReader *reader, size_t block);

static inline int64_t *series_read(SeriesReader *reader, size_t row)
{
    if (row / BLOCK_ROWS != reader->block)
        series_reader_load(reader, row / BLOCK_ROWS);
    return reader->rows[row % BLOCK_ROWS];
}

/* The bytes of the row that was just read. */
static inline Text series_read_bytes(const SeriesReader *reader, size_t row)
{
    const Series *series = reader->series;
    size_t slot = row % BLOCK_ROWS;
    if (!slot)
        return series_bytes(series, row);
    const char *data = (const char *)series_block_data(series, reader->block);
    return text_between(data + reader->rows[slot - 1][series->columns],
                        data + reader->rows[slot][series->columns]);
}

/* Gives back the memory of the blocks before this one, which are never read again. */
static inline void series_release_before(Series *series, size_t block)
{
    pool_return_before(series->pool, &series->share, series_block_data(series, block));
}

/* Copies a row out without unpacking its block. */
void series_row(const Series *series, size_t row, int64_t *values);
