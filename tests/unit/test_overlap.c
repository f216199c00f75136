/* The rows that overlap a window, against trying every row. */
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/overlap.h"

static bool overlaps_plainly(const Track *track, TypeKind kind, size_t row, Window window)
{
    Time start = state_start(track, row), end = kind == KIND_EVENT ? start : state_end(track, row);
    /* A message that arrives just as the window begins belongs to it. */
    return window_overlaps(window, start, kind == KIND_MESSAGE ? end + 1 : end);
}

/* Returns how many rows were carried. */
static size_t check_window(const Track *track, TypeKind kind, Window window, size_t skip_to)
{
    Overlap overlap = kind == KIND_MESSAGE ? overlap_of_messages(track, window)
                      : kind == KIND_EVENT ? overlap_of_events(track, window)
                                           : overlap_of_intervals(track, window);
    size_t found, carried = overlap.carried.count;
    overlap_skip_to(&overlap, skip_to);
    for (size_t row = skip_to; row < track->rows.count; row++) {
        if (!overlaps_plainly(track, kind, row, window))
            continue;
        assert_true(overlap_next(&overlap, &found));
        assert_int_equal(found, row);
    }
    assert_false(overlap_next(&overlap, &found));
    overlap_free(&overlap);
    return carried;
}

static void check_sampler(Sampler *sample)
{
    Dice dice = {0};
    Buffer text = sample(&dice, 3000);
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &(Work){.jobs = 2});
    TrackList tracks = all_tracks(trace);
    size_t length = (size_t)(trace->end - trace->start), carried = 0;
    EACH (track, tracks) {
        for (int round = 0; round < 100; round++) {
            Time from = trace->start + (Time)dice_roll(&dice, length);
            Time to = from + (Time)dice_roll(&dice, round % 2 ? length : 9);
            carried += check_window(*track, trace->types.at[(*track)->type].kind,
                                    trace_clip(trace, from, to),
                                    round % 3 ? 0 : dice_roll(&dice, (*track)->rows.count + 1));
        }
    }
    assert_true(carried > 0);
    free((void *)tracks.at);
    trace_free(trace);
    buffer_free(&text);
}

TEST(flat_states_events_and_messages)
{
    check_sampler(sample_paraver);
}

TEST(nested_states_and_counters)
{
    check_sampler(sample_paje);
}

TEST(unclosed_and_stray_frames)
{
    check_sampler(sample_mpich);
}

RUN_TESTS(cmocka_unit_test(flat_states_events_and_messages),
          cmocka_unit_test(nested_states_and_counters), cmocka_unit_test(unclosed_and_stray_frames))
