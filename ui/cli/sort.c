/* The sort command. */
#include "parsers/paje/paje.h"
#include "ui/cli/commands.h"
#include "ui/shutdown.h"

static bool sort_into(Session *session, const char *const *files, size_t count, const char *path,
                      Error *error)
{
    Output output = OUTPUT_TO_MEMORY;
    shutdown_watch(&output, 1);
    bool sorted = output_open(&output, path, error);
    output.replaces_input = session->options->in_place;
    sorted = sorted && paje_sort(files, count, &output, &session->work, error) &&
             output_commit(&output, error);
    output_close(&output);
    shutdown_watch(NULL, 0);
    return sorted;
}

static bool can_replace(const char *path, Error *error)
{
    Source source;
    bool plain = source_open(&source, path, error) &&
                 ((source.seekable && strcmp(path, "-") != 0) ||
                  FAIL(error, ERROR_USAGE,
                       "%s: --in-place needs a plain, uncompressed file; use -o", source.path));
    source_close(&source);
    return plain;
}

int command_sort(Session *session)
{
    const Options *options = session->options;
    Error error = {0};
    bool sorted = !options->in_place || !options->output ||
                  FAIL(&error, ERROR_USAGE, "give either --in-place or -o");
    for (size_t i = 0; options->in_place && i < options->files.count; i++)
        sorted = sorted && can_replace(options->files.at[i], &error) &&
                 sort_into(session, options->files.at + i, 1, options->files.at[i], &error);
    if (!options->in_place)
        sorted =
            session_protect(session, options->output, &error) &&
            sort_into(session, options->files.at, options->files.count, options->output, &error);
    return sorted ? EXIT_SUCCESS : command_fail(&error);
}
