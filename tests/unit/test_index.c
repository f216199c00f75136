/* Window totals, with and without the index, against painting every tick. */
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/derive.h"
#include "trace/index.h"

typedef struct {
    Stat stat;
    Time self;
} Expected;

static void count_row(const Track *track, size_t row, Window window, Stat *stat)
{
    Time length = window_clip(window, state_start(track, row), state_end(track, row));
    stat->count++;
    if (state_status(track, row) == STATUS_UNCLOSED)
        return;
    stat->shortest = stat->timed++ ? MIN(stat->shortest, length) : length;
    stat->longest = MAX(stat->longest, length);
    stat->sum += length;
}

/* A state follows those around it, so the last to paint a tick is the innermost. */
static Expected *scan_plainly(const Track *track, Window window, size_t names)
{
    size_t ticks = (size_t)(window.to - window.from);
    Expected *expected = NEW(Expected, names);
    Name *innermost = NEW(Name, ticks);
    bool *covered = NEW(bool, ticks *names);
    for (size_t row = 0; row < track->rows.count; row++) {
        Name name = state_name(track, row);
        Time start = state_start(track, row), end = state_end(track, row);
        if (window_overlaps(window, start, end))
            count_row(track, row, window, &expected[name].stat);
        for (Time time = MAX(start, window.from); time < MIN(end, window.to); time++) {
            size_t tick = (size_t)(time - window.from);
            innermost[tick] = name;
            expected[name].stat.total += !covered[name * ticks + tick];
            covered[name * ticks + tick] = true;
        }
    }
    for (size_t tick = 0; tick < ticks; tick++)
        expected[innermost[tick]].self++;
    free(innermost);
    free(covered);
    return expected;
}

static void check_stat(Stat found, Stat expected)
{
    found = found.seen ? found : (Stat){0};
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.timed, expected.timed);
    assert_int_equal(found.sum, expected.sum);
    assert_int_equal(found.total, expected.total);
    assert_int_equal(found.longest, expected.longest);
    assert_int_equal(found.timed ? found.shortest : 0, expected.shortest);
}

static void check_window(const Trace *trace, const Track *track, Window window, size_t names,
                         size_t near)
{
    Expected *expected = scan_plainly(track, window, names);
    Tally *tallies = tallies_new(trace, 2);
    tally_stats(&tallies[0], track, window);
    tally_self(&tallies[1], track, track_point(track, window.from, near),
               track_point(track, window.to, near));
    for (Name name = 0; name < names; name++) {
        assert_int_equal(tallies[0].self[name], expected[name].self);
        assert_int_equal(tallies[1].self[name], expected[name].self);
        if (name)
            check_stat(tallies[0].stats[name], expected[name].stat);
    }
    Stat gaps = tallies[0].stats[NO_NAME];
    assert_int_equal(gaps.seen ? gaps.total : 0, expected[NO_NAME].self);
    tallies_free(tallies, 2);
    free(expected);
}

static Window random_window(Dice *dice, const Trace *trace)
{
    size_t length = (size_t)(trace->end - trace->start);
    Time from = trace->start + (Time)dice_roll(dice, length >> dice_roll(dice, 3));
    return trace_clip(trace, from, from + (Time)dice_roll(dice, dice_roll(dice, 3) ? length : 9));
}

/* Returns how many of the tracks have an index. */
static size_t check_tracks(Dice *dice, const Trace *trace)
{
    size_t indexed = 0;
    TrackList tracks = all_tracks(trace);
    EACH (track, tracks) {
        if (trace->types.at[(*track)->type].kind != KIND_STATE)
            continue;
        indexed += cache_index(trace->cache, *track) != NULL;
        for (int round = 0; round < 6; round++)
            check_window(trace, *track, round ? random_window(dice, trace) : trace->kept,
                         trace->names.list.count, dice_roll(dice, (*track)->rows.count + 1));
    }
    free((void *)tracks.at);
    return indexed;
}

static void check_sampler(Sampler *sample)
{
    for (Dice dice = {0}; dice.state < 150000;) {
        Work work = {.jobs = 1 + dice_roll(&dice, 4)};
        Buffer text = sample(&dice, dice_roll(&dice, 2) ? 2500 : 32000);
        Trace *trace = must_load(buffer_text(&text), 1000 + dice_roll(&dice, 9000), NULL, &work);
        Ids derived = {0};
        for (TypeId id = 0; id < trace->types.count; id++)
            if (trace->types.at[id].kind == KIND_STATE && trace->types.at[id].used)
                *PUSH(derived) = id;
        assert_true(derive_tracks(trace, derived.at, derived.count, &work, &(Error){0}));
        assert_int_equal(check_tracks(&dice, trace), 0);
        index_all_tracks(trace, &work);
        assert_true(check_tracks(&dice, trace) > 0);
        free(derived.at);
        trace_free(trace);
        buffer_free(&text);
    }
}

TEST(flat_and_derived_states)
{
    check_sampler(sample_paraver);
}

TEST(nested_states)
{
    check_sampler(sample_paje);
}

TEST(unclosed_and_stray_frames)
{
    check_sampler(sample_mpich);
}

RUN_TESTS(cmocka_unit_test(flat_and_derived_states), cmocka_unit_test(nested_states),
          cmocka_unit_test(unclosed_and_stray_frames))
