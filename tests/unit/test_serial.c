/* Serial sections, against a look at every lane in every tick. */
#include "analysis/serial.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/main_type.h"

static Name name_at(const Track *track, Time time)
{
    size_t row = track_at(track, time);
    return row == NO_ROW ? NO_NAME : state_name(track, row);
}

static bool is_alone(const UsefulTracks *useful, size_t which, Time time, bool any_activity)
{
    for (size_t i = 0; i < useful->tracks.count; i++) {
        const Track *track = useful->tracks.at[i];
        const Lane *lane = &useful->trace->lanes.at[track->lane];
        Name name = name_at(track, time);
        bool active = any_activity && name && trace_role(useful->trace, name) != ROLE_IDLE;
        if (i != which && time >= lane->start && time < lane->end &&
            (active || useful_is(useful, track, name)))
            return false;
    }
    return true;
}

/* Adds the runs of ticks in which the lane is alone. If only computing counts, a short run is
 * looked at again. */
static void add_runs(const UsefulTracks *useful, size_t which, Window stretch, bool any_activity,
                     Serial *serial)
{
    Time whole = stretch.to - stretch.from;
    for (Time from = stretch.from, to; from < stretch.to; from = to + 1) {
        for (to = from; to < stretch.to && is_alone(useful, which, to, any_activity);)
            to++;
        if (!any_activity && to - from < whole - whole / 10) {
            add_runs(useful, which, (Window){from, to}, true, serial);
            continue;
        }
        bool longest = to - from > serial->to - serial->from;
        *serial = (Serial){serial->total + to - from, longest ? from : serial->from,
                           longest ? to : serial->to};
    }
}

static Time next_change(const Track *track, Time time, Time limit)
{
    for (size_t row = 0; row < track->rows.count; row++) {
        limit = state_start(track, row) > time ? MIN(limit, state_start(track, row)) : limit;
        limit = state_end(track, row) > time ? MIN(limit, state_end(track, row)) : limit;
    }
    return limit;
}

static Serial serial_plainly(const UsefulTracks *useful, size_t which, Window window)
{
    const Track *track = useful->tracks.at[which];
    Serial serial = {0};
    for (Time from = window.from, to; from < window.to; from = to) {
        to = next_change(track, from, window.to);
        if (useful_is(useful, track, name_at(track, from)))
            add_runs(useful, which, (Window){from, to}, false, &serial);
    }
    return serial;
}

/* Gives the states random roles, and some lanes a shorter life. */
static UsefulTracks random_useful(Dice *dice, Trace *trace)
{
    static const Role ROLES[] = {ROLE_COMPUTE, ROLE_IDLE, ROLE_IDLE, ROLE_SEND, ROLE_NONE};
    for (Name name = 1; name < trace->names.list.count; name++)
        trace->names.list.at[name].role = (uint8_t)PICK(dice, ROLES);
    UsefulTracks useful = {.trace = trace, .outside_mpi = dice_roll(dice, 2)};
    EACH (id, trace->order) {
        Lane *lane = &trace->lanes.at[*id];
        lane->start += dice_roll(dice, 3) ? 0 : (Time)dice_roll(dice, 300);
        lane->end -= dice_roll(dice, 3) ? 0 : (Time)dice_roll(dice, 300);
        if (main_type_track(trace, *id))
            *PUSH(useful.tracks) = main_type_track(trace, *id);
    }
    return useful;
}

TEST(serial_time_is_as_counted_tick_by_tick)
{
    size_t found_some = 0;
    Dice dice = {0};
    for (int round = 0; round < 300; round++) {
        Work work = {.jobs = 1};
        Buffer text = (round % 2 ? sample_paje : sample_paraver)(&dice, 600);
        Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
        UsefulTracks useful = random_useful(&dice, trace);
        size_t which = dice_roll(&dice, useful.tracks.count);
        Window window =
            trace_clip(trace, (Time)dice_roll(&dice, 100), 300 + (Time)dice_roll(&dice, 500));
        Serial found = serial_of(&useful, which, window, &work),
               expected = serial_plainly(&useful, which, window);
        assert_int_equal(found.total, expected.total);
        assert_int_equal(found.to - found.from, expected.to - expected.from);
        assert_true(!found.total || is_alone(&useful, which, found.from, false));
        found_some += found.total > 0;
        useful_free(&useful);
        trace_free(trace);
        buffer_free(&text);
    }
    assert_true(found_some > 150);
}

RUN_TESTS(cmocka_unit_test(serial_time_is_as_counted_tick_by_tick))
