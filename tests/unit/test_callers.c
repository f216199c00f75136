/* The turned call tree, against walking up from every call. */
#include "analysis/callers.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/main_type.h"

static uint32_t child_named(const CallTree *tree, uint32_t parent, Name name)
{
    for (uint32_t id = parent + 1; id < tree->at[parent].after; id = tree->at[id].after)
        if (tree->at[id].name == name)
            return id;
    fail_msg("a caller is missing");
    return CALL_ROOT;
}

static void check_turned(const CallTree *upright, const CallTree *turned, uint64_t deepest)
{
    CallNode *expected = NEW(CallNode, turned->count);
    for (const CallNode *call = upright->at + 1; call < upright->at + upright->count; call++) {
        uint32_t id = CALL_ROOT;
        const CallNode *caller = call;
        for (uint64_t depth = 0; call->self && caller != upright->at && depth <= deepest; depth++) {
            id = child_named(turned, id, caller->name);
            assert_int_equal(turned->at[id].depth, depth);
            expected[id].count += call->count;
            expected[id].total += call->self;
            caller = &upright->at[caller->parent];
        }
        expected[id].self += call->self;
    }
    for (size_t id = 1; id < turned->count; id++) {
        assert_true(expected[id].total > 0);
        assert_int_equal(turned->at[id].count, expected[id].count);
        assert_int_equal(turned->at[id].total, expected[id].total);
        assert_int_equal(turned->at[id].self, expected[id].self);
    }
    free(expected);
}

/* Folding names a node by its origin, so that must not depend on how deep the tree is made. */
static void check_origins(const CallTree *shallow, const CallTree *whole, uint64_t deepest)
{
    size_t next = 1;
    for (size_t id = 1; id < whole->count; id++)
        if (whole->at[id].depth <= deepest)
            assert_int_equal(shallow->at[next++].origin, whole->at[id].origin);
    assert_int_equal(next, shallow->count);
}

TEST(callers_are_as_found_from_every_call)
{
    Dice dice = {0};
    for (int round = 0; round < 60; round++) {
        Work work = {.jobs = 1 + dice_roll(&dice, 3)};
        Buffer text = (round % 2 ? sample_paje : sample_mpich)(&dice, 2000);
        Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
        TrackList tracks = {0};
        EACH (lane, trace->order)
            if (main_type_track(trace, *lane))
                *PUSH(tracks) = main_type_track(trace, *lane);
        CallTree trees[3];
        for (size_t i = 0; i < COUNT(trees); i++)
            trees[i] = calls_of(trace, &tracks, trace->kept, NULL, false, &work);
        assert_true(trees[0].count > 100);
        uint64_t deepest = dice_roll(&dice, 6);
        assert_true(callers_of(trace, &trees[1], DEPTH_LIMIT, &work, &(Error){0}));
        assert_true(callers_of(trace, &trees[2], deepest, &work, &(Error){0}));
        check_turned(&trees[0], &trees[1], DEPTH_LIMIT);
        check_turned(&trees[0], &trees[2], deepest);
        check_origins(&trees[2], &trees[1], deepest);
        for (size_t i = 0; i < COUNT(trees); i++)
            free(trees[i].at);
        free((void *)tracks.at);
        trace_free(trace);
        buffer_free(&text);
    }
}

RUN_TESTS(cmocka_unit_test(callers_are_as_found_from_every_call))
