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
    Work alone = {.jobs = 1}, work = {.jobs = 1 + dice_roll(dice, 9)};
    Trace *whole = must_load(text, 0, NULL, &alone);
    LoadOptions small = {.limits = {.block_bytes = 200 + dice_roll(dice, 3000),
                                    .direct_tracks = dice_roll(dice, 3),
                                    .many_tracks = dice_roll(dice, 2)}};
    Trace *part = fixture_load(text, small, request.rank || request.time ? &request : NULL, &work,
                               &(Error){0});
    assert_non_null(part);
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

TEST(chrome)
{
    check_sampler(sample_chrome, "ns", (const Listing *[]){COMMON, TRAFFIC, NULL});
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
    TrackList tracks = all_tracks(trace);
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

static void assert_same_views(Trace *found, Trace *expected, const Listing *listing)
{
    Work work = {.jobs = 1};
    for (; listing->view; listing++) {
        RequestText request = {.by = listing->by, .columns = listing->columns};
        Buffer left = must_print(found, &work, listing->view, request),
               right = must_print(expected, &work, listing->view, request);
        assert_same_lines(&left, &right, listing->view->name);
    }
}

TEST(a_load_stops_before_memory_runs_out)
{
    Work work = {.jobs = 2};
    Error error = {0};
    Buffer text = sample_paraver(&(Dice){0}, 4000);
    LoadOptions options = {.limits = {.block_bytes = 500, .reserve_bytes = UINT64_MAX}};
    assert_null(fixture_load(buffer_text(&text), options, NULL, &work, &error));
    assert_non_null(strstr(error.message, "stopped before running into"));
    options.limits.reserve_bytes = 1;
    Trace *trace = fixture_load(buffer_text(&text), options, NULL, &work, &error);
    assert_non_null(trace);
    trace_free(trace);
    buffer_free(&text);
}

/* Global, because a format's hooks have no context. */
static size_t paje_attempts;

static void *count_attempt(Builder *builder, const LoadOptions *options)
{
    paje_attempts++;
    return PAJE.begin(builder, options);
}

/* Changes of two lanes' states, often several at one instant. One in `late_odds` is late. */
static Buffer paje_with_late_lines(Dice *dice, size_t late_odds, bool late_pops)
{
    Buffer text = sample_paje(dice, 0);
    buffer_string(&text, "%EventDef PajeResetState rst\n% Time date\n% Type string\n"
                         "% Container string\n%EndEventDef\n");
    size_t depths[2] = {0};
    for (size_t line = 0, time = 100; line < 600; line++, time += dice_roll(dice, 2)) {
        size_t lane = dice_roll(dice, 2), choice = dice_roll(dice, 12), *depth = &depths[lane];
        if (line == 590 || !dice_roll(dice, late_odds)) {
            buffer_format(&text, late_pops ? "pop %zu S r%zu\n" : "psh %zu S r%zu late\n",
                          time - 20 - dice_roll(dice, 50), lane);
        } else if (choice < 5 && *depth) {
            buffer_format(&text, "pop %zu S r%zu\n", time, lane);
            --*depth;
        } else if (choice == 5) {
            buffer_format(&text, "rst %zu S r%zu\n", time, lane);
            *depth = 0;
        } else {
            buffer_format(&text, "%s %zu S r%zu f%zu\n", choice < 8 ? "set" : "psh", time, lane,
                          dice_roll(dice, 4));
            *depth = choice < 8 ? 1 : *depth + 1;
        }
    }
    return text;
}

/* A late pop may leave an earlier one with nothing to close, and only a second reading knows that
 * one's line. A load that keeps a part never nests directly, so it gives what is expected. */
TEST(a_late_paje_line_costs_no_second_reading)
{
    static const Listing SHOWN_STATES[] = {
        {&STACK_VIEW, .columns = "lane,depth,name,start,end,status"},
        {&PROBLEMS_VIEW, .columns = "kind,count,line"},
        {NULL}};
    Format counted = PAJE;
    counted.begin = count_attempt;
    for (uint64_t seed = 0; seed < 8 * (uint64_t)SEEDS; seed++) {
        Dice dice = {seed << 32};
        Work work = {.jobs = 1 + seed % 3};
        bool late_pops = seed % 4 == 3;
        Buffer text = paje_with_late_lines(&dice, seed % 2 ? 150 : 100000, late_pops);
        LoadOptions options = {.limits.block_bytes = 900,
                               .formats = (const Format *[]){&counted, NULL}};
        paje_attempts = 0;
        Trace *found = fixture_load(buffer_text(&text), options, NULL, &work, &(Error){0});
        assert_non_null(found);
        assert_in_range(paje_attempts, 1, 1 + late_pops);
        assert_true(problems_count(&found->problems, PROBLEM_LATE));
        Trace *expected = must_load(buffer_text(&text), 0, &(RequestText){0}, &work);
        assert_same_views(found, expected, SHOWN_STATES);
        trace_free(found);
        trace_free(expected);
        buffer_free(&text);
    }
}

static void write_file(const char *directory, size_t number, Text text)
{
    char path[200];
    snprintf(path, sizeof path, "%s/%03zu.log", directory, number);
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(text.at, 1, text.size, file), text.size);
    fclose(file);
}

