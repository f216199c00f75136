/* The cells of the timeline, against a model that knows the state of every tick. */
#include "export/paint.h"
#include "tests/unit/check.h"
#include "trace/index.h"

#include <math.h>

enum { TICKS = 60000, VALUES = 5, RUNNING = 1 };

/* Value 0 is also the time that no state covers. */
static const char *const NAMES[VALUES] = {"Idle", "Running", "Waiting a message", "Blocking Send",
                                          "I/O"};
static const int NUMBERS[VALUES] = {0, 1, 3, 4, 12};

/* States of very different lengths, some with another inside. */
static Buffer random_trace(Dice *dice, uint8_t *value_at)
{
    static const size_t LONGEST[] = {1, 3, 20, 300, 4000};
    Buffer text = {0};
    buffer_format(&text, "#Paraver (01/01/27 at 00:00):%d_ns:1(1):1:1(1:1),0\n", TICKS);
    size_t kinds = 1 + dice_roll(dice, COUNT(LONGEST));
    for (size_t from = 0, to; from < TICKS; from = to) {
        size_t length = 1 + dice_roll(dice, LONGEST[dice_roll(dice, kinds)]),
               value = dice_roll(dice, 2) ? RUNNING : dice_roll(dice, VALUES);
        to = MIN(from + length, TICKS);
        memset(value_at + from, (int)value, to - from);
        if (value)
            buffer_format(&text, "1:1:1:1:1:%zu:%zu:%d\n", from, to, NUMBERS[value]);
        if (value && to - from > 2 && !dice_roll(dice, 4)) {
            size_t inner = from + 1 + dice_roll(dice, to - from - 2);
            value_at[inner] = (uint8_t)(1 + dice_roll(dice, VALUES - 1));
            buffer_format(&text, "1:1:1:1:1:%zu:%zu:%d\n", inner, inner + 1,
                          NUMBERS[value_at[inner]]);
        }
    }
    return text;
}

static size_t value_of(const Trace *trace, Name name)
{
    size_t value = 0;
    while (value < VALUES && !text_is(trace_text(trace, name), NAMES[value]))
        value++;
    assert_in_range(value, 0, VALUES - 1);
    return MIN(value, VALUES - 1);
}

/* The time of the largest value but one. */
static Time largest_but(const Time *times, size_t left_out)
{
    Time largest = 0;
    for (size_t value = 0; value < VALUES; value++)
        largest = value == left_out ? largest : MAX(largest, times[value]);
    return largest;
}

static bool is_background(const Time *times, size_t value)
{
    return times[RUNNING] ? value == RUNNING : times[value] == largest_but(times, VALUES);
}

static bool has_parts(const Time *times, Time all, size_t background, size_t bar, double share)
{
    return is_background(times, background) && bar != background &&
           times[bar] == largest_but(times, background) &&
           fabs(share - (double)(all - times[background]) / (double)all) < 1e-6;
}

typedef struct {
    size_t whole, bars, edges;
} Counts;

static void check_cell(const Trace *trace, const Slice *slice, uint32_t glyph, const Time *times,
                       Time all, Counts *counts)
{
    size_t value = value_of(trace, slice->name);
    if (largest_but(times, VALUES) == all) {
        assert_int_equal(times[value], all);
        assert_false(slice->share > 0 || slice->edge > 0);
        counts->whole++;
        return;
    }
    size_t other = value_of(trace, slice->other);
    if (slice->edge > 0) {
        assert_true(has_parts(times, all, value, other, 1 - (double)slice->edge) ||
                    has_parts(times, all, other, value, slice->edge));
        counts->edges++;
        return;
    }
    assert_true(has_parts(times, all, value, other, slice->share));
    double eighths = 8.0 * (double)(all - times[value]) / (double)all;
    assert_in_range(glyph, U'▁', U'▇');
    assert_true(fabs((double)(glyph - U'▀') - CLAMP(eighths, 1, 7)) <= 0.5 + 1e-6);
    counts->bars++;
}

static void check_picture(Scope *scope, size_t width, const uint8_t *value_at, Counts *counts)
{
    Picture picture = {.width = width, .height = 10, .focus = NO_LANE};
    assert_true(view_picture(&TIMELINE_VIEW, scope, NULL, &picture));
    assert_int_equal(picture.bands.count, 1);
    Canvas canvas = {0};
    canvas_reset(&canvas, (Display){.width = width, .height = 2});
    paint_bands(&canvas, 0, 2, &picture);
    Window window = scope->selection.window;
    for (size_t column = 0; column < picture.columns; column++) {
        Time times[VALUES] = {0}, from = window_part(window, column, picture.columns),
             to = MAX(window_part(window, column + 1, picture.columns), from + 1);
        for (Time tick = from; tick < to; tick++)
            times[value_at[tick]]++;
        const Glyph *glyph = canvas_at(&canvas, picture.gutter + column, picture.iteration_rows);
        check_cell(scope->trace, &picture.bands.at[0].slices[column], glyph->character, times,
                   to - from, counts);
    }
    canvas_free(&canvas);
    picture_free(&picture);
}

static void check_window(Trace *trace, Work *work, Dice *dice, const uint8_t *value_at,
                         Counts *counts)
{
    Arena arena = {0};
    size_t length = 1 + dice_roll(dice, TICKS >> dice_roll(dice, 10)),
           from = dice_roll(dice, TICKS - length + 1);
    RequestText request = {.type = "State",
                           .time = text_format(&arena, "%zuns..%zuns", from, from + length).at};
    Scope scope = {trace, .work = work, .error = &(Error){0}};
    assert_true(request_parse(&scope.request, &request, &arena, scope.error) && scope_open(&scope));
    check_picture(&scope, 30 + dice_roll(dice, 170), value_at, counts);
    scope_close(&scope);
    arena_free(&arena);
}

TEST(a_cell_has_the_shares_of_its_records)
{
    Dice dice = {0};
    Counts counts = {0};
    uint8_t *value_at = NEW(uint8_t, TICKS);
    for (size_t round = 0; round < 30; round++) {
        Work work = {.jobs = 2};
        Buffer text = random_trace(&dice, value_at);
        Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
        if (round % 2)
            index_all_tracks(trace, &work);
        for (size_t i = 0; i < 20; i++)
            check_window(trace, &work, &dice, value_at, &counts);
        trace_free(trace);
        buffer_free(&text);
    }
    free(value_at);
    assert_true(counts.whole > 1000 && counts.bars > 1000 && counts.edges > 100);
}

RUN_TESTS(cmocka_unit_test(a_cell_has_the_shares_of_its_records))
