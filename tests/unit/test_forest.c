/* Nesting a busy track on many threads gives the rows that playing its changes one by one does. */
#include "load/forest.h"
#include "tests/unit/check.h"
#include "tests/unit/samples.h"

enum { SEEDS = 96, LINES = 3000 };

/* Each letter is a change, a tick after the last: ( pushes, ) pops, s sets and r resets. */
static RecordBuffer changes_from(const char *script)
{
    RecordBuffer records = {0};
    RESERVE(records, 16 * strlen(script));
    for (const char *at = script; *at; at++) {
        Record *record = (Record *)(records.at + records.count);
        *record = (Record){.kind = RECORD_CHANGE};
        memset(record->values, 0, RAW_COLUMNS * sizeof *record->values);
        record->values[RAW_TIME] = at - script;
        record->values[RAW_OPERATION] = *at == '('   ? OP_PUSH
                                        : *at == ')' ? OP_POP
                                        : *at == 's' ? OP_SET
                                                     : OP_RESET;
        records.count += record_words(record);
    }
    return records;
}

TEST(only_what_depends_on_other_blocks_is_left_for_the_gate)
{
    /* The second of each pair has a dot for each change that is in a forest. */
    static const char *const CASES[][2] = {
        {"(())()", "......"},     {"())(()))", "..)....)"}, {"()(()(()", "..(..(.."},
        {"s()s(s()", ".....s.."}, {"(()s()s", "(.....s"},   {"(()r())", "(..r..)"},
    };
    Trace *trace = trace_new();
    trace_add_type(trace, KIND_STATE, TEXT("S"));
    Forests forests = forests_new(&trace->pool);
    for (size_t i = 0; i < COUNT(CASES); i++) {
        RecordBuffer records = changes_from(CASES[i][0]);
        assert_false(forests_find(&forests, trace, &records, strlen(CASES[i][0]) + 1));
        assert_true(forests_find(&forests, trace, &records, 1));
        char left[16] = {0};
        memcpy(left, CASES[i][0], strlen(CASES[i][0]));
        EACH (forest, forests.tracks[0].forests)
            memset(left + forest->records.from, '.', forest->records.to - forest->records.from);
        assert_string_equal(left, CASES[i][1]);
        free(records.at);
    }
    forests_free(&forests);
    trace_free(trace);
}

/* The changes of two lanes. Some seeds have long stretches with nothing unusual, and others few. */
typedef struct {
    Dice dice;
    size_t unusual_odds, late_line;
    bool sets;
    size_t time;
    Ids open[2];
    Buffer text;
} Script;

static Script script_new(uint64_t seed)
{
    Script script = {.dice = {seed << 32}, .time = 1000, .sets = seed % 2};
    script.unusual_odds = PICK(&script.dice, ((size_t[]){10, 300, 1500}));
    script.late_line = seed % 3 ? SIZE_MAX : dice_roll(&script.dice, LINES);
    return script;
}

static bool enters(Script *script, const Ids *open)
{
    return !open->count || dice_roll(&script->dice, 100) < (open->count < 40 ? 50 : 40);
}

static void write_paje_change(Script *script, size_t lane)
{
    Dice *dice = &script->dice;
    Ids *open = &script->open[lane];
    size_t time = script->time, name = dice_roll(dice, 6);
    bool is_unusual = !dice_roll(dice, script->unusual_odds);
    if (is_unusual && name < 2) {
        buffer_format(&script->text, "rst %zu W r%zu\n", time, lane);
        open->count = 0;
    } else if (is_unusual || (script->sets && !dice_roll(dice, 3))) {
        buffer_format(&script->text, "set %zu W r%zu f%zu\n", time, lane, name);
        if (is_unusual)
            buffer_format(&script->text, "job %zu W r%zu f%zu j%zu\n", time, lane, name, time);
        open->count = 0;
        *PUSH(*open) = 0;
    } else if (enters(script, open)) {
        buffer_format(&script->text, name ? "psh %zu W r%zu f%zu\n" : "sub %zu W r%zu f j%zu\n",
                      time, lane, name ? name : time);
        *PUSH(*open) = 0;
    } else {
        buffer_format(&script->text, "pop %zu W r%zu\n", time, lane);
        open->count--;
    }
}

static void write_paje_line(Script *script, size_t lane, bool is_late)
{
    if (is_late)
        buffer_format(&script->text, "psh %zu W r%zu late\n", script->time - 90, lane);
    else
        write_paje_change(script, lane);
}

static void write_mpich_line(Script *script, size_t lane, bool is_late)
{
    Dice *dice = &script->dice;
    Ids *open = &script->open[lane];
    size_t unusual = dice_roll(dice, script->unusual_odds) ? 0 : 1 + dice_roll(dice, 4);
    buffer_format(&script->text, "0\t%zu\t7f[%zu]\t1\t0.%06zu\ta.c\t%zu\t", lane, 100 + lane,
                  script->time - (is_late ? 90 : 0), dice_roll(dice, 5));
    /* Leaving an outer call skips those inside it, which may have begun many blocks ago. */
    if (unusual > 2 && open->count)
        open->count = 1 + dice_roll(dice, open->count);
    if (unusual == 1)
        buffer_string(&script->text, "a note\n");
    else if (unusual == 2)
        buffer_string(&script->text, "Leaving stray\n");
    else if (!unusual && enters(script, open))
        buffer_format(&script->text, "Entering f%u\n",
                      *PUSH(*open) = (uint32_t)dice_roll(dice, 90));
    else
        buffer_format(&script->text, "Leaving f%u\n", open->count ? open->at[--open->count] : 0);
}

