/* Tables that are merged, filtered, sorted and searched on demand, against sorting all rows. */
#include "base/sort.h"
#include "table/merge.h"
#include "table/order.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

typedef struct {
    RowId id;
    Cell key;
    int64_t start, duration;
} Plain;

typedef struct {
    Dice dice;
    Table *table;
    ARRAY(Plain) rows;
    int sign;
} Trial;

static int by_key(const void *left, const void *right, void *sign)
{
    const Plain *a = left, *b = right;
    int order = !a->key.tag || !b->key.tag ? !a->key.tag - !b->key.tag
                                           : *(int *)sign * cell_compare(a->key, b->key);
    order = order ? order : ORDER(a->start, b->start);
    return order ? order : ORDER(a->id, b->id);
}

/* Takes every row of every partition, whatever the masks say. */
static void list_plainly(Trial *trial, int64_t shortest)
{
    const Table *table = trial->table;
    int start = table_column(table, "start_ns"), duration = table_column(table, "duration_ns");
    for (size_t partition = 0; partition < table->partitions.count; partition++) {
        for (uint64_t position = 0; position < table->partitions.at[partition].mask.size;
             position++) {
            RowId id = row_id(partition, position);
            Cell cells[MOST_TABLE_COLUMNS];
            table_fetch(&(Fetch){table, UINT64_MAX}, &id, 1, cells);
            Plain row = {id, table->sorting.column < 0 ? NO_CELL : cells[table->sorting.column],
                         (int64_t)cells[start].low, (int64_t)cells[duration].low};
            if (row.duration >= shortest)
                *PUSH(trial->rows) = row;
        }
    }
    SORT_WITH(trial->rows, by_key, &trial->sign);
}

static void check_page(Trial *trial, uint64_t first)
{
    RowId ids[300];
    size_t count = 1 + dice_roll(&trial->dice, MIN(COUNT(ids), trial->rows.count - first));
    order_rows(trial->table, first, count, ids);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(ids[i], trial->rows.at[first + i].id);
    if (trial->table->sorting.column < 0)
        assert_int_equal(merge_ordinal(trial->table, ids[0]), first);
}

static void check_search(Trial *trial, uint64_t from, bool backwards)
{
    size_t count = trial->rows.count;
    int64_t start = dice_roll(&trial->dice, 6)
                        ? trial->rows.at[dice_roll(&trial->dice, count)].start
                        : INT32_MAX;
    uint64_t found = from, expected = from, steps = 0;
    do
        expected = (expected + (backwards ? count - 1 : 1)) % count;
    while (trial->rows.at[expected].start != start && ++steps < count);
    Buffer source = {0};
    buffer_format(&source, "start == %ld", (long)start);
    Expression *condition =
        view_condition("search", buffer_terminated(&source), trial->table, &(Error){0});
    assert_int_equal(order_search(trial->table, condition, backwards, &found), steps < count);
    assert_int_equal(found, expected);
    check_page(trial, found);
    expression_free(condition);
    buffer_free(&source);
}

static void check_request(Trace *trace, RequestText request, uint64_t seed)
{
    Trial trial = {{seed << 32}, .sign = text_starts(text_of(request.sort), "-") ? -1 : 1};
    Work work = {.jobs = 1 + dice_roll(&trial.dice, 4)};
    Scope scope = {trace, .work = &work, .error = &(Error){0}};
    Arena arena = {0};
    assert_true(request_parse(&scope.request, &request, &arena, scope.error));
    assert_true(scope_open(&scope));
    trial.table = view_table(&STATES_VIEW, &scope);
    assert_non_null(trial.table);
    list_plainly(&trial, request.where ? 2 : 0);
    size_t count = trial.rows.count;
    assert_true(count > 0);
    assert_int_equal(trial.table->count, count);
    check_page(&trial, count - 1);
    for (int round = 0; round < 4; round++) {
        check_page(&trial, dice_roll(&trial.dice, count));
        check_search(&trial, dice_roll(&trial.dice, count), round % 2);
    }
    check_page(&trial, 0);
    free(trial.rows.at);
    table_free(trial.table);
    scope_close(&scope);
    arena_free(&arena);
}

