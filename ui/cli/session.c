#include "ui/cli/session.h"

#include "base/machine.h"
#include "index/index_file.h"
#include "parsers/input/indexed.h"
#include "ui/shutdown.h"
#include "views/runs.h"

#include <sys/stat.h>
#include <unistd.h>

static bool check_numbers(const Options *options, Error *error)
{
    for (const Option *option = OPTIONS; option->name; option++) {
        uint64_t value;
        if (option->argument && strcmp(option->argument, "N") == 0 &&
            !scope_count(&(Scope){.error = error}, option->name, *option_slot(options, option),
                         &value))
            return false;
    }
    return true;
}

bool session_begin(Session *session, const Options *options, Error *error)
{
    *session = (Session){.options = options};
    uint64_t jobs = 0;
    if (!check_numbers(options, error))
        return false;
    if (!options->jobs)
        jobs = machine_cores("");
    else if (!number_unsigned(text_of(options->jobs), &jobs) || !jobs)
        return FAIL(error, ERROR_USAGE, "--jobs must be at least 1");
    session->work.jobs = MIN(jobs, MOST_JOBS);
    machine_spare_address_space();
    const char *directory = options->index_dir ? options->index_dir : getenv("RANKLET_INDEX_DIR");
    session->index_directory = directory && *directory ? directory : NULL;
    const RequestText *request = &options->request;
    if (options->only && !request->rank && !request->lane && !request->time)
        return FAIL(error, ERROR_USAGE,
                    "--only needs --rank, --lane or --time to say what to keep");
    if (options_view_can(options, VIEW_COMPARES_RUNS) &&
        (options->files.count < 2 || options->files.count > MOST_RUNS))
        return FAIL(error, ERROR_USAGE, "%s compares two runs, or up to %d: ranklet %s A B",
                    options->view->name, MOST_RUNS, options->view->name);
    LaneChoice choice;
    bool valid = select_choose_lanes(&choice, NULL, request->lane, error) &&
                 request_parse(&session->request, request, &session->arena, error) &&
                 request_parse(&session->kept, &options->kept, &session->arena, error);
    select_free_choice(&choice);
    if (valid && session->kept.time.kind != PERIOD_TIMES)
        valid =
            FAIL(error, ERROR_USAGE,
                 "--only and --keep-time need times, since '%.80s' is known only once the run is "
                 "read; ranklet iterations --keep-rank 0 lists them in little memory, and "
                 "--keep-rank goes with any --time",
                 session->kept.time.typed);
    if (!valid)
        arena_free(&session->arena);
    return valid;
}

LoadOptions session_load_options(const Session *session)
{
    const Options *options = session->options;
    return (LoadOptions){.format = options->input_format,
                         .pcf = options->pcf,
                         .row = options->row,
                         .time_unit = options->time_unit,
                         .memory_pattern = options->memory_pattern,
                         .as_written = text_is(text_of(options->format), PJDUMP_WRITER.name)};
}

/* Damage that shows up late starts the command again, which another run's pipe would not allow. */
static Trace *load_indexed(Session *session, const Paths *paths, const LoadOptions *how)
{
    if (session->options->index_is_damaged) {
        if (!session->remarks.count)
            *PUSH(session->remarks) = "the index is not used: it is damaged, or was overwritten; "
                                      "ranklet index makes it again";
        return NULL;
    }
    IndexSearch search = {
        session->index_directory,
        options_view_can(session->options, VIEW_COMPARES_RUNS) ? SIZE_MAX : INDEX_CHECKED_WHOLE};
    Error passed_over = {0};
    Trace *trace = indexed_trace(paths, how, search, &session->work, &passed_over);
    if (trace)
        shutdown_advise("ranklet: out of memory; choose fewer ranks or a shorter window\n");
    if (!trace && passed_over.kind)
        *PUSH(session->remarks) = text_keep(&session->arena, text_of(passed_over.message)).at;
    return trace;
}

static Trace *load(Session *session, const Paths *paths, Error *error)
{
    const Options *options = session->options;
    const Request *kept = &session->kept;
    LaneChoice choice;
    bool valid = select_choose_lanes(&choice, kept->rank, kept->lane, error);
    Keep keep = select_keep(&choice, &kept->time);
    LoadOptions how = session_load_options(session);
    how.keep = options->only ? &keep : NULL;
    Trace *trace = valid && !options->no_index ? load_indexed(session, paths, &how) : NULL;
    if (valid && !trace)
        trace = load_trace(paths, &how, &session->work, error);
    select_free_choice(&choice);
    return trace;
}

bool session_load(Session *session, Error *error)
{
    const Paths *files = &session->options->files;
    if (!options_view_can(session->options, VIEW_COMPARES_RUNS))
        return (session->trace = load(session, files, error));
    for (size_t run = 0; run < files->count; run++) {
        Trace *trace = load(session, &(Paths){files->at + run, 1, 1}, error);
        if (!trace)
            return false;
        trace->cache->earlier_run = run ? LAST(session->runs) : NULL;
        *PUSH(session->runs) = trace;
    }
    return (session->trace = session->runs.at[0]);
}

bool session_could_be_indexed(const Session *session)
{
    const Options *options = session->options;
    bool could = !session->trace->index_file && !options->only && !options->no_index;
    EACH (file, options->files)
        could &= indexed_can_be(*file);
    return could;
}

void session_watch_indexes(const Session *session)
{
    if (session->trace->mapping)
        mapping_require_unchanged(session->trace->mapping);
    EACH (run, session->runs)
        if ((*run)->mapping)
            mapping_require_unchanged((*run)->mapping);
}

void session_end(Session *session)
{
    if (!session->runs.count)
        trace_free(session->trace);
    EACH (run, session->runs)
        trace_free(*run);
    free((void *)session->runs.at);
    free((void *)session->remarks.at);
    arena_free(&session->arena);
    session->trace = NULL;
    session->runs = (Runs){0};
}

Scope session_scope(Session *session, const Request *request, Error *error)
{
    return (Scope){.trace = session->trace,
                   .runs = session->runs,
                   .work = &session->work,
                   .request = *request,
                   .error = error};
}

static bool has_file(const Trace *trace, const char *path)
{
    for (size_t i = 0; trace && i < trace->files.count; i++)
        if (path_same_file(trace->files.at[i], path))
            return true;
    return false;
}

/* As after `>> trace`. After `>` the shell has emptied the file, and it is too late. */
static bool appends_to_file(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && status.st_size > 0;
}

bool session_protect(const Session *session, const char *path, Error *error)
{
    bool standard = !path || strcmp(path, "-") == 0;
    if (standard && !appends_to_file())
        return true;
    path = standard ? "/dev/stdout" : path;
    bool input = has_file(session->trace, path);
    EACH (run, session->runs)
        input |= has_file(*run, path);
    EACH (file, session->options->files)
        input |= path_same_file(*file, path);
    return !input ||
           FAIL(error, ERROR_USAGE, "%s is an input, and is never overwritten; choose another name",
                standard ? "the file behind standard output" : path);
}
