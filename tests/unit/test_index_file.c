/* A trace from an index file answers as the trace itself does, and a damaged file is never used. */
#include "base/mapping.h"
#include "index/index_file.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

#include <sys/wait.h>
#include <unistd.h>

static Sampler *const SAMPLERS[] = {sample_paraver, sample_paje, sample_mpich, sample_frss};

static RequestText choose_request(Dice *dice, const Trace *trace, const View *view, Arena *arena)
{
    static const char *const TIMES[] = {NULL, NULL, "10%..60%", "50%..", "main"};
    static const char *const RANKS[] = {NULL, NULL, "1", "0,2-3"};
    RequestText request = {.time = PICK(dice, TIMES)};
    request.rank = PICK(dice, RANKS);
    request.picture = dice_roll(dice, 4) ? NULL : "";
    Text keys = text_of(view->keys);
    while (keys.size && dice_roll(dice, 2))
        request.by = text_keep(arena, text_word(&keys)).at;
    if (view->kind != KIND_CONTAINER && !dice_roll(dice, 3)) {
        const Type *type = trace_type(trace, (TypeId)dice_roll(dice, trace->types.count));
        request.type = trace_text(trace, type->name).at;
    }
    return request;
}

/* A failure is an answer too. */
static Buffer answer(const Trace *trace, RequestText request, const View *view, const char *format,
                     Work *work)
{
    Buffer printed = {0};
    Error error = {0};
    Trace *twice[] = {(Trace *)trace, (Trace *)trace};
    Scope scope = {trace, {twice, view == &DIFF_VIEW ? COUNT(twice) : 0}, work, .error = &error};
    if (!fixture_export(scope, request, view, format, &printed))
        buffer_string(&printed, error.message);
    return printed;
}

static void compare_views(Dice *dice, const Trace *indexed, const Trace *read, Work *work)
{
    static const char *const EXPORTS[] = {"csv", "csv", "text", "svg"};
    Arena arena = {0};
    for (const View *const *view = VIEWS; *view; view++) {
        /* Its text says that the index was used. */
        const char *format = *view == &SUMMARY_VIEW ? "csv" : PICK(dice, EXPORTS);
        RequestText request = choose_request(dice, read, *view, &arena);
        Buffer found = answer(indexed, request, *view, format, work);
        Buffer expected = answer(read, request, *view, format, work);
        assert_same_lines(&found, &expected, (*view)->name);
    }
    arena_free(&arena);
}

static void compare_conversions(const Trace *indexed, const Trace *read, Work *work)
{
    for (const Writer *const *writer = WRITERS; *writer; writer++) {
        Buffer found = {0}, expected = {0};
        Error error = {0};
        fixture_write((Scope){indexed, .work = work, .error = &error}, (RequestText){0}, *writer,
                      &found);
        fixture_write((Scope){read, .work = work, .error = &error}, (RequestText){0}, *writer,
                      &expected);
        assert_same_lines(&found, &expected, (*writer)->name);
    }
}

TEST(every_view_is_the_same_with_an_index)
{
    Dice dice = {0};
    for (size_t round = 0; round < 40; round++) {
        Work work = {.jobs = 1 + dice_roll(&dice, 3)};
        Buffer text = SAMPLERS[round % COUNT(SAMPLERS)](&dice, 1 + dice_roll(&dice, 6000));
        Trace *read = must_load(buffer_text(&text), 0, NULL, &work);
        Buffer bytes = fixture_index(must_load(buffer_text(&text), 0, NULL, &work), &work);
        Error error = {0};
        Trace *indexed =
            fixture_open_index(buffer_text(&bytes), round % 3 ? 0 : SIZE_MAX, &work, &error);
        assert_string_equal(error.message, "");
        indexed->title = read->title;
        EACH (file, read->files)
            *file = "fixture";
        compare_views(&dice, indexed, read, &work);
        compare_conversions(indexed, read, &work);
        trace_free(indexed);
        trace_free(read);
        buffer_free(&bytes);
        buffer_free(&text);
    }
}

static Buffer sample_index(Work *work)
{
    Buffer text = sample_paraver(&(Dice){0}, 20000);
    Buffer bytes = fixture_index(must_load(buffer_text(&text), 0, NULL, work), work);
    buffer_free(&text);
    assert_true(bytes.count > (size_t)4 * MAPPING_CHUNK);
    return bytes;
}

