#include "trace/series.h"

#include "base/varint.h"

/* A block is a 32-bit layout for each column and for the ends of the rows' bytes; then, for each
 * that is not zero throughout, a 64-bit base and the bits; then the bytes. A layout holds the
 * offset of the base, a shift and the width, from high to low. */

enum { WIDEST_PACKED = 56, OVERREAD = 16, MOST_TWINS = 32 };

typedef struct {
    int64_t base;
    unsigned width, shift;
} Range;

static inline Range range_between(int64_t low, int64_t high, uint64_t differing)
{
    if (!differing)
        return (Range){low, 0, 0};
    unsigned shift = (unsigned)__builtin_ctzll(differing);
    unsigned width = 64 - (unsigned)__builtin_clzll((uint64_t)high - (uint64_t)low) - shift;
    return (Range){low, width > WIDEST_PACKED ? 64 : width, shift};
}

typedef int64_t Four __attribute__((vector_size(32)));

/* Finds the ranges of four columns at once, so it reads up to ROW_PADDING values past the rows. */
static inline void find_ranges(const int64_t *values, size_t stride, size_t count, Range *ranges)
{
    Four first, row, differing = {0};
    memcpy(&first, values, sizeof first);
    Four low = first, high = first;
#pragma GCC unroll 4
    for (size_t i = 1; i < count; i++) {
        memcpy(&row, values + i * stride, sizeof row);
        differing |= row ^ first;
        low ^= (low ^ row) & (row < low);
        high ^= (high ^ row) & (row > high);
    }
    for (size_t k = 0; k < 4; k++)
        ranges[k] = range_between(low[k], high[k], (uint64_t)differing[k]);
}

/* Joins `group` values before each store, since a store depends on the one before. */
static inline void put_groups(uint8_t *out, const int64_t *values, size_t stride, size_t count,
                              Range range, size_t group)
{
    uint64_t pending = 0;
    size_t filled = 0;
    for (size_t i = 0; i < count; i += group, values += group * stride) {
        uint64_t joined = 0;
#pragma GCC unroll 4
        for (size_t k = group; k--;)
            joined = joined << range.width |
                     ((uint64_t)values[k * stride] - (uint64_t)range.base) >> range.shift;
        pending |= joined << filled;
        store64(out, pending);
        filled += group * range.width;
        out += filled / 8;
        pending >>= filled & ~(size_t)7;
        filled %= 8;
    }
}

static inline void put_bits(uint8_t *out, const int64_t *values, size_t stride, size_t count,
                            Range range)
{
    if (range.width == 64) {
        for (size_t i = 0; i < count; i++)
            store64(out + 8 * i,
                    ((uint64_t)values[i * stride] - (uint64_t)range.base) >> range.shift);
    } else if (count % 4 || 2 * range.width > WIDEST_PACKED) {
        put_groups(out, values, stride, count, range, 1);
    } else if (4 * range.width > WIDEST_PACKED) {
        put_groups(out, values, stride, count, range, 2);
    } else {
        put_groups(out, values, stride, count, range, 4);
    }
}

static inline size_t column_size(size_t count, size_t width)
{
    return 8 + (count * width + 7) / 8;
}

/* Gives these columns their places from `offset` on, and returns where they end. */
static inline size_t lay_out(uint32_t *layouts, const Range *ranges, size_t columns, size_t count,
                             size_t offset)
{
    for (size_t column = 0; column < columns; column++) {
        Range range = ranges[column];
        layouts[column] =
            range.width || range.base ? (uint32_t)offset << 16 | range.shift << 8 | range.width : 0;
        offset += layouts[column] ? column_size(count, range.width) : 0;
    }
    return offset;
}

static inline void put_column(uint8_t *data, uint32_t layout, const int64_t *values, size_t stride,
                              size_t count, Range range)
{
    if (!layout)
        return;
    store64(data + (layout >> 16), (uint64_t)range.base);
    if (range.width)
        put_bits(data + (layout >> 16) + 8, values, stride, count, range);
}

