/* Sums by key on several workers, against adding them up in a plain array. */
#include "base/aggregator.h"
#include "tests/unit/check.h"

typedef struct {
    uint64_t key, sum;
} Sum;

typedef struct {
    Work *work;
    size_t merged, stop_at;
} Merges;

static void add_sum(Subtotals *into, Sum more)
{
    bool is_new;
    Sum *sum = subtotals_row(into, 0, KEY(more.key), &is_new);
    *sum = (Sum){.key = more.key, .sum = more.sum + (is_new ? 0 : sum->sum)};
}

static void merge_sum(void *context, Subtotals *into, const void *row)
{
    Merges *merges = context;
    if (++merges->merged == merges->stop_at)
        merges->work->stop = true;
    add_sum(into, *(const Sum *)row);
}

static int by_key(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const Sum *)a)->key, ((const Sum *)b)->key);
}

/* Adds random amounts to random workers, and to `plain`. */
static Aggregator fill(Work *work, uint64_t *plain, size_t keys)
{
    Dice dice = {keys};
    Aggregator aggregator = aggregator_new(sizeof(Sum), work);
    for (size_t i = 0; i < 3 * keys; i++) {
        Sum more = {.key = dice_roll(&dice, keys), .sum = 1 + dice_roll(&dice, 9)};
        add_sum(&aggregator.of_worker[dice_roll(&dice, work->jobs)], more);
        plain[more.key] += more.sum;
    }
    return aggregator;
}

static void check_sums(size_t jobs, size_t keys)
{
    Work work = {.jobs = jobs};
    uint64_t *plain = NEW(uint64_t, keys);
    Aggregator aggregator = fill(&work, plain, keys);
    aggregator_merge(&aggregator, merge_sum, &(Merges){.work = &work});
    aggregator_sort(&aggregator, by_key, NULL);
    ARRAY(Sum) sums;
    AGGREGATOR_FINISH(&aggregator, sums);
    uint64_t next = 0;
    EACH (sum, sums) {
        assert_in_range(sum->key, next, keys - 1);
        assert_int_equal(sum->sum, plain[sum->key]);
        plain[sum->key] = 0;
        next = sum->key + 1;
    }
    for (size_t key = 0; key < keys; key++)
        assert_int_equal(plain[key], 0);
    free(sums.at);
    free(plain);
}

TEST(sums_are_whole_and_in_order)
{
    check_sums(3, 0);
    check_sums(1, 100);
    check_sums(MOST_JOBS, 100);
    check_sums(3, 100000);
}

/* The time that a stop may have to wait for is that of growing the largest table. */
TEST(no_table_has_more_than_a_small_share_of_the_keys)
{
    enum { KEYS = 100000 };
    Work work = {.jobs = 1};
    uint64_t *plain = NEW(uint64_t, KEYS);
    Aggregator aggregator = fill(&work, plain, KEYS);
    for (size_t shard = 0; shard < COUNT(aggregator.of_worker->offsets); shard++)
        assert_in_range(aggregator.of_worker->offsets[shard].count, 1, KEYS / 50);
    aggregator_free(&aggregator);
    free(plain);
}

TEST(a_stop_ends_the_merge_at_once_and_leaves_no_rows)
{
    enum { KEYS = 1000 };
    Work work = {.jobs = 3};
    Aggregator aggregator = fill(&work, (uint64_t[KEYS]){0}, KEYS);
    Merges merges = {.work = &work, .stop_at = 10};
    aggregator_merge(&aggregator, merge_sum, &merges);
    assert_int_equal(merges.merged, merges.stop_at);
    size_t count;
    assert_null(aggregator_finish(&aggregator, &count));
    assert_int_equal(count, 0);
}

RUN_TESTS(cmocka_unit_test(sums_are_whole_and_in_order),
          cmocka_unit_test(no_table_has_more_than_a_small_share_of_the_keys),
          cmocka_unit_test(a_stop_ends_the_merge_at_once_and_leaves_no_rows))