/* Each rank logs the same times, so only the order of the files orders the lines of other text. */
TEST(many_files_are_read_at_once_and_in_order)
{
    enum { FILES = 70 };
    char directory[] = "/tmp/ranklet-files-XXXXXX";
    Paths paths = {&(const char *){mkdtemp(directory)}, 1, 1};
    Buffer log = {0}, expected = {0};
    buffer_string(&expected, "name\n");
    for (size_t rank = 0; rank < FILES; rank++) {
        log.count = 0;
        for (size_t call = 0; call < 2 * (1 + rank % 9); call++)
            buffer_format(&log, "0\t%zu\t7f[%zu]\t1\t0.%06zu\ta.c\t1\t%s f\n", rank, 100 + rank,
                          call / 18, call % 2 ? "Leaving" : "Entering");
        buffer_format(&log, "said by %zu\n", rank);
        buffer_format(&expected, "said by %zu\n", rank);
        write_file(directory, rank, buffer_text(&log));
    }
    Work work = {.jobs = 4};
    Error error;
    LoadOptions options = {.limits.block_bytes = 200};
    Trace *trace = load_trace(&paths, &options, &work, &error);
    assert_int_equal(trace->ranks, FILES);
    Buffer found = must_print(trace, &work, &EVENTS_VIEW, (RequestText){.columns = "name"});
    assert_same_lines(&found, &expected, "other text");
    trace_free(trace);

    write_file(directory, FILES, TEXT("0\t3\t7f[999]\t1\t0.000000\ta.c\t1\tEntering f\n"));
    assert_null(load_trace(&paths, &options, &work, &error));
    assert_int_equal(error.kind, ERROR_TWO_RUNS);
    buffer_free(&log);
    remove_tree(directory);
}

/* The blocks are large enough to hold whole trials and whole blocks of rows, and the pieces small
 * enough that a thread meets many files. */
TEST(campaigns_in_many_files_do_not_depend_on_threads)
{
    static const char *const PATHS[] = {
        "tests/data/campaign.log", "tests/data/sassifi/stencil/results-igid0.bfm0.80.txt",
        "tests/data/nvbitfi/stencil/results-modeinst_value-igid7.bfm0.100.txt"};
    for (size_t i = 0; i < COUNT(PATHS); i++) {
        char directory[] = "/tmp/ranklet-files-XXXXXX";
        Paths paths = {&(const char *){mkdtemp(directory)}, 1, 1};
        Buffer one = fixture_read(PATHS[i]), several = {0};
        for (size_t file = 0; file < 6; file++) {
            /* Each begins differently, or it would be left out as a copy of the next one's start.
             */
            several.count = 0;
            buffer_format(&several, "%.*s", (int)file, "\n\n\n\n\n");
            for (size_t copy = 0; copy <= file; copy++)
                buffer_add(&several, buffer_text(&one));
            write_file(directory, file, buffer_text(&several));
        }
        Error error;
        Trace *by_line = load_trace(&paths, &(LoadOptions){.limits.block_bytes = 60},
                                    &(Work){.jobs = 1}, &error);
        Trace *at_once = load_trace(&paths, &(LoadOptions){.limits.block_bytes = 70000},
                                    &(Work){.jobs = 5}, &error);
        assert_int_equal(at_once->campaigns.count, 6);
        assert_same_views(at_once, by_line, TRIALS);
        trace_free(by_line);
        trace_free(at_once);
        buffer_free(&one);
        buffer_free(&several);
        remove_tree(directory);
    }
}

static size_t spell_number(const void *context, size_t item, char *text)
{
    return (size_t)sprintf(text, "%s%zu", (const char *)context, item);
}

TEST(names_added_at_once_are_those_added_one_by_one)
{
    static const char *const PREFIXES[] = {"a", "a name too long for an entry ", "a1"};
    Names names;
    names_init(&names);
    Ids ids = {.at = NEW(Name, 3000), .count = 3000};
    for (size_t i = 0; i < COUNT(PREFIXES); i++) {
        names_add_all(&names, spell_number, PREFIXES[i], 40, &ids, &(Work){.jobs = 4});
        for (size_t item = 0; item < ids.count; item++) {
            char text[41];
            spell_number(PREFIXES[i], item, text);
            assert_string_equal(names.list.at[ids.at[item]].text.at, text);
            assert_int_equal(names_add(&names, text_of(text)), ids.at[item]);
        }
    }
    /* "a10" to "a19", "a110" to "a199" and "a1100" to "a1999" came twice. */
    assert_int_equal(names.list.count, 1 + 3 * ids.count - 1000);
    free(ids.at);
    names_free(&names);
}

RUN_TESTS(cmocka_unit_test(names_added_at_once_are_those_added_one_by_one),
          cmocka_unit_test(only_keeps_little),
          cmocka_unit_test(a_load_stops_before_memory_runs_out),
          cmocka_unit_test(a_late_paje_line_costs_no_second_reading),
          cmocka_unit_test(many_files_are_read_at_once_and_in_order),
          cmocka_unit_test(campaigns_in_many_files_do_not_depend_on_threads),
          cmocka_unit_test(self_time_that_needs_dropped_records_is_left_empty),
          cmocka_unit_test(paraver), cmocka_unit_test(paje), cmocka_unit_test(chrome),
          cmocka_unit_test(mpich), cmocka_unit_test(frss), cmocka_unit_test(fault_injection_logs))