static void check_sample(Sampler *sample, size_t records, size_t rounds)
{
    static const char *const SORTS[] = {NULL, "-duration", "name", NULL, "-lane", "cpu", "depth"};
    Work work = {.jobs = 2};
    Buffer text = sample(&(Dice){0}, records);
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
    for (size_t round = 0; round < rounds; round++)
        check_request(trace,
                      (RequestText){.sort = SORTS[round % COUNT(SORTS)],
                                    .where = round % 2 ? "duration >= 2" : NULL,
                                    .time = round % 3 == 2 ? "30%..80%" : NULL},
                      round);
    trace_free(trace);
    buffer_free(&text);
}

TEST(small_tables)
{
    check_sample(sample_paraver, 300, 42);
    check_sample(sample_paje, 5000, 42);
}

/* Too long to be sorted in one pass. */
TEST(long_tables)
{
    check_sample(sample_paje, 120000, 4);
}

/* Two lanes, on which the second half of the states all begin at one instant. */
static Buffer sample_burst(Dice *dice, size_t records)
{
    size_t instant = records / 4 * 3;
    Buffer text = {0};
    buffer_format(&text, "#Paraver (x):%zu_ns:0:1:2(1:1,1:1)\n", instant + 1);
    for (size_t i = 0; i < records; i++) {
        size_t start = MIN(i / 2 * 3, instant);
        size_t end = start < instant ? start + 1 + dice_roll(dice, 3) : start;
        buffer_format(&text, "1:0:1:%zu:1:%zu:%zu:%zu\n", 1 + i % 2, start, end,
                      1 + dice_roll(dice, 5));
    }
    return text;
}

/* A row in the burst cannot be found by its time, and each lane is swept in several pieces. */
TEST(long_partitions_with_many_rows_at_one_time)
{
    check_sample(sample_burst, 140000, 4);
}

/* The row that is found lies far from all that have been sorted. */
TEST(a_search_leaps_in_a_long_sorted_table)
{
    enum { ROWS = 80000, LAST_START = ROWS / 4 * 3 - 3 };
    Work work = {.jobs = 2};
    Buffer text = sample_burst(&(Dice){0}, ROWS), source = {0};
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
    Scope scope = {.trace = trace, .work = &work, .request.sort = "start", .error = &(Error){0}};
    assert_true(scope_open(&scope));
    Table *table = view_table(&STATES_VIEW, &scope);
    buffer_format(&source, "start == %d", LAST_START);
    Expression *condition =
        view_condition("search", buffer_terminated(&source), table, scope.error);
    uint64_t ordinal = 0;
    assert_true(order_search(table, condition, false, &ordinal));
    assert_int_equal(ordinal, ROWS / 2 - 2);
    RowId ids[2];
    order_rows(table, ordinal - 1, COUNT(ids), ids);
    assert_int_equal(table_time(table, ids[0]), LAST_START - 3);
    assert_int_equal(table_time(table, ids[1]), LAST_START);
    expression_free(condition);
    table_free(table);
    scope_close(&scope);
    trace_free(trace);
    buffer_free(&source);
    buffer_free(&text);
}

TEST(masks_rank_and_select)
{
    Dice dice = {0};
    for (uint64_t size = 0; size < 1600; size += 32) {
        Mask mask = mask_all(size);
        bool hidden[1600] = {0};
        mask_open(&mask);
        for (int round = 0; round < 6; round++) {
            size_t from = dice_roll(&dice, size + 1),
                   length = dice_roll(&dice, size - from + 1) >> round;
            mask_hide(&mask, from, from + length);
            memset(hidden + from, true, length);
        }
        mask_count(&mask);
        uint64_t rank = 0;
        for (uint64_t row = 0; row < size; rank += !hidden[row++]) {
            const bool *next = memchr(hidden + row, false, size - row);
            assert_int_equal(mask_has(&mask, row), !hidden[row]);
            assert_int_equal(mask_rank(&mask, row), rank);
            assert_int_equal(mask_select(&mask, rank), next ? (uint64_t)(next - hidden) : size);
            assert_int_equal(mask_next(&mask, row), mask_select(&mask, rank));
        }
        assert_int_equal(mask.count, rank);
        mask_free(&mask);
    }
}

RUN_TESTS(cmocka_unit_test(small_tables), cmocka_unit_test(long_tables),
          cmocka_unit_test(long_partitions_with_many_rows_at_one_time),
          cmocka_unit_test(a_search_leaps_in_a_long_sorted_table),
          cmocka_unit_test(masks_rank_and_select))