TEST(nothing_is_worked_out_again)
{
    Work work = {.jobs = 2};
    Buffer bytes = sample_index(&work);
    Trace *trace = fixture_open_index(buffer_text(&bytes), SIZE_MAX, &work, &(Error){0});
    const Cache *cache = trace->cache;
    size_t before[] = {cache->owned.count, cache->indexes.count, cache->memos.all.count};
    const View *const views[] = {&SUMMARY_VIEW,
                                 &TIMELINE_VIEW,
                                 &STACK_VIEW,
                                 &WAITS_VIEW,
                                 &COUNTERS_VIEW,
                                 &ITERATIONS_VIEW,
                                 views_named(TEXT("calls")),
                                 views_named(TEXT("findings"))};
    for (size_t i = 0; i < COUNT(views); i++) {
        Buffer printed = answer(trace, (RequestText){0}, views[i], "text", &work);
        buffer_free(&printed);
    }
    size_t after[] = {cache->owned.count, cache->indexes.count, cache->memos.all.count};
    assert_true(before[0] && before[1] && before[2]);
    assert_memory_equal(before, after, sizeof before);
    trace_free(trace);
    buffer_free(&bytes);
}

static void assert_refused(Text bytes, Work *work)
{
    Error error = {0};
    assert_null(fixture_open_index(bytes, SIZE_MAX, work, &error));
    assert_true(strstr(error.message, "damaged") || strstr(error.message, "another version"));
}

/* The first and last bytes all have a meaning of their own, so each of them is tried. */
static size_t next_place(Dice *dice, size_t place, size_t size)
{
    enum { AT_EACH_END = 96, STRIDE = 5000 };
    if (place < AT_EACH_END || place + AT_EACH_END >= size)
        return place + 1;
    size_t stride = 1 + dice_roll(dice, STRIDE);
    return MIN(place + stride, size - AT_EACH_END);
}

TEST(any_flipped_bit_and_any_cut_is_noticed)
{
    Dice dice = {0};
    Work work = {.jobs = 1};
    Buffer bytes = sample_index(&work);
    for (size_t place = 0; place < bytes.count; place = next_place(&dice, place, bytes.count)) {
        uint8_t *byte = (uint8_t *)bytes.at + place, bit = (uint8_t)(1U << dice_roll(&dice, 8));
        *byte ^= bit;
        assert_refused(buffer_text(&bytes), &work);
        *byte ^= bit;
        assert_refused((Text){bytes.at, place}, &work);
    }
    /* As after a crash, when a file has its size but not all of its blocks. */
    memset(bytes.at + MAPPING_CHUNK, 0, MAPPING_CHUNK);
    assert_refused(buffer_text(&bytes), &work);
    buffer_free(&bytes);
}

enum { NOTICED = 42 };

static void end_noticed(void)
{
    _exit(NOTICED);
}

/* How a process ends that opens the file unchecked, and then reads the byte there. */
static int status_after_reading(Text bytes, size_t place)
{
    pid_t child = fork();
    if (!child) {
        mapping_on_damage(end_noticed);
        Trace *trace = fixture_open_index(bytes, 0, &(Work){.jobs = 1}, &(Error){0});
        _exit(trace && mapping_bytes(trace->mapping).at[place] == bytes.at[place] ? 0 : 1);
    }
    int status;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(a_large_file_is_checked_where_it_is_read)
{
    Buffer bytes = sample_index(&(Work){.jobs = 1});
    bytes.at[MAPPING_CHUNK + 7] ^= 1;
    assert_int_equal(status_after_reading(buffer_text(&bytes), MAPPING_CHUNK - 1), 0);
    assert_int_equal(status_after_reading(buffer_text(&bytes), MAPPING_CHUNK), NOTICED);
    assert_int_equal(status_after_reading(buffer_text(&bytes), 2 * (size_t)MAPPING_CHUNK - 1),
                     NOTICED);
    assert_int_equal(status_after_reading(buffer_text(&bytes), 2 * (size_t)MAPPING_CHUNK), 0);
    buffer_free(&bytes);
}

RUN_TESTS(cmocka_unit_test(every_view_is_the_same_with_an_index),
          cmocka_unit_test(nothing_is_worked_out_again),
          cmocka_unit_test(any_flipped_bit_and_any_cut_is_noticed),
          cmocka_unit_test(a_large_file_is_checked_where_it_is_read))
