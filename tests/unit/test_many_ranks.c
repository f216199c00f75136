/* Loads that have more ranks, or more records, than one thread should see to. */
#include "tests/unit/check.h"
#include "trace/samples.h"

/* More than one thread's share in lanes_finish. */
enum { RANKS = 9000, STEPS = 3 };

/* The first is the lowest, then they fall, and some are beyond any table. */
static int32_t rank_at(size_t turn)
{
    return (int32_t)((RANKS - turn) % RANKS * (turn % 1000 ? 8 : 100000) + (turn % 1000 ? 1 : 0));
}

static void write_sample(Buffer *text, size_t turn, const char *label, const char *interval)
{
    buffer_format(text, "[FRSS] 10:00:00 | %s | n | Rank: %d |  RSS: 1K |  HWM: 2K%s\n", label,
                  rank_at(turn), interval);
}

static void assert_follows_ranks(const Trace *trace)
{
    assert_int_equal(trace->ranks, RANKS);
    assert_int_equal(trace->samples.count, RANKS * STEPS);
    for (size_t row = 0; row < trace->samples.count; row++) {
        assert_int_equal(series_get(&trace->samples, row, SAMPLE_LANE), row % RANKS);
        assert_int_equal(series_get(&trace->samples, row, SAMPLE_NUMBER), row / RANKS);
        assert_int_equal(series_get(&trace->samples, row, SAMPLE_TIME), (row / RANKS + 1) * 5000);
    }
    for (LaneId id = 0; id < RANKS; id++) {
        const Lane *lane = &trace->lanes.at[id];
        assert_int_equal(lane->rank, rank_at(id));
        assert_int_equal(strtol(trace_text(trace, lane->name).at + strlen("rank "), NULL, 10),
                         lane->rank);
        assert_int_equal(trace->memory.at[id].samples, STEPS);
        assert_int_equal(trace->order.at[lane->position], id);
        if (lane->position)
            assert_true(trace->lanes.at[trace->order.at[lane->position - 1]].rank < lane->rank);
    }
}

TEST(each_rank_is_followed_through_the_log)
{
    Buffer text = {0};
    for (size_t line = 0; line < (size_t)RANKS * STEPS; line++)
        write_sample(&text, line % RANKS, "step", " |  dt: 5us");
    for (size_t jobs = 1; jobs < 20; jobs *= 3) {
        Trace *trace = must_load(buffer_text(&text), 5000, NULL, &(Work){.jobs = jobs});
        assert_follows_ranks(trace);
        assert_int_equal(trace->problems.total, 0);
        trace_free(trace);
    }
    buffer_free(&text);
}

/* Lines 1 to 200 have no interval yet, so only those after 400 lack one. */
TEST(problems_that_depend_on_earlier_blocks_keep_their_lines)
{
    Buffer text = {0};
    for (size_t line = 0; line < 600; line++)
        write_sample(&text, line % 200, line / 200 == 1 && line % 2 ? "End" : "step",
                     line / 200 == 1 ? " |  dt: 5us" : "");
    for (size_t jobs = 1; jobs < 20; jobs *= 3) {
        Trace *trace = must_load(buffer_text(&text), 900, NULL, &(Work){.jobs = jobs});
        const ProblemGroup *kinds = trace->problems.kinds;
        assert_int_equal(kinds[PROBLEM_SHORT].count, 200);
        assert_int_equal(place_line(kinds[PROBLEM_SHORT].first[0].place), 401);
        assert_int_equal(kinds[PROBLEM_SECOND_RUN].count, 100);
        assert_int_equal(place_line(kinds[PROBLEM_SECOND_RUN].first[0].place), 402);
        trace_free(trace);
    }
    buffer_free(&text);
}

/* Preparing must never hand out, or write to, what is in use. */
TEST(a_pool_that_is_prepared_ahead_gives_each_piece_once)
{
    enum { PIECES = 4000, WORDS = 1200 };
    Pool pool = POOL_INITIALIZER;
    PoolShare share = {0};
    uint64_t **pieces = NEW(uint64_t *, PIECES);
    bool had_spare = false;
    for (size_t i = 0; i < PIECES; i++) {
        pieces[i] = pool_get(&pool, &share, WORDS * sizeof **pieces);
        pieces[i][0] = pieces[i][WORDS - 1] = i;
        pool_prepare(&pool, i < PIECES / 2 ? 2 : MOST_JOBS);
        had_spare |= pool.spare != NULL;
    }
    assert_true(had_spare);
    for (size_t i = 0; i < PIECES; i++)
        assert_true(pieces[i][0] == i && pieces[i][WORDS - 1] == i);
    free((void *)pieces);
    pool_free(&pool);
}

RUN_TESTS(cmocka_unit_test(each_rank_is_followed_through_the_log),
          cmocka_unit_test(problems_that_depend_on_earlier_blocks_keep_their_lines),
          cmocka_unit_test(a_pool_that_is_prepared_ahead_gives_each_piece_once))
