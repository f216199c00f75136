/* Packed rows read back as they were written, and keys sort as they compare. */
#include "base/sort.h"
#include "tests/unit/check.h"

enum { MOST_ROWS = 300 };

typedef int64_t Rows[MOST_ROWS][MOST_COLUMNS];

static void fill(Dice *dice, Rows rows)
{
    for (int column = 1; column < MOST_COLUMNS; column++) {
        uint64_t base = dice_roll(dice, 2) ? dice_bits(dice) : 0;
        size_t unused = dice_roll(dice, 72), shift = dice_roll(dice, 2) ? dice_roll(dice, 64) : 0;
        for (size_t row = 0; row < MOST_ROWS; row++)
            rows[row][column] =
                (int64_t)(base + (unused < 64 ? dice_bits(dice) >> unused << shift : 0));
    }
    for (size_t row = 0; row < MOST_ROWS; row++)
        rows[row][0] = row ? rows[row - 1][0] + (int64_t)dice_roll(dice, 3) : -50;
}

static Text bytes_of(const int64_t *values, bool wanted)
{
    return (Text){(const char *)values, wanted ? (uint64_t)values[1] % 23 : 0};
}

static void check_rows(Dice *dice, const Series *series, Rows rows, bool with_bytes)
{
    SeriesReader reader;
    series_reader_start(&reader, series);
    for (size_t row = 0; row < series->count; row++) {
        int64_t values[MOST_COLUMNS];
        series_row(series, row, values);
        assert_memory_equal(values, rows[row], series->columns * sizeof *values);
        assert_memory_equal(series_read(&reader, row), rows[row], series->columns * sizeof *values);
        assert_true(text_equal(series_bytes(series, row), bytes_of(rows[row], with_bytes)));
        assert_true(text_equal(series_read_bytes(&reader, row), bytes_of(rows[row], with_bytes)));
    }
    size_t first = 0;
    for (Time time = -52; time < (Time)2 * MOST_ROWS; time++) {
        while (first < series->count && rows[first][0] < time)
            first++;
        assert_int_equal(series_find(series, time), first);
        assert_int_equal(series_find_near(series, time, dice_roll(dice, MOST_ROWS)), first);
    }
}

TEST(rows_read_back)
{
    Dice dice = {0};
    Pool pool = POOL_INITIALIZER;
    for (int round = 0; round < 200; round++) {
        Rows rows;
        fill(&dice, rows);
        Series series = series_new(&pool, 1 + round % MOST_COLUMNS, 1);
        for (size_t row = 0, count = dice_roll(&dice, MOST_ROWS); row < count; row++)
            series_add(&series, rows[row], series.columns, bytes_of(rows[row], round % 2));
        series_seal(&series);
        check_rows(&dice, &series, rows, round % 2);
        series_free(&series);
    }
    pool_free(&pool);
}

/* Most twins get the same times, and now and then one misses a row or gets another time. */
static void fill_twins(Dice *dice, Series *twins, Rows *rows, size_t count)
{
    Rows shared;
    fill(dice, shared);
    for (size_t i = 0; i < count; i++)
        fill(dice, rows[i]);
    for (size_t row = 0; row < MOST_ROWS; row++) {
        ARRAY(Series *) full = {0};
        for (size_t i = 0; i < count; i++) {
            if (!dice_roll(dice, 2000))
                continue;
            int64_t *values = rows[i][twins[i].count];
            values[0] = shared[row][0];
            values[1] = shared[row][1] ^ !dice_roll(dice, 500);
            series_add_twin(&twins[i], values);
            if (series_is_full(&twins[i]))
                *PUSH(full) = &twins[i];
        }
        series_pack_twins(full.at, full.count);
        free((void *)full.at);
    }
}

/* As an index holds it: each block in one piece, and nothing of another's within reach. */
static void check_alone(Dice *dice, const Series *twin, Rows rows)
{
    Series copy = *twin;
    SeriesBlock blocks[MOST_ROWS / BLOCK_ROWS + 1];
    uint8_t pieces[COUNT(blocks)][2 * TWIN_ROOM] = {0}, room[TWIN_ROOM];
    for (size_t block = 0; block < twin->blocks.count; block++) {
        size_t size = series_block_size(twin, block);
        assert_in_range(size, 1, TWIN_ROOM);
        memcpy(pieces[block], series_block_alone(twin, block, room), size);
        blocks[block] =
            (SeriesBlock){rows[block * BLOCK_ROWS][0], (uintptr_t)pieces[block] - twin->base};
    }
    copy.blocks.at = blocks;
    check_rows(dice, &copy, rows, false);
}

TEST(twins_read_back)
{
    enum { MANY = 40 };
    Dice dice = {0};
    Pool pool = POOL_INITIALIZER;
    Rows *rows = NEW(Rows, MANY);
    for (size_t count = 1; count <= MANY; count += 3) {
        Series twins[MANY];
        for (size_t i = 0; i < count; i++)
            twins[i] = series_new(&pool, TWIN_COLUMNS, 1);
        fill_twins(&dice, twins, rows, count);
        for (size_t i = 0; i < count; i++) {
            series_seal(&twins[i]);
            check_rows(&dice, &twins[i], rows[i], false);
            check_alone(&dice, &twins[i], rows[i]);
        }
        for (size_t i = 0; i < count; i++)
            series_free(&twins[i]);
    }
    free(rows);
    pool_free(&pool);
}

static int by_key_and_item(const void *left, const void *right)
{
    const Keyed *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->item, b->item);
}

TEST(sorting_is_stable)
{
    Dice dice = {0};
    for (int round = 0; round < 64; round++) {
        size_t count = dice_roll(&dice, 5000);
        Keyed *found = NEW(Keyed, count), *expected = NEW(Keyed, count);
        for (size_t i = 0; i < count; i++) {
            int64_t drift = (round % 3 - 1) * (int64_t)i;
            found[i] = expected[i] =
                (Keyed){((int64_t)dice_bits(&dice) >> round) + (round ? drift : 0), i};
        }
        sort_keyed(found, count);
        qsort(expected, count, sizeof *expected, by_key_and_item);
        assert_memory_equal(found, expected, count * sizeof *found);
        free(found);
        free(expected);
    }
}

RUN_TESTS(cmocka_unit_test(rows_read_back), cmocka_unit_test(twins_read_back),
          cmocka_unit_test(sorting_is_stable))
