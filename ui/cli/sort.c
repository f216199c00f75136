/* The sort command. */
#include "parsers/format.h"
#include "parsers/input/copies.h"
#include "ui/cli/commands.h"
#include "ui/cli/file_format.h"
#include "ui/shutdown.h"

static bool sort_into(Session *session, const Paths *files, const char *path, Error *error)
{
    Output output = OUTPUT_TO_MEMORY;
    shutdown_watch(&output, 1);
    bool sorted = output_open(&output, path, &session->work, error);
    output.replaces_input = session->options->in_place;
    sorted = sorted && PAJE.sort(files, FORMATS, &output, &session->work, error) &&
             output_commit(&output, error);
    output_close(&output);
    shutdown_watch(NULL, 0);
    return sorted;
}

static bool can_replace(const char *path, Error *error)
{
    Source source;
    bool plain = source_open(&source, path, NULL, error) &&
                 ((source.seekable && strcmp(path, "-") != 0 && !codec_for_path(text_of(path)) &&
                   !destination_is_stream(path)) ||
                  FAIL(error, ERROR_USAGE,
                       "%s: --in-place needs a plain, uncompressed file; use -o", source.path));
    source_close(&source);
    return plain;
}

static bool sort_in_place(Session *session, Error *error)
{
    EACH (file, session->options->files)
        if (!can_replace(*file, error) || !sort_into(session, &(Paths){file, 1, 1}, *file, error))
            return false;
    return true;
}

/* Only a load can tell. It passes over pipes, which can be read only once, and over files that
 * have no header, which go on from another. Any other fault is the sort's to report. */
static bool is_one_run(Session *session, const Inputs *inputs, Error *error)
{
    Paths traces = {0};
    EACH (input, *inputs) {
        if (!input->regular || input->reason)
            continue;
        Source source;
        if (source_open(&source, input->path, NULL, error) && PAJE.probe(source.head))
            *PUSH(traces) = input->path;
        source_close(&source);
    }
    if (traces.count > 1)
        trace_free(load_trace(&traces, &(LoadOptions){0}, &session->work, error));
    free((void *)traces.at);
    return error->kind != ERROR_TWO_RUNS;
}

static bool is_no_directory(const char *path, Error *error)
{
    struct stat status;
    return stat(path, &status) != 0 || !S_ISDIR(status.st_mode) ||
           FAIL(error, ERROR_IO, "%s is a directory; name the files to sort", path);
}

static bool sort_together(Session *session, Error *error)
{
    const Options *options = session->options;
    Inputs inputs = {0};
    Paths paths = {0};
    bool sorted =
        session_protect(session, options->output, error) &&
        file_format_check_path((FileFormat){.writer = &PAJE_WRITER}, options->output, error);
    EACH (file, options->files)
        sorted = sorted && is_no_directory(*file, error) && inputs_add(&inputs, *file, error);
    copies_leave_out(&inputs, &session->work);
    EACH (input, inputs) {
        if (!input->reason)
            *PUSH(paths) = input->path;
        else if (sorted)
            command_tell_left_out(input->path, input->reason);
    }
    sorted = sorted && is_one_run(session, &inputs, error) &&
             sort_into(session, &paths, options->output, error);
    free((void *)paths.at);
    inputs_free(&inputs);
    return sorted;
}

int command_sort(Session *session)
{
    const Options *options = session->options;
    Error error = {0};
    bool sorted = !options->in_place ? sort_together(session, &error)
                  : options->output  ? FAIL(&error, ERROR_USAGE, "give either --in-place or -o")
                                     : sort_in_place(session, &error);
    return sorted ? EXIT_SUCCESS : command_fail(&error);
}
