/* The index command. */
#include "base/machine.h"
#include "base/spill.h"
#include "index/index_file.h"
#include "parsers/input/indexed.h"
#include "ui/cli/commands.h"
#include "ui/shutdown.h"
#include "views/prepare.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define MOST_MEMORY 1000000000U
#define NEEDS \
    "an index needs room on its disk, and no limit on address space or file size (ulimit -v, -f)"

static bool takes_options(const Options *options, Error *error)
{
    for (const Option *option = OPTIONS; option->name; option++) {
        bool for_reading =
            option->group == GROUP_INPUT && !options->only && strcmp(option->name, "no-index") != 0;
        if (*option_slot(options, option) && !for_reading)
            return FAIL(error, ERROR_USAGE,
                        "index holds the whole trace and names its own file, so it takes no --%s",
                        options->only ? "only" : option->name);
    }
    return true;
}

static bool fail_to_write(const char *path, Error *error)
{
    return FAIL(error, ERROR_IO,
                "cannot write %s: %s; choose a directory that you may write to with --index-dir",
                path, strerror(errno));
}

/* Only its owner can read the file. Its temporary name marks it as an index too, so that a load of
 * its directory passes over it. */
static bool open_output(Output *output, const char *path, Work *work, Error *error)
{
    *output = (Output){.file = -1, .name = path, .work = work};
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%.*sunfinished-XXXXXX" INDEX_EXTENSION,
             WHOLE(path_directory(text_of(path))));
    output->file = mkostemps(temporary, (int)strlen(INDEX_EXTENSION), O_CLOEXEC);
    if (output->file < 0)
        return fail_to_write(path, error);
    memcpy(output->temporary, temporary, sizeof temporary);
    return true;
}

/* `begun` is when the file was made, just before the load. */
static bool write_index(Session *session, Provenance *provenance, struct timespec begun,
                        Output *output, Error *error)
{
    if (!format_named(FORMATS, session->trace->format)->reads_path)
        provenance->real_paths = TEXT("");
    if (!index_file_write(session->trace, provenance, output, &session->work))
        return fail_to_write(output->name, error);
    if (!output_flush(output, error))
        return false;
    const char *changed = provenance_changed(provenance, session->trace, begun);
    if (changed)
        return FAIL(error, ERROR_IO, "%s changed while it was read; try again once it is complete",
                    changed);
    return rename(output->temporary, output->name) == 0 || fail_to_write(output->name, error);
}

/* A file that is mapped counts against a limit on address space like any memory. */
static void use_the_disk(Session *session, const Output *output, Depot *depot, LoadLimits *limits)
{
    if (machine_limits_address_space())
        return;
    uint64_t headroom = machine_headroom("").bytes, most = MIN(headroom, MOST_MEMORY);
    spill_allow(text_keep(&session->arena, path_directory(text_of(output->name))).at, most);
    depot_open(depot, output->file, most);
    limits->depot = depot;
    /* What a load needs to wind up comes from the disk too. */
    limits->reserve_bytes = 1;
}

static bool make_index(Session *session, const Paths *paths, Provenance *provenance, Output *output,
                       Error *error)
{
    struct stat empty;
    if (fstat(output->file, &empty) != 0)
        return fail_to_write(output->name, error);
    LoadOptions how = session_load_options(session);
    how.limits.advice = NEEDS;
    Depot depot = {0};
    use_the_disk(session, output, &depot, &how.limits);
    session->trace = load_trace(paths, &how, &session->work, error);
    if (session->trace)
        prepare_views(session->trace, &session->work);
    bool made = session->trace && write_index(session, provenance, empty.st_mtim, output, error);
    if (made)
        command_tell_of_input(session);
    trace_free(session->trace);
    session->trace = NULL;
    depot_close(&depot);
    return made;
}

static bool index_run(Session *session, const Paths *paths, Error *error)
{
    LoadOptions how = session_load_options(session);
    const char *path = indexed_path(paths, session->index_directory, &session->arena);
    Provenance provenance;
    Output output = OUTPUT_TO_MEMORY;
    shutdown_watch(&output, 1);
    bool made = indexed_provenance(&provenance, paths, &how, &session->arena, error);
    if (made && session->index_directory)
        mkdir(session->index_directory, S_IRWXU);
    if (made)
        provenance_let_settle(&provenance);
    made = made && open_output(&output, path, &session->work, error) &&
           make_index(session, paths, &provenance, &output, error);
    output_close(&output);
    shutdown_watch(NULL, 0);
    free(provenance.inputs.at);
    return made;
}

/* As for `ranklet index *.prv`. Files of one run among them lead to one path, which is done once.
 */
static bool index_each(Session *session, const Paths *files, Error *error)
{
    Dict done = {0};
    bool made = true;
    EACH (file, *files) {
        Paths one = {file, 1, 1};
        if (made && !(*dict_put(&done, 0, text_of(indexed_path(&one, NULL, &session->arena))))++)
            made = index_run(session, &one, error);
    }
    dict_free(&done);
    return made;
}

static bool are_several_runs(const Paths *files, const Error *error)
{
    return error->kind == ERROR_TWO_RUNS && files->count > 1;
}

static bool share_directory(const char *a, const char *b)
{
    return text_equal(path_directory(text_of(a)), path_directory(text_of(b)));
}

/* A pattern may bring the logs of several runs, each from its own directory. */
static bool index_by_directory(Session *session, const Paths *files, Error *error)
{
    bool made = true;
    for (size_t from = 0, to = 0; made && from < files->count; from = to) {
        while (to < files->count && share_directory(files->at[from], files->at[to]))
            to++;
        Paths group = {files->at + from, to - from, to - from};
        made = (group.count < files->count && index_run(session, &group, error)) ||
               (are_several_runs(&group, error) && index_each(session, &group, error));
    }
    return made;
}

static bool index_runs(Session *session, Error *error)
{
    if (index_run(session, &session->options->files, error))
        return true;
    Paths files = {0};
    EACH (file, session->options->files)
        if (!index_is_named(*file))
            *PUSH(files) = *file;
    bool made = are_several_runs(&files, error) && index_by_directory(session, &files, error);
    free((void *)files.at);
    return made;
}

int command_index(Session *session)
{
    Error error = {0};
    shutdown_advise("ranklet: out of memory; " NEEDS "\n");
    bool made = takes_options(session->options, &error) && index_runs(session, &error);
    return made ? EXIT_SUCCESS : command_fail(&error);
}
