/* The waits of a trace are worked out once and kept, but only if they are whole. */
#include "analysis/useful.h"
#include "analysis/waits.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

static size_t count_waits(const Waits *waits)
{
    size_t count = 0;
    assert_non_null(waits);
    for (size_t lane = 0; lane < waits->lanes; lane++)
        count += waits->of_lane[lane].count;
    return count;
}

TEST(a_stopped_search_is_not_kept)
{
    Work work = {.jobs = 2};
    Error error = {0};
    Buffer text = sample_paraver(&(Dice){0}, 5000);
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work),
          *fresh = must_load(buffer_text(&text), 0, NULL, &work);
    size_t expected = count_waits(waits_of(fresh, &work, &error));
    assert_true(expected > 0);
    /* With the calls made beforehand, it is the search itself that meets the stop. */
    assert_true(mpi_prepare(trace, &work, &error));
    assert_null(waits_of(trace, &(Work){.jobs = 2, .stop = true}, &error));
    assert_int_equal(error.kind, ERROR_STOPPED);
    const Waits *waits = waits_of(trace, &work, &error);
    assert_int_equal(count_waits(waits), expected);
    assert_ptr_equal(waits_of(trace, &work, &error), waits);
    trace_free(trace);
    trace_free(fresh);
    buffer_free(&text);
}

RUN_TESTS(cmocka_unit_test(a_stopped_search_is_not_kept))
