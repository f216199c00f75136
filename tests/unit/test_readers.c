/* Readers of formats that have no lines fit the loader: a binary archive, and one long line. */
#include "base/varint.h"
#include "tests/unit/check.h"

#include <stdio.h>
#include <unistd.h>

/* The archive is a directory with an anchor file, and a file of events for each lane. */

enum { LANES = 12, CALLS = 300, EVENTS_PER_FLUSH = 50 };
enum { CALL_TYPE, LINK_TYPE };

typedef enum { ENTER, LEAVE, SEND, RECEIVE } ArchiveKind;

typedef struct {
    int64_t microseconds;
    uint32_t kind, peer;
} ArchiveEvent;

typedef struct {
    Builder *builder;
    const char *anchor;
    Name call;
} Archive;

static const char *locate_anchor(const char *path, Arena *arena)
{
    const char *anchor =
        text_ends(text_of(path), "/anchor") ? path : text_format(arena, "%s/anchor", path).at;
    return access(anchor, F_OK) == 0 ? anchor : NULL;
}

static void *begin_archive(Builder *builder, const LoadOptions *options)
{
    (void)options;
    Trace *trace = builder->trace;
    Archive *archive = NEW(Archive, 1);
    *archive = (Archive){.builder = builder, .call = trace_name(trace, TEXT("call"))};
    trace->unit_decimals = 0;
    builder_fix_tick(builder, 6);
    trace_add_type(trace, KIND_STATE, TEXT("Call"));
    trace_add_type(trace, KIND_MESSAGE, TEXT("Message"));
    for (uint32_t lane = 0; lane < LANES; lane++) {
        builder_add_lane(builder, trace_text(trace, trace_name_format(trace, "p%u", lane)), NO_LANE,
                         lane);
        LAST(trace->lanes).rank = (int32_t)lane;
    }
    return archive;
}

static void add_event(const Archive *archive, Batch *batch, LaneId lane, ArchiveEvent event)
{
    int64_t values[MESSAGE_COLUMNS] = {[RAW_TIME] = event.microseconds};
    batch_see(batch, event.microseconds);
    if (event.kind <= LEAVE) {
        values[RAW_VALUE] = archive->call;
        values[RAW_OPERATION] = event.kind == ENTER ? OP_PUSH : OP_POP;
        batch_add(batch, RECORD_CHANGE, lane, CALL_TYPE, values, TEXT(""));
        return;
    }
    LaneId sender = event.kind == SEND ? lane : event.peer;
    Buffer key = {0};
    varint_add_text(&key, KEY(sender));
    batch_add(batch, event.kind == SEND ? RECORD_LINK_START : RECORD_LINK_END, lane, LINK_TYPE,
              values, buffer_text(&key));
    buffer_free(&key);
}

static void read_lane(void *context, size_t lane, Batch *batch)
{
    const Archive *archive = context;
    char path[200];
    snprintf(path, sizeof path, "%s.%zu", archive->anchor, lane);
    FILE *file = fopen(path, "r");
    if (!file) {
        builder_fail(archive->builder, "%s is missing", path);
        return;
    }
    for (ArchiveEvent event; fread(&event, sizeof event, 1, file) == 1;) {
        batch->line++;
        add_event(archive, batch, (LaneId)lane, event);
        if (batch->line % EVENTS_PER_FLUSH == 0)
            reading_flush(batch);
    }
    fclose(file);
}

static void read_archive(void *reader, const char *anchor)
{
    Archive *archive = reader;
    archive->anchor = anchor;
    Place file = trace_add_file(archive->builder->trace, anchor);
    (void)!reading_parts(archive->builder, file, LANES, read_lane, archive);
}

static const Format ARCHIVE = {
    .name = "archive",
    .title = "Archive",
    .one_file = true,
    .locate = locate_anchor,
    .begin = begin_archive,
    .read_path = read_archive,
    .end = free,
};

/* The long line is "[" and then states such as "{12 3}", which begins at 12 ns and lasts for 3. */

static bool probe_line(Text head)
{
    return text_starts(head, "[{");
}

