#include "parsers/input/load.h"

#include "load/runs.h"
#include "parsers/input/copies.h"
#include "parsers/paraver/files.h"

typedef struct {
    const LoadOptions *options;
    Builder builder;
    Inputs inputs;
    const Format *format;
    const char *first;
    void *reader;
} Loader;

static const Format *recognise(const Loader *loader, Source *source, const Input *input)
{
    const LoadOptions *options = loader->options;
    const Format *forced = options->format           ? format_named(options->format)
                           : options->memory_pattern ? &FRSS
                                                     : NULL;
    if (forced && (!input->found || forced == &FRSS))
        return forced;
    /* The lines that matter may come late in a job's output, but not in a program or a core. */
    bool persists = !input->found || !memchr(source->head.at, 0, source->head.size);
    do {
        const Format *format = !forced                       ? format_recognise(source->head)
                               : forced->probe(source->head) ? forced
                                                             : NULL;
        if (format)
            return format;
    } while (persists && source_look_further(source));
    return NULL;
}

/* Among several files, one that says nothing is no reason to give up. */
static void refuse(Loader *loader, const Source *source, Input *input)
{
    bool empty = !text_trim(source->head).size;
    if (empty && (input->found || loader->inputs.count > 1))
        input_leave_out(input, "it is empty", LOSS_NONE);
    else if (input->found)
        input_leave_out(input,
                        loader->options->format ? "it is not of the format that was asked for"
                                                : "its format is not recognised",
                        LOSS_IF_NAMED_ALIKE);
    else if (empty)
        builder_fail(&loader->builder, "%s: the file is empty", source->path);
    else
        builder_fail(&loader->builder,
                     "%s: unrecognised format: not a Paraver or Paje trace, nor an MPICH, "
                     "fault-injection or FRSS log; if it is one, name it with --input-format",
                     source->path);
}

static void read_source(Loader *loader, Source *source, Input *input)
{
    Builder *builder = &loader->builder;
    const Format *format = text_trim(source->head).size ? recognise(loader, source, input) : NULL;
    if (!format) {
        refuse(loader, source, input);
    } else if (loader->format && format != loader->format) {
        runs_refuse(builder, loader->first, source->path, "one is %s and the other %s",
                    loader->format->name, format->name);
    } else if (loader->format && format->one_file) {
        runs_refuse(builder, loader->first, source->path, "each is a whole %s trace", format->name);
    } else {
        if (!loader->format) {
            loader->format = format;
            loader->first = source->path;
            builder->trace->format = format->name;
            loader->reader = format->begin(builder, loader->options);
        }
        if (!builder->failed)
            format->read(loader->reader, source);
    }
}

static void read_input(Loader *loader, Input *input)
{
    Builder *builder = &loader->builder;
    if (work_stopped(builder->work) && loader->format) {
        input_leave_out(input, "loading was stopped before it", LOSS_POSSIBLE);
        builder_miss_file(builder);
        return;
    }
    Source source;
    Error error;
    if (source_open(&source, input->path, builder->work, &error)) {
        read_source(loader, &source, input);
    } else if (!input->found || source.file < 0) {
        builder_fail(builder, "%s", error.message);
    } else {
        Text reason = text_after(text_of(error.message), strlen(input->path) + strlen(": "));
        input_leave_out(input, text_keep(&loader->inputs.arena, reason).at, LOSS_POSSIBLE);
    }
    source_close(&source);
}

static void fail_on_nothing(Loader *loader, const char *path)
{
    const Input *example = NULL;
    EACH (input, loader->inputs)
        if (input->reason && (!example || input->loss > example->loss))
            example = input;
    if (example)
        builder_fail(&loader->builder, "%s: no trace or log is in there (%s: %s)", path,
                     example->path, example->reason);
    else
        builder_fail(&loader->builder, "%s: no trace or log is in there", path);
}

static void list_inputs(Loader *loader, const Paths *paths)
{
    Builder *builder = &loader->builder;
    Error error;
    EACH (path, *paths)
        if (!inputs_add(&loader->inputs, paraver_main_file(*path, &loader->inputs.arena), &error))
            builder_fail(builder, "%s", error.message);
    if (!builder->failed)
        copies_leave_out(&loader->inputs, builder->work);
    work_begin(builder->work, 0);
    EACH (input, loader->inputs) {
        builder->can_read_again &= input->regular || input->reason;
        builder->work->total += input->reason ? 0 : input->size;
    }
    const char *first = paraver_main_file(paths->at[0], &loader->inputs.arena);
    builder->trace->title =
        text_format(&builder->trace->arena, paths->count > 1 ? "%s and %zu more" : "%s",
                    strcmp(first, "-") == 0 ? "standard input" : first, paths->count - 1)
            .at;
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
    list_inputs(&loader, paths);
    EACH (input, loader.inputs)
        if (!builder->failed && !input->reason)
            read_input(&loader, input);
    if (loader.format) {
        loader.format->end(loader.reader);
        inputs_report(&loader.inputs, builder->trace, loader.format->one_file);
    } else {
        fail_on_nothing(&loader, paths->at[0]);
    }
    Trace *trace = builder_finish(builder, error);
    /* What little had come before a stop is not to blame for being no trace. */
    if (!trace && work_stopped(work))
        error_set(error, ERROR_STOPPED, "stopped");
    *again = builder->again;
    builder_free(builder);
    inputs_free(&loader.inputs);
    return trace;
}

Trace *load_trace(const Paths *paths, const LoadOptions *options, Work *work, Error *error)
{
    bool again = true;
    Trace *trace = attempt(paths, options, work, error, &again);
    return again ? attempt(paths, options, work, error, &(bool){false}) : trace;
}
