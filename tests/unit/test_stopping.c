/* Stops a view at each of its allocations in turn. Asking again must give the right result. */
#include "base/sort.h"
#include "tests/unit/check.h"
#include "tests/unit/failing.h"
#include "trace/derive.h"
#include "trace/index.h"

enum { CALLS = 3000 };

/* Nearly all records are on the first lane: states, nested functions and a counter. */
static Buffer lopsided(void)
{
    Buffer text = {0};
    buffer_format(&text, "#Paraver (x):%d_ns:0:1:2(1:1,1:1)\n", 10 * CALLS);
    for (int call = 0; call < CALLS; call++) {
        for (int task = 1, at = 10 * call; task <= 1 + (call < 3); task++) {
            buffer_format(&text, "1:0:1:%d:1:%d:%d:%d\n", task, at, at + 10, 1 + call % 5);
            buffer_format(&text, "2:0:1:%d:1:%d:60000019:1:42000050:%d\n", task, at, call);
            buffer_format(&text, "2:0:1:%d:1:%d:50000001:%d\n", task, at + 1, 1 + call % 3);
            buffer_format(&text, "2:0:1:%d:1:%d:50000001:0\n", task, at + 2 + call % 7);
            buffer_format(&text, "2:0:1:%d:1:%d:60000019:0\n", task, at + 9);
        }
    }
    return text;
}

static bool print(Trace *trace, Work *work, const View *view, RequestText request, Buffer *into)
{
    if (!trace->cache->indexed)
        index_all_tracks(trace, work);
    Error error = {0};
    Scope scope = {.trace = trace, .work = work, .error = &error};
    return fixture_export(scope, request, view, view->table ? "csv" : "text", into) &&
           !work_stopped(work);
}

static void check_view(const View *view, RequestText request)
{
    Work work = {.jobs = 2};
    Buffer text = lopsided(), expected = {0};
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
    assert_true(print(trace, &work, view, request, &expected));
    trace_free(trace);
    failing_raises(&work.stop);
    long point = 1;
    for (bool stopped = true; stopped; point += 1 + point / 40) {
        Buffer found = {0};
        trace = must_load(buffer_text(&text), 0, NULL, &work);
        failing_after(point);
        bool finished = print(trace, &work, view, request, &found);
        stopped = failing_after(0) <= 0;
        assert_true(finished != stopped);
        work.stop = false;
        found.count = 0;
        assert_true(print(trace, &work, view, request, &found));
        assert_string_equal(buffer_terminated(&found), buffer_terminated(&expected));
        buffer_free(&found);
        trace_free(trace);
    }
    failing_raises(NULL);
    assert_true(point > 20);
    buffer_free(&expected);
    buffer_free(&text);
}

TEST(views_are_right_after_a_stop)
{
    check_view(&STACK_VIEW, (RequestText){.collapse = "", .sort = "name", .limit = "50"});
    check_view(&COUNTERS_VIEW, (RequestText){.sort = "-value", .limit = "50"});
    check_view(&PROFILE_VIEW, (RequestText){.type = "50000001", .time = "10%..90%"});
    check_view(&TIMELINE_VIEW, (RequestText){.type = "Function stack", .unfold = "all"});
    check_view(&STATES_VIEW, (RequestText){.where = "start > 5", .by = "name"});
}

TEST(a_stopped_derivation_leaves_early_and_keeps_no_memory)
{
    Work work = {.jobs = 1};
    Buffer text = lopsided();
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
    TypeId stack = trace_type_from(trace, ORIGIN_STACK_EVENTS);
    Pool before = trace->cache->pool;
    Error error;
    failing_raises(&work.stop);
    failing_after(10);
    assert_false(derive_tracks(trace, &stack, 1, &work, &error));
    failing_raises(NULL);
    assert_int_equal(error.kind, ERROR_STOPPED);
    assert_in_range(work.done, 1, work.total / 2);
    assert_int_equal(cache_readiness(trace->cache, stack), TRACKS_MISSING);
    for (LaneId lane = 0; lane < trace->lanes.count; lane++)
        assert_null(trace_track(trace, lane, stack));
    assert_ptr_equal(trace->cache->pool.next, before.next);
    assert_int_equal(trace->cache->pool.slabs.count, before.slabs.count);
    trace_free(trace);
    buffer_free(&text);
}

typedef struct {
    Work work;
    size_t comparisons, stop_at;
} Counting;

static int by_value(const void *a, const void *b, void *context)
{
    Counting *counting = context;
    if (++counting->comparisons == counting->stop_at)
        counting->work.stop = true;
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns how many comparisons it took. */
static size_t sort_shuffled(size_t stop_at)
{
    enum { ITEMS = 200003, STEP = 7919 };
    Ids items = {0};
    for (uint32_t i = 0; i < ITEMS; i++)
        *PUSH(items) = i * STEP % ITEMS;
    Counting counting = {.stop_at = stop_at};
    SORT_UNTIL_STOPPED(items, by_value, &counting, &counting.work);
    if (stop_at)
        qsort_r(items.at, ITEMS, sizeof *items.at, by_value, &(Counting){0});
    for (uint32_t i = 0; i < ITEMS; i++)
        assert_int_equal(items.at[i], i);
    free(items.at);
    return counting.comparisons;
}

TEST(a_sort_gives_up_soon_and_loses_nothing)
{
    size_t all = sort_shuffled(0);
    assert_in_range(sort_shuffled(1), 1, all / 10);
    assert_in_range(sort_shuffled(all - 100000), 1, all - 90000);
}

RUN_TESTS(cmocka_unit_test(views_are_right_after_a_stop),
          cmocka_unit_test(a_stopped_derivation_leaves_early_and_keeps_no_memory),
          cmocka_unit_test(a_sort_gives_up_soon_and_loses_nothing))
