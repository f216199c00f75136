#include "ui/cli/commands.h"

#include "base/utf8.h"
#include "ui/cli/printing.h"
#include "ui/cli/save.h"
#include "ui/shutdown.h"
#include "views/check.h"

#include <stdio.h>
#include <unistd.h>

PRINTF(1) static void tell(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Only a pointer to a mistake, which is indented, may begin a new line. */
    Buffer safe = {0};
    Text rest = text_of(message);
    for (const char *line_end; (line_end = text_find(rest, "\n  "));
         rest = text_between(line_end + 1, text_end(rest))) {
        utf8_add_harmless(&safe, text_between(rest.at, line_end));
        buffer_byte(&safe, '\n');
    }
    utf8_add_harmless(&safe, rest);
    fprintf(stderr, "ranklet: %s\n", buffer_terminated(&safe));
    buffer_free(&safe);
}

int command_fail(const Error *error)
{
    if (error->kind == ERROR_STOPPED)
        return EXIT_SUCCESS;
    tell("%s", error->message);
    return error->kind == ERROR_IO || error->kind == ERROR_TWO_RUNS ? EXIT_IO : EXIT_USAGE;
}

static void tell_problems(const Options *options, const Trace *trace)
{
    Buffer kinds = {0};
    uint64_t total = 0;
    for (ProblemKind kind = 0; trace && kind < PROBLEM_KIND_COUNT; kind++) {
        uint64_t count = kind == PROBLEM_UNMATCHED && options->lenient_links
                             ? 0
                             : problems_count(&trace->problems, kind);
        if (count)
            buffer_format(&kinds, "%s%lu %s", total ? ", " : "", (unsigned long)count,
                          problem_name(kind));
        total += count;
    }
    if (total)
        tell("%lu problem%s in the input (%s); ranklet check shows where", (unsigned long)total,
             total == 1 ? "" : "s", buffer_terminated(&kinds));
    buffer_free(&kinds);
}

void command_tell_left_out(const char *path, const char *reason)
{
    tell("left out %s: %s", path, reason);
}

static void tell_left_out(const Trace *trace)
{
    enum { MOST_TOLD = 10 };
    size_t count = trace ? trace->left_out.count : 0;
    for (size_t i = 0; i < MIN(count, MOST_TOLD); i++)
        command_tell_left_out(trace->left_out.at[i].path, trace->left_out.at[i].reason);
    if (count > MOST_TOLD)
        tell("left out %zu more; ranklet files lists them all", count - MOST_TOLD);
}

void command_tell_of_input(const Session *session)
{
    tell_left_out(session->trace);
    tell_problems(session->options, session->trace);
}

/* An empty table is no error, but a slip in the selection should not pass for a result. */
static void tell_slips(const Options *options, const Export *export)
{
    const Table *table = export->table;
    Arena arena = {0};
    Text empty = check_selection(export->scope, &arena);
    if (empty.size)
        tell("%s", empty.at);
    if (options->fail_if && table && table->caveats.misspelling.size)
        tell("%s", table->caveats.misspelling.at);
    if (options->fail_if && table && options->request.match && !table->shown)
        tell("no row passes the filters, so --fail-if had nothing to test");
    arena_free(&arena);
}

static bool has_expected_ranks(const Scope *scope, const char *expected)
{
    uint64_t count = 0;
    if (!expected || !scope_count(scope, "expect-ranks", expected, &count))
        return true;
    Ids ranks = {0};
    Dict met = {0};
    bool beyond = false;
    EACH (lane, scope->trace->lanes) {
        if (lane->rank == NO_RANK || lane->absent || (*dict_put(&met, 0, KEY(lane->rank)))++)
            continue;
        *PUSH(ranks) = (uint32_t)lane->rank;
        beyond |= (uint64_t)lane->rank >= count;
    }
    Buffer spelled = {0};
    ranks_spell(&spelled, &ranks);
    bool right = !beyond && ranks.count == count;
    if (!right)
        tell("expected ranks 0 to %ld, but found %.300s", (long)count - 1,
             ranks.count ? buffer_terminated(&spelled) : "none");
    buffer_free(&spelled);
    dict_free(&met);
    free(ranks.at);
    return right;
}

static bool count_failures(const Options *options, const Export *export, uint64_t *failures)
{
    if (!options->fail_if)
        return true;
    if (!export->table)
        return FAIL(export->scope->error, ERROR_USAGE, "--fail-if needs a view that has rows");
    return check_rows(export->view, export->scope, export->table, options->fail_if, failures);
}