static void *begin_line(Builder *builder, const LoadOptions *options)
{
    (void)options;
    builder_fix_tick(builder, 0);
    trace_add_type(builder->trace, KIND_STATE, TEXT("Work"));
    builder_add_lane(builder, TEXT("only"), NO_LANE, 0);
    return builder;
}

static size_t split_after_brace(void *context, Text text)
{
    (void)context;
    const char *brace = memrchr(text.at, '}', text.size);
    return brace ? (size_t)(brace + 1 - text.at) : 0;
}

static void parse_states(void *context, Batch *batch)
{
    Builder *builder = context;
    const uint64_t *known = batch_find(batch, 0, TEXT("work"));
    uint64_t name =
        known ? *known
              : batch_remember(batch, 0, TEXT("work"), trace_name(builder->trace, TEXT("work")));
    for (Text rest = batch->block.text; text_skip_past(&rest, "{");) {
        int64_t values[RAW_COLUMNS] = {[RAW_VALUE] = (int64_t)name};
        batch->line++;
        if (!number_take_signed(&rest, &values[RAW_TIME]) || !text_take(&rest, " ") ||
            !number_take_signed(&rest, &values[RAW_SPAN]) || !text_take(&rest, "}")) {
            batch_problem(batch, PROBLEM_MALFORMED, "not a state");
            continue;
        }
        batch_see(batch, values[RAW_TIME]);
        batch_reach(batch, values[RAW_TIME] + values[RAW_SPAN]);
        batch_add(batch, RECORD_INTERVAL, 0, 0, values, TEXT(""));
    }
}

static void read_lines(void *reader, Source *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        source_split_with(&sources[i], split_after_brace, NULL);
    (void)!reading_sources(reader, sources, count, &(BlockSteps){.parse = parse_states}, reader);
}

static void end_line(void *reader)
{
    trace_add_fact(((Builder *)reader)->trace, "Lines", TEXT("one"));
}

static const Format ONE_LINE = {
    .name = "one-line",
    .title = "brace",
    .is_log = true,
    .probe = probe_line,
    .begin = begin_line,
    .read = read_lines,
    .end = end_line,
};

static const Format *const OWN_FORMATS[] = {&ARCHIVE, &ONE_LINE, NULL};

/* In each call, every lane sends to the next one. */
static void write_archive(const char *directory)
{
    char path[200];
    snprintf(path, sizeof path, "%s/anchor", directory);
    fclose(fopen(path, "w"));
    for (uint32_t lane = 0; lane < LANES; lane++) {
        snprintf(path, sizeof path, "%s/anchor.%u", directory, lane);
        FILE *file = fopen(path, "w");
        for (int64_t time = 0; time < 10 * (int64_t)CALLS; time += 10) {
            ArchiveEvent events[] = {{time, ENTER, 0},
                                     {time + 1, SEND, (lane + 1) % LANES},
                                     {time + 3, RECEIVE, (lane + LANES - 1) % LANES},
                                     {time + 4, LEAVE, 0}};
            fwrite(events, sizeof events, 1, file);
        }
        fclose(file);
    }
}

static Trace *load_own(const char *path, size_t jobs, Error *error)
{
    return load_trace(&(Paths){&path, 1, 1}, &(LoadOptions){.formats = OWN_FORMATS},
                      &(Work){.jobs = jobs}, error);
}

static void check_archive(const Trace *trace)
{
    assert_string_equal(trace->format, "archive");
    assert_int_equal(trace->problems.total, 0);
    for (LaneId lane = 0; lane < LANES; lane++) {
        const Track *calls = trace_track(trace, lane, CALL_TYPE);
        const Track *sent = tracks_find(&trace->lanes.at[lane].sent, LINK_TYPE);
        assert_int_equal(calls->rows.count, CALLS);
        assert_int_equal(sent->rows.count, CALLS);
        for (size_t row = 0; row < CALLS; row++) {
            assert_int_equal(state_end(calls, row), (10 * row + 4) * 1000);
            assert_int_equal(series_get(&sent->rows, row, MESSAGE_SPAN), 2000);
            assert_int_equal(series_get(&sent->rows, row, MESSAGE_TO), (lane + 1) % LANES);
        }
    }
}