HOT static uint8_t *pack(Series *series, const int64_t *rows, size_t count, Text bytes)
{
    size_t stride = series->columns + 1U;
    Range ranges[MOST_COLUMNS + 1];
    uint32_t layouts[MOST_COLUMNS + 1];
    for (size_t column = 0; column < series->columns; column += 4)
        find_ranges(rows + column, stride, count, ranges + column);
    ranges[series->columns] = range_between(0, (int64_t)bytes.size, bytes.size > 0);
    size_t size = lay_out(layouts, ranges, stride, count, 4 * stride);
    uint8_t *data = pool_get(series->pool, &series->share, size + bytes.size + OVERREAD);
    memcpy(data, layouts, 4 * stride);
    for (size_t column = 0; column < stride; column++)
        put_column(data, layouts[column], rows + column, stride, count, ranges[column]);
    if (bytes.size) {
        store64(data + (layouts[series->columns] >> 16), size);
        memcpy(data + size, bytes.at, bytes.size);
    }
    memset(data + size + bytes.size, 0, OVERREAD);
    return data;
}

/* The blocks follow each other without their times, which come once after the last. */
HOT static void pack_twins(Series *const *twins, size_t count)
{
    enum { STRIDE = TWIN_COLUMNS + 1, OWN = TWIN_COLUMNS - TWIN_TIMES };
    Range ranges[MOST_TWINS][TWIN_COLUMNS];
    uint32_t layouts[MOST_TWINS][STRIDE];
    size_t starts[MOST_TWINS + 1] = {0}, size = 0;
    for (size_t i = 0; i < count; i++) {
        find_ranges(twins[i]->tail, STRIDE, BLOCK_ROWS, ranges[i]);
        layouts[i][TWIN_COLUMNS] = 0;
        starts[i + 1] = starts[i] + lay_out(layouts[i] + TWIN_TIMES, ranges[i] + TWIN_TIMES, OWN,
                                            BLOCK_ROWS, sizeof layouts[i]);
    }
    for (size_t i = 0; i < count; i++)
        size = starts[i] +
               lay_out(layouts[i], ranges[0], TWIN_TIMES, BLOCK_ROWS, starts[count] - starts[i]);
    uint8_t *data = pool_get(twins[0]->pool, &twins[0]->share, size + OVERREAD);
    for (size_t i = 0; i < count; i++) {
        Series *twin = twins[i];
        memcpy(data + starts[i], layouts[i], sizeof layouts[i]);
        for (size_t column = TWIN_TIMES; column < TWIN_COLUMNS; column++)
            put_column(data + starts[i], layouts[i][column], twin->tail + column, STRIDE,
                       BLOCK_ROWS, ranges[i][column]);
        *PUSH(twin->blocks) =
            (SeriesBlock){twin->tail[0], (uintptr_t)(data + starts[i]) - twin->base};
    }
    for (size_t column = 0; column < TWIN_TIMES; column++)
        put_column(data, layouts[0][column], twins[0]->tail + column, STRIDE, BLOCK_ROWS,
                   ranges[0][column]);
    memset(data + size, 0, OVERREAD);
}

static inline bool have_same_times(const Series *a, const Series *b)
{
    int64_t differing = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < (size_t)BLOCK_ROWS * (TWIN_COLUMNS + 1); at += TWIN_COLUMNS + 1)
        differing |= (a->tail[at] ^ b->tail[at]) | (a->tail[at + 1] ^ b->tail[at + 1]);
    return !differing;
}

void series_pack_twins(Series *const *all, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end++; end < MIN(count, first + MOST_TWINS) && have_same_times(all[first], all[end]);)
            end++;
        pack_twins(all + first, end - first);
    }
}

SeriesBlock series_pack(Series *series, const int64_t *rows, size_t count, Text bytes)
{
    return (SeriesBlock){rows[0], (uintptr_t)pack(series, rows, count, bytes) - series->base};
}

void series_put_block(Series *series, size_t index, SeriesBlock block)
{
    while (series->blocks.count <= index)
        *PUSH(series->blocks) = (SeriesBlock){0};
    series->blocks.at[index] = block;
}

void series_replace(Series *series, size_t block, int column, const int64_t values[BLOCK_ROWS])
{
    size_t count = series_block_rows(series, block), stride = series->columns + 1U;
    int64_t rows[BLOCK_ROWS * (MOST_COLUMNS + 1) + ROW_PADDING] = {0}, bounds[BLOCK_ROWS + 1];
    series_unpack_bounds(series, block, bounds);
    for (size_t slot = 0; slot < count; slot++) {
        int64_t *row = rows + slot * stride;
        series_row(series, block * BLOCK_ROWS + slot, row);
        for (size_t timed = 0; timed < series->timed; timed++)
            row[timed] /= series->scale;
        row[column] = values[slot];
        row[series->columns] = bounds[slot + 1] - bounds[0];
    }
    const char *data = (const char *)series_block_data(series, block);
    series->blocks.at[block] =
        series_pack(series, rows, count, text_between(data + bounds[0], data + bounds[count]));
}

