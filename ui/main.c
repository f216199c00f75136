/* Reads the command line, and then browses or prints. */
#include "ui/cli/commands.h"
#include "ui/cli/manual.h"
#include "ui/shutdown.h"
#include "ui/tui/browse.h"

#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

/* The program's name when it starts itself again, which tells it why. */
static const char RESTARTED[] = "ranklet (after a damaged index)";

static int print_about(const Options *options)
{
    Output output;
    Error error;
    bool printed = output_open(&output, options->output, NULL, &error);
    if (options->help && options->view)
        manual_view_help(&output.pending, options->view);
    else if (options->help && options->command)
        manual_command_help(&output.pending, options->command);
    else if (options->help)
        manual_help(&output.pending);
    else if (options->generate)
        manual_generate(&output.pending, options->generate);
    else
        buffer_string(&output.pending, "ranklet " VERSION "\n");
    printed = printed && output_commit(&output, &error);
    output_close(&output);
    return printed ? EXIT_SUCCESS : command_fail(&error);
}

/* Only the widths of characters come from a locale. A terminal whose user has no UTF-8 locale gets
 * ASCII, and a file gets the same bytes everywhere. */
static void choose_characters(Options *options)
{
    bool unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (unicode)
        return;
    if (isatty(STDOUT_FILENO) && !options->output)
        options->ascii = "";
    setlocale(LC_CTYPE, "C.UTF-8");
}

static bool wants_browser(const Options *options)
{
    bool scripted = options->command || options->format || options->output || options->fail_if ||
                    options->expect_ranks;
    return options->interactive ||
           (!scripted && isatty(STDOUT_FILENO) && !text_is(text_of(getenv("TERM")), "dumb"));
}

static int run(Options *options)
{
    Error error;
    if (options->help || options->version || options->generate)
        return print_about(options);
    if (!options->files.count && options_view_can(options, VIEW_READS_STDIN) &&
        !isatty(STDIN_FILENO))
        *PUSH(options->files) = "-";
    choose_characters(options);
    Session session;
    bool valid = options->files.count ||
                 FAIL(&error, ERROR_USAGE,
                      "name a trace to open, as in: ranklet %s%srun.prv. See ranklet --help",
                      text_of(options->command).at, options->command ? " " : "");
    valid = valid && (!options->interactive ||
                      ((options->view || !options->command) && isatty(STDOUT_FILENO)) ||
                      FAIL(&error, ERROR_USAGE, "-i needs a view to start at, and a terminal"));
    valid = valid && (!(options->fail_if || options->expect_ranks) ||
                      !(options->interactive || text_is(text_of(options->command), "sort")) ||
                      FAIL(&error, ERROR_USAGE, "-i and sort take no --fail-if or --expect-ranks"));
    if (!valid || !session_begin(&session, options, &error))
        return command_fail(&error);
    int status = wants_browser(options) ? browse_run(&session, BROWSE_THRESHOLDS)
                 : text_is(text_of(options->command), "sort")  ? command_sort(&session)
                 : text_is(text_of(options->command), "index") ? command_index(&session)
                                                               : command_print(&session);
    session_end(&session);
    return status;
}

int main(int count, char **arguments)
{
    Options options;
    Error error;
    shutdown_prepare();
    char **again = NEW(char *, (size_t)count + 1);
    memcpy((void *)again, (const void *)arguments, (size_t)count * sizeof *arguments);
    again[0] = (char *)RESTARTED;
    shutdown_allow_restart(again);
    bool parsed = options_parse(&options, count, arguments, &error);
    options.index_is_damaged = text_is(text_of(arguments[0]), RESTARTED);
    int status = parsed ? run(&options) : command_fail(&error);
    options_free(&options);
    free((void *)again);
    return status;
}
