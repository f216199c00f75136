/* Fails each allocation of a command in turn. */
#include "tests/unit/check.h"
#include "tests/unit/failing.h"
#include "ui/cli/commands.h"
#include "ui/shutdown.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_REACHED = 100 };

static int run_command(const char *command, const char *input, long failing)
{
    Arena arena = {0};
    char *words[16] = {(char *)"ranklet", (char *)input, (char *)"--jobs=1"};
    int count = 3;
    for (Text rest = text_of(command); rest.size;)
        words[count++] = (char *)text_keep(&arena, text_word(&rest)).at;
    /* The view's name comes first. */
    words[1] = words[3];
    words[3] = (char *)input;
    Options options;
    Session session;
    Error error;
    shutdown_prepare();
    failing_after(failing);
    if (!options_parse(&options, count, words, &error) ||
        !session_begin(&session, &options, &error))
        return command_fail(&error);
    int status =
        text_starts(text_of(command), "sort") ? command_sort(&session) : command_print(&session);
    return failing_left() > 0 && status == EXIT_SUCCESS ? NOT_REACHED : status;
}

/* Returns false once the command needs fewer allocations than that. */
static bool check_failure(const char *command, const char *input, long failing)
{
    char directory[] = "/tmp/ranklet-test-XXXXXX";
    assert_non_null(mkdtemp(directory));
    MemoryFile messages = memory_file(TEXT(""));
    pid_t child = fork();
    if (!child)
        _exit(chdir(directory) == 0 && dup2(messages.file, STDERR_FILENO) >= 0
                  ? run_command(command, input, failing)
                  : EXIT_FAILURE);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    size_t files = remove_tree(directory) - 1;
    Buffer said = fixture_read(messages.path);
    close(messages.file);
    bool completed = WIFEXITED(status) && WEXITSTATUS(status) == NOT_REACHED && files,
         ended = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_IO && !files &&
                 text_starts(buffer_text(&said), "ranklet: out of memory");
    if (!completed && !ended)
        fail_msg("%s, allocation %ld: wait status %#x, %zu files left, and: %s", command, failing,
                 (unsigned)status, files, buffer_terminated(&said));
    buffer_free(&said);
    return ended;
}

/* The commands print no problems, which would allocate after the output is in place. */
static void check_command(const char *command, const char *path)
{
    Buffer text = fixture_read(path);
    Text rest = buffer_text(&text);
    MemoryFile input = memory_file(text_cut(&rest, '\f'));
    long failing = 1;
    while (check_failure(command, input.path, failing))
        failing++;
    assert_true(failing > 10);
    close(input.file);
    buffer_free(&text);
}

TEST(traces)
{
    static const char PRV[] = "tests/fuzz/seeds/paraver/hybrid",
                      TRACE[] = "tests/fuzz/seeds/paje/all-records";
    check_command("summary -o out.md", PRV);
    check_command("convert --only --time=100..700 -o out.prv", PRV);
    check_command("states --match=send --where=duration>0 --sort=name -o out.csv", TRACE);
    check_command("timeline -o out.svg", TRACE);
    check_command("sort -o out.paje", TRACE);
}

TEST(logs)
{
    check_command("stack -o out.txt", "tests/fuzz/seeds/mpich/two-ranks");
    check_command("crashes -o out.json", "tests/fuzz/seeds/gpu-qin/two-trials");
    check_command("trials -o out.csv", "tests/fuzz/seeds/nvbitfi/four-trials");
    check_command("trials -o out.csv", "tests/fuzz/seeds/sassifi/six-trials");
    check_command("memory -o out.csv", "tests/fuzz/seeds/frss/short-run");
}

RUN_TESTS(cmocka_unit_test(traces), cmocka_unit_test(logs))
