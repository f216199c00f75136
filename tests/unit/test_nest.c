/* Entries and exits that do not balance, against a model that knows the whole future. */
#include "tests/unit/check.h"
#include "trace/nest.h"

typedef struct {
    Name name;
    Time start, end;
    Status status;
    size_t around; /* the frame that was on top, or NO_ROW */
} Call;

typedef struct {
    ARRAY(Call) calls;
    size_t top;
} Model;

static bool model_leave(Model *model, Name name, Time time)
{
    Call *calls = model->calls.at;
    size_t found = model->top;
    while (found != NO_ROW && calls[found].name != name)
        found = calls[found].around;
    if (found == NO_ROW)
        return false;
    for (; model->top != found; model->top = calls[model->top].around) {
        calls[model->top].status = STATUS_UNCLOSED;
        calls[model->top].end = calls[model->top].start;
    }
    calls[found].status = STATUS_CLOSED;
    calls[found].end = time;
    model->top = calls[found].around;
    return true;
}

static size_t model_parent(const Model *model, size_t row)
{
    do
        row = model->calls.at[row].around;
    while (row != NO_ROW && model->calls.at[row].status == STATUS_UNCLOSED);
    return row;
}

static void compare(const Model *model, const Track *track)
{
    size_t count = model->calls.count, *depths = NEW(size_t, count), *sizes = NEW(size_t, count);
    Time *inner = NEW(Time, count);
    assert_int_equal(track->rows.count, count);
    for (size_t row = 0; row < count; row++) {
        const Call *call = &model->calls.at[row];
        size_t parent = model_parent(model, row);
        depths[row] = parent == NO_ROW ? 0 : depths[parent] + 1;
        assert_int_equal(state_name(track, row), call->name);
        assert_int_equal(state_start(track, row), call->start);
        assert_int_equal(state_end(track, row), call->end);
        assert_int_equal(state_status(track, row), call->status);
        assert_int_equal(state_parent(track, row), parent);
        assert_int_equal(state_depth(track, row), depths[row]);
    }
    for (size_t row = count; row--;) {
        assert_int_equal(state_after(track, row), row + 1 + sizes[row]);
        assert_int_equal(series_get(&track->rows, row, STATE_INNER), inner[row]);
        size_t parent = model_parent(model, row);
        if (parent != NO_ROW) {
            sizes[parent] += sizes[row] + 1;
            inner[parent] += state_end(track, row) - state_start(track, row);
        }
    }
    free(depths);
    free(sizes);
    free(inner);
}

static void play(Dice *dice, Nest *nest, Model *model, Time end)
{
    size_t names = 2 + dice_roll(dice, 200), entries = 48 + dice_roll(dice, 20),
           slips = 2 + dice_roll(dice, 100);
    for (Time time = 0; time < end; time += (Time)dice_roll(dice, 2)) {
        Name name = 1 + (Name)dice_roll(dice, names);
        if (dice_roll(dice, 100) < entries) {
            nest_push(nest, &(Entry){time, name, name});
            *PUSH(model->calls) = (Call){name, time, end, STATUS_OPEN, model->top};
            model->top = model->calls.count - 1;
            continue;
        }
        if (model->top != NO_ROW && dice_roll(dice, slips))
            name = model->calls.at[model->top].name;
        assert_int_equal(nest_leave(nest, time, name, 0, TEXT("")), model_leave(model, name, time));
    }
}

TEST(unclosed_stray_and_open_frames)
{
    Dice dice = {0};
    Nest nest = {0};
    for (int round = 0; round < 100; round++) {
        Pool pool = POOL_INITIALIZER;
        Track *track = track_new(&pool, 0, 0, STATE_COLUMNS, 2);
        Model model = {.top = NO_ROW};
        Time end = (Time)dice_roll(&dice, 1500);
        nest_begin(&nest, track);
        play(&dice, &nest, &model, end);
        nest_end(&nest, end);
        compare(&model, track);
        assert_int_equal(track->last_open, model.top);
        free(model.calls.at);
        track_free(track);
        pool_free(&pool);
    }
    nest_free(&nest);
}

RUN_TESTS(cmocka_unit_test(unclosed_stray_and_open_frames))