TEST(an_archive_is_found_by_its_directory_or_anchor_and_read_lane_by_lane)
{
    char directory[] = "/tmp/ranklet-archive-XXXXXX", path[200];
    write_archive(mkdtemp(directory));
    snprintf(path, sizeof path, "%s/anchor", directory);
    Error error;
    for (size_t jobs = 1; jobs < 8; jobs++) {
        Trace *trace = load_own(jobs % 2 ? directory : path, jobs, &error);
        assert_non_null(trace);
        check_archive(trace);
        trace_free(trace);
    }
    snprintf(path, sizeof path, "%s/anchor.5", directory);
    unlink(path);
    assert_null(load_own(directory, 4, &error));
    assert_non_null(strstr(error.message, "anchor.5 is missing"));
    remove_tree(directory);
}

TEST(one_long_line_is_split_by_its_reader)
{
    enum { STATES = 40000 };
    Buffer text = {0};
    buffer_byte(&text, '[');
    for (size_t i = 0; i < STATES; i++)
        buffer_format(&text, "{%zu %zu},", 10 * i, 1 + i % 7);
    buffer_string(&text, "{9");
    for (size_t jobs = 1; jobs < 5; jobs++) {
        LoadOptions options = {.limits.block_bytes = jobs * jobs * 3, .formats = OWN_FORMATS};
        Trace *trace =
            fixture_load(buffer_text(&text), options, NULL, &(Work){.jobs = jobs}, &(Error){0});
        assert_non_null(trace);
        const Track *track = trace_track(trace, 0, 0);
        assert_int_equal(track->rows.count, STATES);
        for (size_t row = 0; row < STATES; row++)
            assert_int_equal(state_end(track, row), 10 * row + 1 + row % 7);
        assert_int_equal(trace->problems.total, 1);
        assert_int_equal(trace->problems.kinds[PROBLEM_MALFORMED].first[0].place, STATES + 1);
        trace_free(trace);
    }
    buffer_free(&text);
}

extern const Format SPANS;

TEST(the_example_reader_works)
{
    enum { RANKS = 7, ROUNDS = 500 };
    Buffer text = {0};
    buffer_string(&text, "#spans\n1 2\n");
    for (int i = 0; i < RANKS * ROUNDS; i++)
        buffer_format(&text, "%d %d %d step %d\n", i % RANKS, 10 * i, 10 * i + 4, i / 100);
    LoadOptions options = {.limits.block_bytes = 300,
                           .formats = (const Format *const[]){&SPANS, NULL}};
    Trace *trace = fixture_load(buffer_text(&text), options, NULL, &(Work){.jobs = 4}, &(Error){0});
    assert_non_null(trace);
    assert_int_equal(trace->ranks, RANKS);
    assert_int_equal(trace->problems.total, 1);
    for (size_t i = 0; i < (size_t)RANKS * ROUNDS; i++) {
        const Track *track = trace_track(trace, trace->order.at[i % RANKS], 0);
        assert_int_equal(state_end(track, i / RANKS), 10 * i + 4);
        text.count = 0;
        buffer_format(&text, "step %zu", i / 100);
        assert_spelled(&text, trace_text(trace, state_name(track, i / RANKS)).at);
    }
    trace_free(trace);
    buffer_free(&text);
}

TEST(the_refusal_and_the_help_come_from_the_list_of_formats)
{
    Error error;
    assert_null(fixture_load(TEXT("noise\n"), (LoadOptions){.formats = OWN_FORMATS}, NULL,
                             &(Work){.jobs = 1}, &error));
    assert_non_null(strstr(error.message, "not an Archive trace, nor a brace log;"));
    Buffer text = {0};
    for (const Format *const *format = FORMATS; *format; format++)
        buffer_format(&text, "%s%s", text.count ? " " : "", (*format)->name);
    assert_spelled(&text, FORMAT_NAMES);
    buffer_free(&text);
}

RUN_TESTS(cmocka_unit_test(an_archive_is_found_by_its_directory_or_anchor_and_read_lane_by_lane),
          cmocka_unit_test(one_long_line_is_split_by_its_reader),
          cmocka_unit_test(the_example_reader_works),
          cmocka_unit_test(the_refusal_and_the_help_come_from_the_list_of_formats))
