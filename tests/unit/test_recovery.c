/* Visits to the browser: with each allocation failing in turn, and as if the trace were large. */
#include "tests/unit/check.h"
#include "tests/unit/failing.h"
#include "ui/shutdown.h"
#include "ui/tui/browse.h"

#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

/* A copy ends without joining its threads, and ThreadSanitizer would sleep a second each time. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0 report_thread_leaks=0";
}

typedef struct {
    char directory[32], exported[64];
    int terminal;
    pid_t process;
    Buffer shown;
    double start;
} Visit;

/* Every load is quick for the first, and none for the second. */
static const BrowserThresholds NO_WORK_AHEAD = {PATIENCE_SECONDS, PATIENCE_SECONDS, 0.1},
                               WORK_AHEAD = {0, PATIENCE_SECONDS, PATIENCE_SECONDS};

static int run_browser(const char *directory, const char *input, BrowserThresholds thresholds)
{
    char *words[] = {(char *)"ranklet", (char *)"-i", (char *)"lanes", (char *)"--jobs=2",
                     (char *)input};
    Options options;
    Session session;
    Error error;
    setenv("TERM", "vt100", 1);
    shutdown_prepare();
    if (chdir(directory) != 0 || !options_parse(&options, COUNT(words), words, &error) ||
        !session_begin(&session, &options, &error))
        return EXIT_FAILURE;
    return browse_run(&session, thresholds);
}

/* Returns false once the browser has closed the terminal. */
static bool look(Visit *visit)
{
    enum { BYTES = 1 << 16 };
    if (work_seconds() - visit->start > PATIENCE_SECONDS) {
        kill(visit->process, SIGKILL);
        fail_msg("the browser is stuck after: %s", buffer_terminated(&visit->shown));
    }
    if (poll(&(struct pollfd){visit->terminal, POLLIN, 0}, 1, 1) <= 0)
        return true;
    /* It has room already, so that the test's own allocations are not counted. */
    ssize_t size = read(visit->terminal, buffer_room(&visit->shown, BYTES), BYTES);
    visit->shown.count += (size_t)MAX(size, 0);
    return size > 0;
}

static void see(Visit *visit, const char *text)
{
    while (!text_find(buffer_text(&visit->shown), text))
        assert_true(look(visit));
}

static void press(const Visit *visit, const char *keys)
{
    assert_int_equal(write(visit->terminal, keys, strlen(keys)), strlen(keys));
}

/* `failing` is the allocation that fails, or 0. */
static Visit begin(const char *input, BrowserThresholds thresholds, long failing)
{
    Visit visit = {.directory = "/tmp/ranklet-test-XXXXXX", .start = work_seconds()};
    assert_non_null(mkdtemp(visit.directory));
    snprintf(visit.exported, sizeof visit.exported, "%s/out.csv", visit.directory);
    RESERVE(visit.shown, 1 << 20);
    failing_after(failing);
    fflush(NULL);
    visit.process = forkpty(&visit.terminal, NULL, NULL, &(struct winsize){24, 120, 0, 0});
    assert_true(visit.process >= 0);
    if (!visit.process)
        _exit(run_browser(visit.directory, input, thresholds));
    see(&visit, "help");
    return visit;
}

static bool has_exported(const Visit *visit)
{
    return access(visit->exported, F_OK) == 0;
}

/* Returns what was exported, which must be the only file. */
static Buffer end(Visit *visit)
{
    while (!has_exported(visit))
        assert_true(look(visit));
    press(visit, "Q");
    while (look(visit))
        ;
    int status;
    assert_int_equal(waitpid(visit->process, &status, 0), visit->process);
    assert_int_equal(status, 0);
    Buffer exported = fixture_read(visit->exported);
    assert_int_equal(remove_tree(visit->directory), 2);
    close(visit->terminal);
    buffer_free(&visit->shown);
    return exported;
}

/* `failed` says whether the keys needed that many allocations. */
static Buffer visit_failing(const char *input, const char *keys, long failing, bool *failed)
{
    Visit visit = begin(input, NO_WORK_AHEAD, 0);
    failing_after(failing);
    press(&visit, keys);
    while (failing_left() > 0 && !has_exported(&visit))
        assert_true(look(&visit));
    *failed = failing_after(0) <= 0;
    if (*failed)
        see(&visit, "Out of memory");
    if (!has_exported(&visit))
        press(&visit, keys);
    return end(&visit);
}

/* The keys must end with an export to out.csv, which must not depend on where they begin. */
static void check_keys(const char *keys)
{
    Buffer text = fixture_read("tests/fuzz/seeds/paraver/hybrid");
    Text rest = buffer_text(&text);
    MemoryFile input = memory_file(text_cut(&rest, '\f'));
    bool failed;
    Buffer expected = visit_failing(input.path, keys, LONG_MAX, &failed);
    assert_true(expected.count > 50);
    long failing = 0;
    do {
        Buffer found = visit_failing(input.path, keys, ++failing, &failed);
        assert_string_equal(buffer_terminated(&found), buffer_terminated(&expected));
        buffer_free(&found);
    } while (failed);
    assert_true(failing > 50);
    close(input.file);
    buffer_free(&expected);
    buffer_free(&text);
}

TEST(derived_tracks_and_a_picture)
{
    check_keys("2:counters\rxout.csv\r");
}

TEST(a_filter_and_a_sort)
{
    check_keys("3fduration>0\r:sort name\rxout.csv\r");
}

/* No load is quick enough, so the first frame lacks the findings. No key asks for them. */
TEST(findings_follow_in_the_background)
{
    char input[PATH_MAX];
    assert_non_null(realpath("tests/data/stencil.paje", input));
    Visit visit = begin(input, WORK_AHEAD, 0);
    press(&visit, "1");
    see(&visit, "Looking");
    see(&visit, "efficiency");
    press(&visit, "xout.csv\r");
    Buffer exported = end(&visit);
    buffer_free(&exported);
}

/* No key is pressed until the browser has made more allocations than its first frame needs. The one
 * that `fails` is among those. */
static Buffer phases_after_work_ahead(const char *input, long first_frame, bool fails)
{
    enum { MORE = 100 };
    long failing = fails ? first_frame + MORE : LONG_MAX;
    Visit visit = begin(input, WORK_AHEAD, failing);
    while (failing - failing_left() < first_frame + MORE)
        assert_true(look(&visit));
    if (fails)
        see(&visit, "Out of memory");
    press(&visit, ":phases\rxout.csv\r");
    return end(&visit);
}

TEST(work_ahead_loses_no_key_and_changes_no_result)
{
    char input[PATH_MAX];
    assert_non_null(realpath("tests/data/stencil.paje", input));
    Visit visit = begin(input, NO_WORK_AHEAD, LONG_MAX);
    long first_frame = LONG_MAX - failing_left();
    press(&visit, ":phases\rxout.csv\r");
    Buffer expected = end(&visit);
    assert_true(expected.count > 50);
    for (int fails = 0; fails < 2; fails++) {
        Buffer found = phases_after_work_ahead(input, first_frame, fails);
        assert_string_equal(buffer_terminated(&found), buffer_terminated(&expected));
        buffer_free(&found);
    }
    buffer_free(&expected);
}

RUN_TESTS(cmocka_unit_test(work_ahead_loses_no_key_and_changes_no_result),
          cmocka_unit_test(findings_follow_in_the_background),
          cmocka_unit_test(derived_tracks_and_a_picture), cmocka_unit_test(a_filter_and_a_sort))
