/* The quick ways to find a track, a place in it and an order, against the plain ones. */
#include "base/sort.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/cursor.h"
#include "trace/main_type.h"

TEST(a_cursor_finds_what_a_search_does)
{
    Dice dice = {0};
    for (int round = 0; round < 20; round++) {
        Buffer text = (round % 2 ? sample_paje : sample_mpich)(&dice, 3000);
        Trace *trace = must_load(buffer_text(&text), 0, NULL, &(Work){.jobs = 1});
        const Track *track = main_type_track(trace, LAST(trace->order));
        TrackCursor cursor = {0};
        for (Time time = 0; time < trace->end;
             time += ((Time)dice_roll(&dice, 9) - 1) * trace->resolution) {
            TrackPoint found = track_cursor_move(&cursor, track, time),
                       expected = track_point(track, time, 0);
            assert_int_equal(found.row, expected.row);
            assert_int_equal(found.top, expected.top);
        }
        trace_free(trace);
        buffer_free(&text);
    }
}

typedef struct {
    Work work;
    size_t comparisons, stop_at;
} Counting;

static int by_key(const void *a, const void *b, void *context)
{
    Counting *counting = context;
    if (++counting->comparisons == counting->stop_at)
        counting->work.stop = true;
    return ORDER(((const Keyed *)a)->key, ((const Keyed *)b)->key);
}

TEST(a_stopped_sort_ends_soon_and_loses_nothing)
{
    enum { ITEMS = 100001, SOON = 1 << 18 };
    const size_t stops[] = {0, 1, 400000, 1500000};
    for (size_t round = 0; round < COUNT(stops); round++) {
        Dice dice = {0};
        Keyed *items = NEW(Keyed, ITEMS);
        for (size_t i = 0; i < ITEMS; i++)
            items[i] = (Keyed){(int64_t)dice_roll(&dice, ITEMS), i};
        Counting counting = {.stop_at = stops[round]};
        bool whole =
            sort_until_stopped(items, ITEMS, sizeof *items, by_key, &counting, &counting.work);
        assert_int_equal(whole, !counting.work.stop);
        assert_true(whole || counting.comparisons < stops[round] + SOON);
        bool *seen = NEW(bool, ITEMS);
        for (size_t i = 0; i < ITEMS; i++) {
            assert_true(!whole || !i || items[i - 1].key <= items[i].key);
            assert_false(seen[items[i].item]);
            seen[items[i].item] = true;
        }
        free(seen);
        free(items);
    }
}

RUN_TESTS(cmocka_unit_test(a_cursor_finds_what_a_search_does),
          cmocka_unit_test(a_stopped_sort_ends_soon_and_loses_nothing))
