/* An analysis that is stopped at any moment either fails or is whole, and spoils no later one. */
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

#include <unistd.h>

static const struct {
    const View *view;
    RequestText request;
} ANALYSES[] = {
    {&SUMMARY_VIEW, {.columns = "findings"}},
    {&WAITS_VIEW, {0}},
    {&PATH_VIEW, {0}},
    {&PROFILE_VIEW, {.by = "lane"}},
    {&CALLS_VIEW, {.bottom_up = "", .depth = "3"}},
    {&WHERE_VIEW, {0}},
    {&HISTOGRAM_VIEW, {0}},
    {&MATRIX_VIEW, {0}},
    {&EFFICIENCY_VIEW, {0}},
    {&ITERATIONS_VIEW, {0}},
    {&COUNTERS_VIEW, {.by = "function"}},
    {&COUNTERS_VIEW, {.derive = "twice = 2 * PAPI_TOT_INS", .type = "twice"}},
};

typedef struct {
    Work work;
    useconds_t delay;
} Stopper;

static void *stop_later(void *context)
{
    Stopper *stopper = context;
    usleep(stopper->delay);
    stopper->work.stop = true;
    return NULL;
}

/* Returns false if the stop came before the table was made. */
static bool print_unless_stopped(Scope scope, RequestText request, const View *view,
                                 Stopper *stopper, Buffer *printed)
{
    pthread_t thread;
    Arena arena = {0};
    assert_true(request_parse(&scope.request, &request, &arena, scope.error) && scope_open(&scope));
    assert_int_equal(pthread_create(&thread, NULL, stop_later, stopper), 0);
    Table *table = view_table(view, &scope);
    pthread_join(thread, NULL);
    stopper->work.stop = false;
    Output output = OUTPUT_TO_MEMORY;
    if (table)
        assert_true(export_named("csv")->write(&(Export){view, &scope, table, .output = &output}));
    else
        assert_int_equal(scope.error->kind, ERROR_STOPPED);
    buffer_add(printed, buffer_text(&output.pending));
    bool whole = table;
    output_close(&output);
    table_free(table);
    scope_close(&scope);
    arena_free(&arena);
    return whole;
}

/* Returns whether the stop came in time. */
static bool check_stop(Text text, const View *view, RequestText request, useconds_t delay)
{
    Work calm = {.jobs = 2};
    Stopper stopper = {{.jobs = 2, .stop = !delay}, delay};
    Trace *trace = must_load(text, 0, NULL, &calm), *fresh = must_load(text, 0, NULL, &calm);
    Buffer printed = {0}, expected = must_print(fresh, &calm, view, request);
    bool whole = print_unless_stopped((Scope){trace, .work = &stopper.work, .error = &(Error){0}},
                                      request, view, &stopper, &printed);
    if (!whole) {
        buffer_free(&printed);
        printed = must_print(trace, &calm, view, request);
    }
    assert_same_lines(&printed, &expected, view->name);
    trace_free(trace);
    trace_free(fresh);
    return !whole;
}

TEST(a_stop_leaves_no_partial_result)
{
    Dice dice = {0};
    Buffer text = sample_paraver(&dice, 20000);
    for (size_t i = 0; i < COUNT(ANALYSES); i++) {
        assert_true(check_stop(buffer_text(&text), ANALYSES[i].view, ANALYSES[i].request, 0));
        for (useconds_t delay = 20; delay < 4000; delay += delay / 2)
            check_stop(buffer_text(&text), ANALYSES[i].view, ANALYSES[i].request, delay);
    }
    buffer_free(&text);
}

RUN_TESTS(cmocka_unit_test(a_stop_leaves_no_partial_result))
