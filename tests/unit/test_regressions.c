/* Replays what the fuzzers found. A fault may lie in any view, so each input gets many seeds.
 * Most faults show only under the sanitizers. */
#include "tests/fuzz/exercise.h"
#include "tests/unit/check.h"

#include <glob.h>

/* Those that are refused with every seed. */
static size_t count_refused(const char *pattern, uint64_t seeds)
{
    glob_t found;
    size_t refused = 0;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        Buffer input = fixture_read(*path);
        *strrchr(*path, '/') = '\0';
        bool accepted = false;
        for (uint64_t seed = 0; seed < seeds; seed++)
            accepted |= exercise(strrchr(*path, '/') + 1, buffer_text(&input), seed);
        refused += !accepted;
        buffer_free(&input);
    }
    globfree(&found);
    return refused;
}

TEST(seeds_are_accepted)
{
    assert_int_equal(count_refused("tests/fuzz/seeds/*/*", 40), 0);
}

TEST(finds_are_accepted)
{
    assert_int_equal(count_refused("tests/fuzz/regressions/*/*", 150), 0);
}

TEST(an_empty_call_keeps_the_caller_that_ends_with_it)
{
    Work work = {.jobs = 1};
    Buffer text = fixture_read("tests/fuzz/regressions/mpich/empty-call-at-window-start");
    Trace *trace = must_load(buffer_text(&text), 0, NULL, &work);
    Buffer found = must_print(trace, &work, &CALLS_VIEW,
                              (RequestText){.time = "1s..", .columns = "name,depth,count"});
    assert_spelled(&found, "name,depth,count\nouter,0,0\nempty,1,1\n");
    trace_free(trace);
    buffer_free(&text);
}

RUN_TESTS(cmocka_unit_test(an_empty_call_keeps_the_caller_that_ends_with_it),
          cmocka_unit_test(seeds_are_accepted), cmocka_unit_test(finds_are_accepted))