void series_shift_block(Series *series, size_t block, int column, int64_t change)
{
    uint8_t *data = series_block_data(series, block);
    uint8_t *base = data + (load32(data + 4 * (size_t)column) >> 16);
    store64(base, load64(base) + (uint64_t)change);
}

size_t series_block_size(const Series *series, size_t block)
{
    const uint8_t *data = series_block_data(series, block);
    size_t rows = series_block_rows(series, block), size = 4 * (series->columns + (size_t)1);
    Packed ends = series_packed(series, block, series->columns);
    if (ends.width)
        return (size_t)packed_get(&ends, rows - 1);
    for (size_t column = 0; column < series->columns; column++) {
        uint32_t layout = load32(data + 4 * column);
        size += layout ? column_size(rows, layout & 0xff) : 0;
    }
    return size;
}

const uint8_t *series_block_alone(const Series *series, size_t block, uint8_t room[TWIN_ROOM])
{
    const uint8_t *data = series_block_data(series, block);
    uint32_t layouts[TWIN_COLUMNS + 1];
    if (series->columns != TWIN_COLUMNS || load32(data + sizeof layouts - 4))
        return data;
    memcpy(layouts, data, sizeof layouts);
    for (size_t column = 0, offset = sizeof layouts; column < TWIN_COLUMNS; column++) {
        uint32_t layout = layouts[column];
        size_t size = layout ? column_size(series_block_rows(series, block), layout & 0xff) : 0;
        memcpy(room + offset, data + (layout >> 16), size);
        layouts[column] = layout ? (uint32_t)offset << 16 | (layout & 0xffff) : 0;
        offset += size;
    }
    return memcpy(room, layouts, sizeof layouts);
}

void series_grow_tail(Series *series)
{
    series->tail_room = (uint8_t)(series->tail_room ? series->tail_room * 4 : 4);
    series->tail = memory_resize(series->tail,
                                 (size_t)series->tail_room * (series->columns + 1U) + ROW_PADDING,
                                 sizeof(int64_t));
}

void series_pack_tail(Series *series)
{
    size_t block = series->blocks.count;
    series_put_block(series, block,
                     series_pack(series, series->tail, series_block_rows(series, block),
                                 buffer_text(&series->tail_bytes)));
    series->tail_bytes.count = 0;
}

static void free_tail(Series *series)
{
    free(series->tail);
    series->tail = NULL;
    series->tail_room = 0;
    buffer_free(&series->tail_bytes);
}

void series_seal(Series *series)
{
    if (series->count > series->blocks.count * BLOCK_ROWS)
        series_pack_tail(series);
    free_tail(series);
}

void series_free(Series *series)
{
    free_tail(series);
    if (series->blocks.room)
        free(series->blocks.at);
    if (series->share.chunks)
        pool_return(series->pool, &series->share);
    *series = series_new(series->pool, series->columns, series->timed);
}

static inline void unpack(const Series *series, size_t block, int column, int64_t *values,
                          size_t stride)
{
    Packed packed = series_packed(series, block, column);
    size_t count = series_block_rows(series, block);
    if (!packed.width) {
#pragma GCC unroll 4
        for (size_t slot = 0; slot < count; slot++)
            values[slot * stride] = (int64_t)packed.base;
        return;
    }
#pragma GCC unroll 4
    for (size_t slot = 0; slot < count; slot++)
        values[slot * stride] = packed_get(&packed, slot);
}

typedef uint64_t FourBits __attribute__((vector_size(32)));

/* Four at a time, from one word if they are narrow enough. */
static inline void unpack_whole(const Packed *packed, int64_t *values, bool narrow)
{
    uint64_t width = packed->width, shift = (uint64_t)__builtin_ctzll(packed->step);
    const uint8_t *bits = packed->bits;
    FourBits places = {0, width, 2 * width, 3 * width};
#pragma GCC unroll 2
    for (size_t slot = 0, bit = 0; slot < BLOCK_ROWS; slot += 4, bit += 4 * width) {
        FourBits at = places + bit, words;
        if (narrow)
            words = (load64(bits + bit / 8) + (FourBits){0}) >> (places + bit % 8);
        else
            words = (FourBits){load64(bits + bit / 8), load64(bits + (bit + width) / 8),
                               load64(bits + (bit + 2 * width) / 8),
                               load64(bits + (bit + 3 * width) / 8)} >>
                    (at & 7);
        words = ((words & packed->mask) << shift) + packed->base;
        memcpy(values + slot, &words, sizeof words);
    }
}

