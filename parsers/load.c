#include "parsers/load.h"

#include "base/sort.h"
#include "parsers/paraver/paraver.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { DEEPEST_DIRECTORY = 4 };

typedef struct {
    const char *path;
    bool found; /* in a directory, where other files may lie too */
} Input;

typedef struct {
    const LoadOptions *options;
    Builder builder;
    ARRAY(Input) inputs;
    Dict known; /* files, so that none is read twice */
    Arena paths;
    const Format *format;
    const char *first;
    void *reader;
} Loader;

static void add_input(Loader *loader, const char *path, int depth);

static int by_path(const void *a, const void *b)
{
    return text_compare(text_of(*(const char *const *)a), text_of(*(const char *const *)b));
}

static void add_directory(Loader *loader, const char *path, int depth)
{
    DIR *directory = opendir(path);
    if (!directory) {
        builder_fail(&loader->builder, "%s: %s", path, strerror(errno));
        return;
    }
    Paths entries = {0};
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            *PUSH(entries) = text_format(&loader->paths, "%s%s%s", path,
                                         text_ends(text_of(path), "/") ? "" : "/", entry->d_name)
                                 .at;
    closedir(directory);
    SORT(entries, by_path);
    EACH (entry, entries)
        add_input(loader, *entry, depth + 1);
    free((void *)entries.at);
}

static void add_input(Loader *loader, const char *path, int depth)
{
    struct stat status = {0};
    bool exists = strcmp(path, "-") != 0 && stat(path, &status) == 0;
    uint64_t identity[] = {status.st_dev, status.st_ino};
    if (exists && (*dict_put(&loader->known, 0, KEY(identity)))++)
        return;
    if (S_ISDIR(status.st_mode) && depth < DEEPEST_DIRECTORY)
        add_directory(loader, path, depth);
    if (S_ISDIR(status.st_mode) || (depth && !S_ISREG(status.st_mode)))
        return;
    loader->builder.can_read_again &= S_ISREG(status.st_mode);
    *PUSH(loader->inputs) = (Input){.path = path, .found = depth > 0};
    loader->builder.work->total += S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

static const Format *recognise(const Loader *loader, Source *source, const Input *input)
{
    const LoadOptions *options = loader->options;
    const Format *forced = options->format           ? format_named(options->format)
                           : options->memory_pattern ? &FRSS
                                                     : NULL;
    if (forced)
        return !input->found || forced == &FRSS || forced->probe(source->head) ? forced : NULL;
    const Format *format = format_recognise(source->head);
    /* The lines that matter may come late in a job's output. */
    while (!format && !input->found && source_look_further(source))
        format = format_recognise(source->head);
    return format;
}

/* Among several files, one that says nothing is no reason to give up. */
static void refuse(Loader *loader, const Source *source, const Input *input)
{
    bool empty = !text_trim(source->head).size;
    if (input->found || (empty && loader->inputs.count > 1))
        return;
    if (empty)
        builder_fail(&loader->builder, "%s: the file is empty", source->path);
    else
        builder_fail(&loader->builder,
                     "%s: unrecognised format: not a Paraver or Paje trace, nor an MPICH, "
                     "fault-injection or FRSS log; if it is one, name it with --input-format",
                     source->path);
}

static void read_source(Loader *loader, Source *source, const Input *input)
{
    const Format *format = text_trim(source->head).size ? recognise(loader, source, input) : NULL;
    if (!format) {
        refuse(loader, source, input);
    } else if (loader->format && (format != loader->format || format->one_file)) {
        builder_fail(&loader->builder,
                     "%s (%s) and %s (%s) are not of one run; name the one to open, or compare "
                     "them with diff",
                     loader->first, loader->format->name, source->path, format->name);
    } else {
        if (!loader->format) {
            loader->format = format;
            loader->first = source->path;
            loader->builder.trace->format = format->name;
            loader->reader = format->begin(&loader->builder, loader->options);
        }
        if (!loader->builder.failed)
            format->read(loader->reader, source);
    }
}

static void read_input(Loader *loader, const Input *input)
{
    Source source;
    Error error;
    if (source_open(&source, input->path, &error))
        read_source(loader, &source, input);
    else if (!input->found || source.file < 0)
        builder_fail(&loader->builder, "%s", error.message);
    else
        problems_add(&loader->builder.trace->problems, PROBLEM_COMPANION, 0, "skipped %s",
                     error.message);
    source_close(&source);
}

/* `again` says whether a second attempt is allowed, and then whether it is needed. */
static Trace *attempt(const Paths *paths, const LoadOptions *options, Work *work, Error *error,
                      bool *again)
{
    Loader loader = {.options = options};
    Builder *builder = &loader.builder;
    builder_init(builder, work, options->keep);
    builder->can_read_again = *again && !options->keep;
    builder->block_bytes = options->block_bytes ? options->block_bytes : builder->block_bytes;
    const char *first = paraver_main_file(paths->at[0], &loader.paths);
    builder->trace->title =
        text_format(&builder->trace->arena, paths->count > 1 ? "%s and %zu more" : "%s",
                    strcmp(first, "-") == 0 ? "standard input" : first, paths->count - 1)
            .at;
    work_begin(work, 0);
    EACH (path, *paths)
        add_input(&loader, paraver_main_file(*path, &loader.paths), 0);
    EACH (input, loader.inputs)
        if (!builder->failed && !builder->trace->partial)
            read_input(&loader, input);
    if (loader.format)
        loader.format->end(loader.reader);
    else
        builder_fail(builder, "%s: no trace or log is in there", paths->at[0]);
    Trace *trace = builder_finish(builder, error);
    *again = builder->again;
    builder_free(builder);
    free(loader.inputs.at);
    dict_free(&loader.known);
    arena_free(&loader.paths);
    return trace;
}

Trace *load_trace(const Paths *paths, const LoadOptions *options, Work *work, Error *error)
{
    bool again = true;
    Trace *trace = attempt(paths, options, work, error, &again);
    return again ? attempt(paths, options, work, error, &(bool){false}) : trace;
}
