/* How a trace is read changes nothing that is shown: not blocks, not threads, not --only. */
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

#include <stdio.h>

enum { SEEDS = 24 };

typedef struct {
    const View *view;
    const char *type, *by, *columns;
} Listing;

/* Each list ends with a NULL view. */
static const Listing COMMON[] = {{&STATES_VIEW},
                                 {&EVENTS_VIEW},
                                 {&PROFILE_VIEW},
                                 {&PROFILE_VIEW, .by = "lane"},
                                 {&STACK_VIEW, .columns = "lane,depth,name,start,end,status,line"},
                                 {&CALLS_VIEW},
                                 {&WHERE_VIEW},
                                 {&HISTOGRAM_VIEW},
                                 {NULL}},
                     TRAFFIC[] = {{&MESSAGES_VIEW}, {&MATRIX_VIEW}, {&COUNTERS_VIEW}, {NULL}},
                     DERIVED[] = {{&STATES_VIEW, "MPI call"},
                                  {&PROFILE_VIEW, "MPI call"},
                                  {&PROFILE_VIEW, "60000019"},
                                  {&EFFICIENCY_VIEW},
                                  {NULL}},
                     MARKS[] = {{&STATES_VIEW, "Mark"}, {NULL}},
                     MEMORY[] = {{&MEMORY_VIEW},
                                 {&MEMORY_VIEW, .by = "sample"},
                                 {&COUNTERS_VIEW},
                                 {NULL}},
                     TRIALS[] = {{&TRIALS_VIEW}, {&CRASHES_VIEW}, {NULL}};

/* The listings end with NULL. */
static void compare_loads(Dice *dice, Text text, RequestText request,
                          const Listing *const *listings)
{
    Work alone = {.jobs = 1}, work = {.jobs = 1 + dice_roll(dice, 4)};
    Trace *whole = must_load(text, 0, NULL, &alone);
    Trace *part = must_load(text, 200 + dice_roll(dice, 3000),
                            request.rank || request.time ? &request : NULL, &work);
    assert_true(part->trimmed || !request.rank);
    for (; *listings; listings++) {
        for (const Listing *listing = *listings; listing->view; listing++) {
            request.type = listing->type;
            request.by = listing->by;
            request.columns = listing->columns;
            Buffer found = must_print(part, &work, listing->view, request),
                   expected = must_print(whole, &alone, listing->view, request);
            char what[200];
            snprintf(what, sizeof what, "%s --type '%s' --rank '%s' --time '%s'",
                     listing->view->name, text_of(request.type).at, text_of(request.rank).at,
                     text_of(request.time).at);
            assert_same_lines(&found, &expected, what);
        }
    }
    trace_free(whole);
    trace_free(part);
}

static void check_sampler(Sampler *sample, const char *unit, const Listing *const *listings)
{
    static const char *const RANKS[] = {NULL, NULL, "2", "0,3", "^1"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Dice dice = {seed << 32};
        size_t records = seed % 4 ? 200 : 4000, from = dice_roll(&dice, records / 2);
        Buffer text = sample(&dice, records);
        char time[64];
        snprintf(time, sizeof time, "%zu..%zu%s", from, from + dice_roll(&dice, records / 4), unit);
        RequestText request = {.rank = PICK(&dice, RANKS), .time = seed % 3 ? time : NULL};
        compare_loads(&dice, buffer_text(&text), request, listings);
        buffer_free(&text);
    }
}

TEST(paraver)
{
    check_sampler(sample_paraver, "ns", (const Listing *[]){COMMON, TRAFFIC, DERIVED, NULL});
}

TEST(paje)
{
    check_sampler(sample_paje, "ns", (const Listing *[]){COMMON, TRAFFIC, MARKS, NULL});
}

TEST(mpich)
{
    check_sampler(sample_mpich, "ns", (const Listing *[]){COMMON, NULL});
}

TEST(frss)
{
    check_sampler(sample_frss, "us", (const Listing *[]){MEMORY, NULL});
}

/* These have neither ranks nor times to select. */
TEST(fault_injection_logs)
{
    static const char *const PATHS[] = {
        "tests/data/campaign.log", "tests/data/sassifi/stencil/results-igid0.bfm0.80.txt",
        "tests/data/nvbitfi/heat/results-modeinst_value-igid7.bfm0.60.txt"};
    Dice dice = {0};
    for (size_t round = 0; round < 4 * COUNT(PATHS); round++) {
        Buffer text = fixture_read(PATHS[round % COUNT(PATHS)]);
        compare_loads(&dice, buffer_text(&text), (RequestText){0},
                      (const Listing *[]){TRIALS, NULL});
        buffer_free(&text);
    }
}

TEST(self_time_that_needs_dropped_records_is_left_empty)
{
    Work work = {.jobs = 1};
    RequestText request = {.time = "1.1s..1.7s", .rank = "0", .columns = "name,self"};
    Buffer text = fixture_read("tests/fuzz/seeds/paje/all-records");
    request.type = "MPI_STATE";
    Trace *trace = must_load(buffer_text(&text), 0, &request, &work);
    Buffer found = must_print(trace, &work, &STACK_VIEW, request);
    assert_spelled(&found, "name,self_ns\nmain,\nPMPI_Send,250000000\n");
    trace_free(trace);
    buffer_free(&text);
}

static size_t count_rows(Text text, const RequestText *only)
{
    Work work = {.jobs = 2};
    Trace *trace = must_load(text, 0, only, &work);
    TrackList tracks = trace_tracks(trace);
    size_t rows = 0;
    EACH (track, tracks)
        rows += (*track)->rows.count;
    free((void *)tracks.at);
    trace_free(trace);
    return rows;
}

TEST(only_keeps_little)
{
    Sampler *const samplers[] = {sample_paraver, sample_paje, sample_mpich};
    for (size_t i = 0; i < COUNT(samplers); i++) {
        Buffer text = samplers[i](&(Dice){0}, 20000);
        size_t all = count_rows(buffer_text(&text), NULL);
        assert_in_range(count_rows(buffer_text(&text), &(RequestText){.rank = "1"}), 1, all / 3);
        assert_in_range(count_rows(buffer_text(&text), &(RequestText){.time = "10us..10.1us"}), 1,
                        all / 10);
        buffer_free(&text);
    }
}

RUN_TESTS(cmocka_unit_test(only_keeps_little),
          cmocka_unit_test(self_time_that_needs_dropped_records_is_left_empty),
          cmocka_unit_test(paraver), cmocka_unit_test(paje), cmocka_unit_test(mpich),
          cmocka_unit_test(frss), cmocka_unit_test(fault_injection_logs))