static bool is_command(const Options *options, const char *name)
{
    return text_is(text_of(options->command), name);
}

static bool check_format(const Options *options, FileFormat format, Error *error)
{
    const RequestText *request = &options->request;
    if (is_command(options, "convert") && !format.writer)
        return FAIL(error, ERROR_USAGE,
                    "convert needs --format paraver, paje, chrome or pjdump, or -o with a name "
                    "that ends in .prv, .paje or .json");
    if (format.writer && (request->match || request->exclude || request->where || request->by ||
                          request->sort || request->limit || request->columns))
        return FAIL(error, ERROR_USAGE,
                    "the %s format takes a selection by --rank, --lane, --time and --type only",
                    format.writer->name);
    return true;
}

/* Saving checks all this again. A file that exists may turn out to be a companion that is read,
 * and then that is the thing to say. */
static bool check_output_early(const Session *session, FileFormat format, Error *error)
{
    const char *path = session->options->output;
    return !path ||
           (path_identify(path, &(FileId){0}) ? session_protect(session, path, error)
                                              : file_format_check_path(format, path, error));
}

static const View *view_to_print(const Options *options, FileFormat format)
{
    if (!options->view)
        return is_command(options, "check") ? views_able(VIEW_LISTS_PROBLEMS) : VIEWS[HOME_VIEW];
    return format.exporter == export_named("folded") ? views_for_folded(options->view)
                                                     : options->view;
}

static int conclude(const Session *session, const Export *export, FileFormat format,
                    uint64_t failures)
{
    const Options *options = session->options;
    bool prints_notes = format.exporter == EXPORT_FORMATS && !options->output;
    for (size_t i = 0; export->table && !prints_notes && i < export->table->notes.count; i++)
        if (text_starts(export->table->notes.at[i], UNAVAILABLE) ||
            text_starts(export->table->notes.at[i], POOLED))
            tell("%s", export->table->notes.at[i].at);
    tell_slips(options, export);
    if (export->remark[0])
        tell("%s", export->remark);
    if (!view_can(export->view, VIEW_LISTS_FILES))
        tell_left_out(session->trace);
    tell_problems(options, session->trace);
    for (size_t run = 1; run < session->runs.count; run++) {
        tell_left_out(session->runs.at[run]);
        tell_problems(options, session->runs.at[run]);
    }
    if (failures)
        tell("--fail-if holds for %lu row%s: %s", (unsigned long)failures, failures == 1 ? "" : "s",
             options->fail_if);
    bool expected = has_expected_ranks(export->scope, options->expect_ranks);
    return failures || !expected || (is_command(options, "check") && session->trace->problems.total)
               ? EXIT_FOUND
               : EXIT_SUCCESS;
}

int command_print(Session *session)
{
    const Options *options = session->options;
    Error error = {0};
    FileFormat format =
        file_format_choose(options->format, options->output, is_command(options, "convert"));
    if (!check_output_early(session, format, &error) || !check_format(options, format, &error) ||
        !session_load(session, &error))
        return command_fail(&error);
    EACH (remark, session->remarks)
        tell("%s", *remark);
    Scope scope = session_scope(session, &session->request, &error);
    bool terminal = !options->output && isatty(STDOUT_FILENO);
    Export export = {.view = view_to_print(options, format),
                     .scope = &scope,
                     .display = save_display(options, terminal),
                     .wraps = terminal};
    uint64_t failures = 0;
    bool done = scope_count(&scope, "expect-ranks", options->expect_ranks, &(uint64_t){0}) &&
                scope_open(&scope);
    scope.picture_only = !options->fail_if && export_is_picture(format.exporter, &scope.request);
    if (done && !format.writer && export.view->table)
        done = (export.table = view_table_to_check(export.view, &scope, options->fail_if));
    done = done && count_failures(options, &export, &failures);
    Printing printing = {0};
    if (done && format.exporter == EXPORT_FORMATS && (!export.table || scope.request.picture))
        printing_begin(&printing, options, terminal, &export);
    /* A reader that has seen enough changes nothing about what was found. */
    done = done &&
           (save_result(session, &export, format, options->output) || error.kind == ERROR_STOPPED);
    printing_end(&printing);
    shutdown_allow_restart(NULL);
    session_watch_indexes(session);
    int status = done ? conclude(session, &export, format, failures) : command_fail(&error);
    table_free(export.table);
    scope_close(&scope);
    return status;
}
