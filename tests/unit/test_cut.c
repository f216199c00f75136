/* A file that is cut anywhere gives no record that the whole file lacks. */
#include "tests/unit/check.h"

#include <stdio.h>

typedef struct {
    const View *view;
    const char *columns;
    bool ended; /* leaves out what runs to the end of the trace, since it may be open */
    const char *where, *by;
} Listing;

/* Each list ends with a NULL view. Whose an MPICH line is may be told only by a later one. */
static const Listing
    TRACE[] = {{&STATES_VIEW, "lane,type,name,start"},
               {&STATES_VIEW, "lane,type,name,start,end", true},
               {&EVENTS_VIEW, "lane,time,type,value"},
               {&MESSAGES_VIEW},
               {&COUNTERS_VIEW, "lane,name,start,value", .where = "name != \"ipc\""},
               {NULL}},
    CALLS[] = {{&STATES_VIEW, "name,start"},
               {&STATES_VIEW, "name,start,end", true},
               {&EVENTS_VIEW, "time,type,value", .where = "type == \"Log line\""},
               {NULL}},
    /* Labels, the base of the clock and the end of a B may all come later. */
    JSON[] = {{&STATES_VIEW, "type,name"},    {&STATES_VIEW, "type,name,duration", true},
              {&EVENTS_VIEW, "type,name"},    {&MESSAGES_VIEW, "type,name,duration"},
              {&COUNTERS_VIEW, "name,value"}, {NULL}},
    RESULTS[] = {{&TRIALS_VIEW, "trial,outcome,kernel,opcode"}, {NULL}},
    TRIALS[] = {{&TRIALS_VIEW, "trial,outcome,register", .where = "outcome != \"none\""}, {NULL}},
    SAMPLES[] = {{&MEMORY_VIEW, "rank,sample,label,rss,hwm", .by = "sample"}, {NULL}};

static Buffer list(Trace *trace, Work *work, const Listing *listing, Time end)
{
    if (!listing->view->has(trace))
        return (Buffer){0};
    char ended[96];
    snprintf(ended, sizeof ended, "end < %s", units_time_exact(end, trace->decimals).text);
    return must_print(trace, work, listing->view,
                      (RequestText){.columns = listing->columns,
                                    .by = listing->by,
                                    .where = listing->ended ? ended : listing->where});
}

static size_t count_foreign(Trace *part, Work *work, const Listing *listing, const Dict *whole)
{
    Buffer rows = list(part, work, listing, part->end);
    size_t foreign = 0;
    Text rest = buffer_text(&rows);
    for (text_cut(&rest, '\n'); rest.size;)
        foreign += !dict_find(whole, 0, text_cut(&rest, '\n'));
    buffer_free(&rows);
    return foreign;
}

static void check_cut(Text text, size_t size, const Listing *listings, const Dict *wholes)
{
    Work work = {.jobs = 1};
    Error error = {0};
    Buffer cut = {0};
    const char *companions = text_find(text, "\f");
    buffer_add(&cut, (Text){text.at, size});
    buffer_add(&cut, companions ? text_between(companions, text_end(text)) : TEXT(""));
    Trace *part = fixture_load(buffer_text(&cut), (LoadOptions){0}, NULL, &work, &error);
    buffer_free(&cut);
    if (!part) {
        assert_int_equal(error.kind, ERROR_IO);
        return;
    }
    const char *newline = memrchr(text.at, '\n', size);
    size_t unfinished =
        listings != JSON &&
        text_trim(text_between(newline ? newline : text.at, text.at + size)).size > 0;
    assert_int_equal(problems_count(&part->problems, PROBLEM_CUT_LINE), unfinished);
    if (listings == JSON) {
        assert_int_equal(problems_count(&part->problems, PROBLEM_TRUNCATED),
                         size < text_trim_end(text).size);
        assert_int_equal(problems_count(&part->problems, PROBLEM_MALFORMED), 0);
    }
    for (size_t i = 0; listings[i].view; i++)
        if (count_foreign(part, &work, &listings[i], &wholes[i]) > unfinished)
            fail_msg("%s cut at byte %zu has %s that the whole lacks", part->format, size,
                     listings[i].view->name);
    trace_free(part);
}

static void check_sample(const char *path, const Listing *listings)
{
    Work work = {.jobs = 1};
    Buffer text = fixture_read(path);
    Trace *whole = must_load(buffer_text(&text), 0, NULL, &work);
    Dict wholes[COUNT(TRACE)] = {0};
    for (size_t i = 0; listings[i].view; i++) {
        Buffer rows = list(whole, &work, &listings[i], whole->end + 1);
        for (Text rest = buffer_text(&rows); rest.size;)
            dict_put(&wholes[i], 0, text_cut(&rest, '\n'));
        buffer_free(&rows);
    }
    assert_true(wholes[0].count > 1);
    for (size_t size = 0; size < text.count && text.at[size] != '\f'; size++)
        check_cut(buffer_text(&text), size, listings, wholes);
    for (size_t i = 0; i < COUNT(wholes); i++)
        dict_free(&wholes[i]);
    trace_free(whole);
    buffer_free(&text);
}

TEST(traces)
{
    check_sample("tests/fuzz/seeds/paraver/hybrid", TRACE);
    check_sample("tests/fuzz/seeds/paraver/applications", TRACE);
    check_sample("tests/fuzz/seeds/paje/all-records", TRACE);
}

TEST(chrome_json)
{
    check_sample("tests/fuzz/seeds/chrome/all-phases", JSON);
    check_sample("tests/fuzz/seeds/chrome/kineto", JSON);
}

TEST(call_logs)
{
    check_sample("tests/fuzz/seeds/mpich/two-ranks", CALLS);
    check_sample("tests/fuzz/seeds/mpich/labelled", CALLS);
}

TEST(fault_injection_logs)
{
    check_sample("tests/fuzz/seeds/gpu-qin/two-trials", TRIALS);
    check_sample("tests/fuzz/seeds/nvbitfi/four-trials", RESULTS);
    check_sample("tests/fuzz/seeds/sassifi/six-trials", RESULTS);
}

TEST(memory_logs)
{
    check_sample("tests/fuzz/seeds/frss/short-run", SAMPLES);
}

RUN_TESTS(cmocka_unit_test(traces), cmocka_unit_test(chrome_json), cmocka_unit_test(call_logs),
          cmocka_unit_test(fault_injection_logs), cmocka_unit_test(memory_logs))