/* Whoever unpacks a column mostly goes on to the next blocks, where it lies in much the same place.
 * The processor does not foresee that, since the other columns are passed over. */
static inline void fetch_later(const Series *series, size_t block, const Packed *packed)
{
    enum { AHEAD = 2, CACHE_LINE = 64 };
    if (block + AHEAD >= series->blocks.count)
        return;
    const uint8_t *later = series_block_data(series, block + AHEAD);
    size_t offset = (size_t)(packed->bits - series_block_data(series, block)) - 8;
    __builtin_prefetch(later);
    for (size_t at = 0; at < column_size(BLOCK_ROWS, packed->width) + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch(later + offset + at);
}

HOT static void unpack_column(const Series *series, size_t block, int column, int64_t *values)
{
    Packed packed = series_packed(series, block, column);
    fetch_later(series, block, &packed);
    bool is_scaled = packed.step & (packed.step - 1);
    if (is_scaled || !packed.step || series_block_rows(series, block) < BLOCK_ROWS)
        unpack(series, block, column, values, 1);
    else if (4 * packed.width <= WIDEST_PACKED)
        unpack_whole(&packed, values, true);
    else
        unpack_whole(&packed, values, false);
}

HOT static void unpack_rows(SeriesReader *reader)
{
    for (int column = 0; column <= reader->series->columns; column++)
        unpack(reader->series, reader->block, column, (int64_t *)reader->rows + column,
               MOST_COLUMNS + 1);
}

void series_unpack(const Series *series, size_t block, int column, int64_t values[BLOCK_ROWS])
{
    if (column < series->columns)
        unpack_column(series, block, column, values);
    else
        memset(values, 0, BLOCK_ROWS * sizeof *values);
}

void series_unpack_bounds(const Series *series, size_t block, int64_t bounds[BLOCK_ROWS + 1])
{
    bounds[0] = (int64_t)series_packed(series, block, series->columns).base;
    unpack_column(series, block, series->columns, bounds + 1);
}

void series_reader_start(SeriesReader *reader, const Series *series)
{
    reader->series = series;
    reader->block = SIZE_MAX;
}

void series_reader_load(SeriesReader *reader, size_t block)
{
    reader->block = block;
    unpack_rows(reader);
}

void series_row(const Series *series, size_t row, int64_t *values)
{
    for (int column = 0; column < series->columns; column++)
        values[column] = series_get(series, row, column);
}

size_t series_find_in(const Series *series, Time time, size_t low, size_t high)
{
    if (low >= high)
        return high;
    size_t block = low / BLOCK_ROWS;
    for (size_t left = (high - 1) / BLOCK_ROWS - block + 1; left > 1; left -= left / 2)
        block += series->blocks.at[block + left / 2].first * series->scale < time ? left / 2 : 0;
    Packed times = series_packed(series, block, 0);
    size_t row = MAX(low, block * BLOCK_ROWS);
    for (size_t left = MIN(high, (block + 1) * BLOCK_ROWS) - row; left > 1; left -= left / 2)
        row += packed_get(&times, (row + left / 2) % BLOCK_ROWS) < time ? left / 2 : 0;
    return row + (packed_get(&times, row % BLOCK_ROWS) < time);
}

size_t series_find_near(const Series *series, Time time, size_t near)
{
    enum { STEPS = 4 };
    if (near >= series->count)
        return series_find(series, time);
    size_t block = near / BLOCK_ROWS, end = block * BLOCK_ROWS + series_block_rows(series, block);
    Packed times = series_packed(series, block, 0);
    if (packed_get(&times, near % BLOCK_ROWS) >= time) {
        bool inside = packed_get(&times, 0) < time;
        return series_find_in(series, time, inside ? block * BLOCK_ROWS : 0, near);
    }
    for (size_t row = near + 1; row < MIN(end, near + STEPS); row++)
        if (packed_get(&times, row % BLOCK_ROWS) >= time)
            return row;
    size_t reach = 2;
    while (block + reach < series->blocks.count &&
           series->blocks.at[block + reach].first * series->scale < time)
        reach *= 4;
    return series_find_in(series, time, near, MIN((block + reach) * BLOCK_ROWS, series->count));
}
