#include "parsers/input/indexed.h"

#include "base/checksum.h"
#include "index/index_file.h"
#include "parsers/input/inputs.h"

#include <unistd.h>

bool indexed_can_be(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !destination_is_stream(path) &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* It names a file in a directory, even for "." or "logs/". Links are followed only on the way
 * there, so a link to a trace that cannot be written beside may have an index beside itself. */
static Text with_name(const char *path, bool absolute, Arena *arena)
{
    Text whole = text_of(path);
    while (whole.size > 1 && text_ends(whole, "/"))
        whole.size--;
    Text name = path_name(whole);
    bool is_relation = text_is(name, ".") || text_is(name, "..");
    if (!absolute && !is_relation)
        return whole;
    Text directory =
        is_relation ? whole : text_format(arena, "%.*s.", WHOLE(path_directory(whole)));
    char *real = realpath(text_keep(arena, directory).at, NULL);
    if (real)
        whole = is_relation ? text_keep(arena, text_of(real))
                            : text_format(arena, "%s/%.*s", real, WHOLE(name));
    free(real);
    return whole;
}

/* As in run.prv.rki, or dbg-0.log+15.rki for sixteen files. In a directory that is shared by many
 * traces, a number stands for the rest of the path. */
const char *indexed_path(const Paths *paths, const char *directory, Arena *arena)
{
    Dict named = {0};
    const char *first = paths->at[0];
    EACH (path, *paths) {
        const char *located = inputs_locate(FORMATS, *path, &(const Format *){NULL}, arena);
        first = named.count ? first : located;
        if (!index_is_named(located))
            dict_put(&named, 0, text_of(located));
    }
    const char *more = named.count > 1 ? text_format(arena, "+%zu", named.count - 1).at : "";
    dict_free(&named);
    Text stem = with_name(first, directory != NULL, arena);
    if (directory)
        stem = text_format(arena, "%s%s%.*s-%08x", directory,
                           text_ends(text_of(directory), "/") ? "" : "/", WHOLE(path_name(stem)),
                           checksum_of(stem));
    return text_format(arena, "%.*s%s" INDEX_EXTENSION, WHOLE(stem), more).at;
}

static Text spell_options(const LoadOptions *options, Arena *arena)
{
    return text_format(arena,
                       "--input-format %s\n--time-unit %s\n--pcf %d\n--row %d\n--memory-pattern %s",
                       text_of(options->format).at, text_of(options->time_unit).at, !options->pcf,
                       !options->row, text_of(options->memory_pattern).at);
}

static bool add_file(Provenance *provenance, const char *path, Buffer *real_paths, Error *error)
{
    if (!indexed_can_be(path))
        return FAIL(error, ERROR_USAGE, "%s can be read only once, so it cannot have an index",
                    strcmp(path, "-") == 0 ? "standard input" : path);
    provenance_add(provenance, path);
    char *real = realpath(path, NULL);
    buffer_format(real_paths, "%s\n", real ? real : "");
    free(real);
    return true;
}

bool indexed_provenance(Provenance *provenance, const Paths *paths, const LoadOptions *options,
                        Arena *arena, Error *error)
{
    Inputs inputs = {.formats = FORMATS, .asked = options->format};
    bool known = inputs_list(&inputs, paths, error);
    *provenance =
        (Provenance){spell_options(options, arena), text_keep(arena, text_of(inputs.title)).at};
    Buffer real_paths = {0};
    EACH (input, inputs) {
        const char *path = text_keep(arena, text_of(input->path)).at;
        /* What a hidden file holds does not matter. */
        if (input->reason && input->loss == LOSS_NONE)
            *PUSH(provenance->inputs) = (StampedFile){path, .by_name = true};
        else
            known = known && add_file(provenance, path, &real_paths, error);
    }
    known = known && (!options->pcf || add_file(provenance, options->pcf, &real_paths, error)) &&
            (!options->row || add_file(provenance, options->row, &real_paths, error));
    provenance->real_paths = text_keep(arena, buffer_text(&real_paths));
    buffer_free(&real_paths);
    inputs_free(&inputs);
    return known;
}

static Trace *open_if_fit(const char *path, const Provenance *provenance,
                          const LoadOptions *options, IndexSearch search, Work *work, Error *error)
{
    if (options->keep) {
        error_set(error, ERROR_USAGE,
                  "--only and the --keep options read the trace itself; --rank, --lane and --time "
                  "alone use the index");
        return NULL;
    }
    Trace *trace = index_file_open(path, provenance, search.checked_whole, work, error);
    if (!trace || !options->as_written || !trace->made_from)
        return trace;
    error_set(error, ERROR_USAGE, "it holds the %s trace that this file was made from",
              trace->made_from);
    trace_free(trace);
    return NULL;
}

static const char *remedy_for(const char *path, const Error *error)
{
    struct stat status;
    return error->kind == ERROR_USAGE ? ""
           : stat(path, &status) == 0 && status.st_uid != geteuid()
               ? "; ranklet index --index-dir DIR makes one of your own"
               : "; ranklet index makes it again";
}

Trace *indexed_trace(const Paths *paths, const LoadOptions *options, IndexSearch search, Work *work,
                     Error *passed_over)
{
    Arena arena = {0};
    const char *places[] = {search.directory ? indexed_path(paths, search.directory, &arena) : "",
                            indexed_path(paths, NULL, &arena)};
    Provenance provenance = {0};
    Trace *trace = NULL;
    Error error;
    bool known = (access(places[0], F_OK) == 0 || access(places[1], F_OK) == 0) &&
                 indexed_provenance(&provenance, paths, options, &arena, &error);
    for (size_t i = 0; known && !trace && i < COUNT(places); i++)
        if (access(places[i], F_OK) == 0 &&
            !(trace = open_if_fit(places[i], &provenance, options, search, work, &error)))
            error_set(passed_over, error.kind, "%s is not used: %s%s", places[i], error.message,
                      remedy_for(places[i], &error));
    free(provenance.inputs.at);
    arena_free(&arena);
    return trace;
}
