#include "tests/fuzz/exercise.h"
#include "tests/fuzz/index.h"
#include "trace/index.h"

#include "parsers/paje/paje.h"
#include "tests/unit/fixture.h"

#include <unistd.h>

static const char *const RANKS[] = {"0", "1-", "^0"}, *const LANES[] = {"1", "^$", "[a2]"},
                         *const TIMES[] = {"10%..60%", "50%..",    "..30%", "20..500",
                                           "1s..3s",   "50%..50%", "main",  "iteration:2"},
                         *const EXPORTS[] = {"text", "text", "csv", "json", "md", "svg", "folded"},
                         *const SORTS[] = {"name", "-duration", "-count", "lane", "-value"},
                         *const GROUPS[] = {"name", "rank", "lane,type", "outcome"};

static const char *sometimes(Dice *dice, const char *value)
{
    return dice_roll(dice, 5) ? NULL : value;
}

static void check_explained(bool done, const Error *error)
{
    if (!done && (!error->kind || !error->message[0]))
        abort();
}

static RequestText choose_selection(Dice *dice)
{
    RequestText request = {0};
    request.rank = sometimes(dice, PICK(dice, RANKS));
    request.lane = sometimes(dice, PICK(dice, LANES));
    request.time = dice_roll(dice, 2) ? PICK(dice, TIMES) : NULL;
    return request;
}

static const char *choose_key(Dice *dice, const View *view, Arena *arena)
{
    Text keys = text_of(view->keys), key = text_word(&keys);
    if (!key.size)
        return sometimes(dice, PICK(dice, GROUPS));
    while (keys.size && dice_roll(dice, 3))
        key = text_word(&keys);
    return text_keep(arena, key).at;
}

static RequestText choose_request(Dice *dice, const Trace *trace, const View *view, Arena *arena)
{
    RequestText request = choose_selection(dice);
    if (trace->types.count && view->kind != KIND_CONTAINER && !dice_roll(dice, 3))
        request.type =
            trace_text(trace, trace->types.at[dice_roll(dice, trace->types.count)].name).at;
    request.by = choose_key(dice, view, arena);
    request.sort = sometimes(dice, PICK(dice, SORTS));
    request.match = dice_roll(dice, 16) ? NULL : "e";
    request.depth = sometimes(dice, "2");
    request.collapse = sometimes(dice, "");
    request.bottom_up = sometimes(dice, "");
    request.linear = sometimes(dice, "");
    request.picture = sometimes(dice, "");
    request.limit = "500";
    return request;
}

static void use_trace(Dice *dice, Trace *trace, Work *work)
{
    size_t views = 0, writers = 0;
    while (VIEWS[views])
        views++;
    while (WRITERS[writers])
        writers++;
    Buffer printed = {0};
    Arena arena = {0};
    if (dice_roll(dice, 2))
        index_all_tracks(trace, work);
    for (int turn = 0; turn < 4; turn++) {
        Error error = {0};
        const View *view = VIEWS[dice_roll(dice, views)];
        Trace *twice[] = {(Trace *)trace, (Trace *)trace};
        Scope scope = {
            trace, {twice, view == &DIFF_VIEW ? COUNT(twice) : 0}, work, .error = &error};
        RequestText request = choose_request(dice, trace, view, &arena);
        check_explained(fixture_export(scope, request, view, PICK(dice, EXPORTS), &printed),
                        &error);
    }
    Scope scope = {trace, .work = work, .error = &(Error){0}};
    RequestText selection = choose_selection(dice);
    fixture_write(scope, selection, WRITERS[dice_roll(dice, writers)], &printed);
    arena_free(&arena);
    buffer_free(&printed);
}

static void sort_paje(Text input, Work *work)
{
    MemoryFile file = memory_file(input);
    Output output = OUTPUT_TO_MEMORY;
    Error error = {0};
    check_explained(
        PAJE.sort(&(Paths){&(const char *){file.path}, 1, 1}, FORMATS, &output, work, &error),
        &error);
    output_close(&output);
    close(file.file);
}

static bool exercise_format(const char *format, Text input, Dice *dice)
{
    Work work = {.jobs = dice_roll(dice, 16) ? 1 : 2};
    Error error = {0};
    LoadOptions options = {.format = dice_roll(dice, 8) ? format : NULL};
    options.limits.block_bytes = dice_roll(dice, 2) ? 0 : 32 + dice_roll(dice, 1000);
    RequestText only = choose_selection(dice);
    Trace *trace = fixture_load(input, options, dice_roll(dice, 4) ? NULL : &only, &work, &error);
    check_explained(trace, &error);
    if (trace)
        use_trace(dice, trace, &work);
    trace_free(trace);
    if (format_named(FORMATS, format) == &PAJE && !dice_roll(dice, 4))
        sort_paje(input, &work);
    return !error.kind;
}

static const char PARAVER_TRACE[] =
    "#Paraver (01/01/2026 at 10:00):900_ns:1(2):1:2(1:1,1:1)\n1:1:1:1:1:0:500:1\n"
    "1:2:1:2:1:0:900:3\n2:1:1:1:1:500:42000050:18446744073709551615:42000059:7\n"
    "2:2:1:2:1:900:42000050:0:42000059:0\n";
static const char MEMORY_LOG[] =
    "[FRSS] 10:00:00 | step | node | Rank: 0 |  RSS: 3100K |  HWM: 1.5G |  dt: 500us\n";

/* Everything that the user types in a language of ours. */
static bool exercise_expression(Text input, Dice *dice)
{
    Arena arena = {0};
    const char *typed = text_keep(&arena, text_trim_end(input)).at;
    const struct {
        const char *trace;
        const View *view;
        RequestText request;
    } uses[] = {{PARAVER_TRACE, &STATES_VIEW, {.where = typed}},
                {PARAVER_TRACE, &EVENTS_VIEW, {.where = typed}},
                {PARAVER_TRACE, &COUNTERS_VIEW, {.derive = typed}},
                {MEMORY_LOG, &MEMORY_VIEW, {.where = typed}},
                {PARAVER_TRACE, &STATES_VIEW, {.time = typed}},
                {PARAVER_TRACE, &STATES_VIEW, {.rank = typed}}},
      *use = &PICK(dice, uses);
    Work work = {.jobs = 1};
    Error error = {0};
    Buffer printed = {0};
    Trace *trace = fixture_load(text_of(use->trace), (LoadOptions){0}, NULL, &work, &error);
    bool done = fixture_export((Scope){trace, .work = &work, .error = &error}, use->request,
                               use->view, dice_roll(dice, 2) ? "csv" : "text", &printed);
    check_explained(done, &error);
    trace_free(trace);
    buffer_free(&printed);
    arena_free(&arena);
    return done;
}

bool exercise(const char *target, Text input, uint64_t seed)
{
    Dice dice = {hash_mix(seed, 0)};
    if (strcmp(target, "index") == 0)
        return exercise_index(input);
    return format_named(FORMATS, target) ? exercise_format(target, input, &dice)
                                         : exercise_expression(input, &dice);
}
