/* Iterations that a producer marks by the names of states, and the quartiles of times. */
#include "analysis/iterations.h"
#include "analysis/loop.h"
#include "tests/unit/check.h"

static const char STEPS[] = "#Paraver (01/01/27 at 00:00):100_ns:1(1):1:1(1:1),0\n"
                            "1:0:1:1:1:0:10:1\n1:0:1:1:1:10:30:20\n1:0:1:1:1:30:35:1\n"
                            "1:0:1:1:1:35:60:21\n1:0:1:1:1:60:100:1\n"
                            "\fSTATES\n1 Running\n20 Step#7\n21 Step#8\n";

TEST(marked_states_are_the_iterations)
{
    Work work = {.jobs = 2};
    Trace *trace = must_load(text_of(STEPS), 0, NULL, &work);
    EACH (name, trace->names.list)
        name->is_iteration = text_starts(name->text, "Step#");
    const Iterations *found = iterations_of(trace, NULL, &work, &(Error){0});
    assert_non_null(found);
    assert_int_equal(found->count, 2);
    assert_memory_equal(found->edges, ((Time[]){10, 35, 60}), 3 * sizeof(Time));
    assert_ptr_equal(found, iterations_of(trace, NULL, &work, &(Error){0}));
    trace_free(trace);
}

TEST(a_quartile_has_its_share_below_it)
{
    Dice dice = {0};
    for (size_t round = 0; round < 500; round++) {
        Times times = {0};
        for (size_t count = 1 + dice_roll(&dice, 40); count; count--)
            *PUSH(times) = (Time)dice_roll(&dice, 1 + round % 30);
        size_t quarters = round % 5, place = (times.count - 1) * quarters / 4, below = 0, up_to = 0;
        Time found = times_quartile(&times, quarters);
        EACH (time, times) {
            below += *time < found;
            up_to += *time <= found;
        }
        assert_true(below <= place && place < up_to);
        free(times.at);
    }
}

RUN_TESTS(cmocka_unit_test(marked_states_are_the_iterations),
          cmocka_unit_test(a_quartile_has_its_share_below_it))