static void assert_same_series(const Series *found, const Series *expected)
{
    assert_int_equal(found->count, expected->count);
    for (size_t row = 0; row < found->count; row++) {
        for (int column = 0; column < expected->columns; column++)
            if (series_get(found, row, column) != series_get(expected, row, column))
                fail_msg("column %d of row %zu is %ld, not %ld", column, row,
                         (long)series_get(found, row, column),
                         (long)series_get(expected, row, column));
        assert_true(text_equal(series_bytes(found, row), series_bytes(expected, row)));
    }
}

static void assert_same_tracks(const Trace *found, const Trace *expected)
{
    TrackList left = all_tracks(found), right = all_tracks(expected);
    assert_int_equal(left.count, right.count);
    for (size_t i = 0; i < left.count; i++) {
        const Track *a = left.at[i], *b = right.at[i];
        assert_same_series(&a->rows, &b->rows);
        assert_same_series(a->notes ? a->notes : &(Series){0}, b->notes ? b->notes : &(Series){0});
        assert_int_equal(a->size, b->size);
        assert_int_equal(a->depths, b->depths);
        assert_int_equal(a->last_open, b->last_open);
    }
    assert_int_equal(found->problems.total, expected->problems.total);
    free((void *)left.at);
    free((void *)right.at);
}

/* Global, because a format's hooks have no context. */
static const Format *counted_format;
static size_t attempts;

static void *count_attempt(Builder *builder, const LoadOptions *options)
{
    attempts++;
    return counted_format->begin(builder, options);
}

/* A load that keeps a part never nests directly, so it gives what is expected. The numbers of
 * names depend on the size of the blocks. */
static void check_script(Script script, const Format *format,
                         void (*write_line)(Script *script, size_t lane, bool is_late))
{
    Dice *dice = &script.dice;
    for (size_t line = 0; line < LINES; line++) {
        script.time += dice_roll(dice, script.unusual_odds) ? 1 + dice_roll(dice, 3) : 0;
        write_line(&script, !dice_roll(dice, 4), line == script.late_line);
    }
    Format counted = *(counted_format = format);
    counted.begin = count_attempt;
    attempts = 0;
    LoadOptions options = {.limits.block_bytes = PICK(dice, ((size_t[]){150, 3000, 9000, 25000})),
                           .formats = (const Format *[]){&counted, NULL}};
    Work work = {.jobs = 3 + dice_roll(dice, 8)};
    Text text = buffer_text(&script.text);
    Trace *found = fixture_load(text, options, NULL, &work, &(Error){0}),
          *expected =
              must_load(text, options.limits.block_bytes, &(RequestText){0}, &(Work){.jobs = 1});
    assert_non_null(found);
    assert_int_equal(attempts, 1);
    assert_same_tracks(found, expected);
    trace_free(found);
    trace_free(expected);
    free(script.open[0].at);
    free(script.open[1].at);
    buffer_free(&script.text);
}

#define STATE_FIELDS "% Time date\n% Type string\n% Container string\n"

/* The type's name makes it StarPU's, whose sets may come twice. */
TEST(paje)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Script script = script_new(seed);
        script.text = sample_paje(&script.dice, 0);
        buffer_string(&script.text, "%EventDef PajeResetState rst\n" STATE_FIELDS "%EndEventDef\n"
                                    "%EventDef PajeSetState job\n" STATE_FIELDS
                                    "% Value string\n% Job string\n%EndEventDef\n"
                                    "%EventDef PajePushState sub\n" STATE_FIELDS
                                    "% Value string\n% Job string\n%EndEventDef\n"
                                    "ds W P \"Worker State\"\n");
        check_script(script, &PAJE, write_paje_line);
    }
}

TEST(mpich)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        check_script(script_new(seed), &MPICH, write_mpich_line);
}

TEST(the_limit_of_depth_holds_within_a_forest)
{
    for (size_t depth = DEPTH_LIMIT + 1; depth <= DEPTH_LIMIT + 2; depth++) {
        Buffer text = sample_paje(&(Dice){0}, 0);
        for (size_t line = 0; line < 2 * depth; line++)
            buffer_string(&text, line < depth ? "psh 1 S r0 f\n" : "pop 1 S r0\n");
        Trace *trace = fixture_load(buffer_text(&text), (LoadOptions){0}, NULL, &(Work){.jobs = 4},
                                    &(Error){0});
        assert_int_equal(trace != NULL, depth == DEPTH_LIMIT + 1);
        trace_free(trace);
        buffer_free(&text);
    }
}

RUN_TESTS(cmocka_unit_test(only_what_depends_on_other_blocks_is_left_for_the_gate),
          cmocka_unit_test(paje), cmocka_unit_test(mpich),
          cmocka_unit_test(the_limit_of_depth_holds_within_a_forest))
