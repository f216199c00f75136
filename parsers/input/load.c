#include "parsers/input/load.h"

#include "base/machine.h"
#include "load/finish.h"
#include "load/runs.h"
#include "parsers/input/copies.h"
#include "trace/phases.h"

/* Files are opened in groups, large enough that few threads are idle at the end of each. Their size
 * is limited too, since recognising a file may bring much of it into memory. */
enum { MOST_OPEN_FILES = 256, OPEN_FILES_PER_JOB = 16, GROUP_BYTES = 64 << 20 };

/* An input that has been opened and looked at. Its Source is kept apart, for Format.read. */
typedef struct {
    Input *input;
    bool exists, is_open, is_empty;
    const Format *format; /* NULL if none knows it */
    Error error;
} Opening;

typedef struct {
    const LoadOptions *options;
    const Format *const *formats;
    Builder builder;
    Inputs inputs;
    const Format *format; /* of the run, once a file has been accepted */
    const char *first;
    void *reader;
    Opening *openings; /* of the present group */
    Source *sources;
} Loader;

/* The format that the user has asked for, by its name or by one of its options; or NULL. */
static const Format *forced_format(const Loader *loader)
{
    const LoadOptions *options = loader->options;
    if (options->format)
        return format_named(loader->formats, options->format);
    const Format *const *format = loader->formats;
    while (*format && !((*format)->is_implied && (*format)->is_implied(options)))
        format++;
    return *format;
}

static const Format *recognise(const Loader *loader, Source *source, const Input *input)
{
    const Format *forced = forced_format(loader);
    if (forced && !forced->read)
        return NULL;
    /* Any program's output is a log of a format whose lines stand among other text. */
    if (forced && (!input->found || forced->evidence == EVIDENCE_AMONG_OUTPUT))
        return forced;
    const Format *const *candidates = forced ? (const Format *[]){forced, NULL} : loader->formats;
    /* The lines that matter may come late in a job's output, but not in a program or a core. */
    bool persists = !input->found || !memchr(source->head.at, 0, source->head.size);
    const Format *format = format_recognise(candidates, source->head);
    while (!format && persists && source_look_further(source))
        format = format_recognise(candidates, source->head);
    return format;
}

static void open_input(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Loader *loader = context;
    Opening *opening = &loader->openings[item];
    Source *source = &loader->sources[item];
    opening->is_open =
        source_open(source, opening->input->path, loader->builder.work, &opening->error);
    opening->is_empty = opening->is_open && !text_trim(source->head).size;
    if (opening->is_open && !opening->is_empty)
        opening->format = recognise(loader, source, opening->input);
    const Format *variant = opening->format ? opening->format->variant : NULL;
    if (variant && !loader->options->as_written && variant->probe(source->head))
        opening->format = variant;
    opening->exists = source->file >= 0;
    /* Its head may have grown to many megabytes. */
    if (!opening->format)
        source_close(source);
}

static void fail_on_format(Loader *loader, const char *path)
{
    Buffer denial = {0};
    format_deny_all(loader->formats, &denial);
    builder_fail(&loader->builder,
                 "%s: unrecognised format: %s; if it is one, name it with --input-format", path,
                 buffer_terminated(&denial));
    buffer_free(&denial);
}

/* Among several files, one that says nothing is no reason to give up. Returns false if it is. */
static bool leave_out(Loader *loader, const Opening *opening)
{
    Input *input = opening->input;
    if (!opening->is_open && input->found && opening->exists) {
        Text reason =
            text_after(text_of(opening->error.message), strlen(input->path) + strlen(": "));
        input_leave_out(input, text_keep(&loader->inputs.arena, reason).at, LOSS_POSSIBLE);
    } else if (opening->is_empty && (input->found || loader->inputs.count > 1)) {
        input_leave_out(input, "it is empty", LOSS_NONE);
    } else if (opening->is_open && input->found) {
        input_leave_out(input,
                        loader->options->format ? "it is not of the format that was asked for"
                                                : "its format is not recognised",
                        LOSS_IF_NAMED_ALIKE);
    }
    return input->reason;
}

static bool fits_run(const Loader *loader, const Format *format)
{
    return !loader->format || (format == loader->format && !format->one_file);
}

static void refuse_second_run(Loader *loader, const Format *format, const char *path)
{
    if (strcmp(format->name, loader->format->name) != 0)
        runs_refuse(&loader->builder, loader->first, path, "one is %s and the other %s",
                    loader->format->name, format->name);
    else
        runs_refuse(&loader->builder, loader->first, path, "each is a whole %s trace",
                    format->name);
}

static void refuse(Loader *loader, const Opening *opening, const char *path)
{
    if (opening->format)
        refuse_second_run(loader, opening->format, path);
    else if (!opening->is_open)
        builder_fail(&loader->builder, "%s", opening->error.message);
    else if (opening->is_empty)
        builder_fail(&loader->builder, "%s: the file is empty", path);
    else
        fail_on_format(loader, path);
}

static void begin_run(Loader *loader, const Format *format, const char *path)
{
    if (loader->format)
        return;
    loader->format = format;
    loader->first = path;
    loader->builder.trace->format = format->name;
    loader->builder.trace->known_formats = FORMAT_NAMES;
    loader->reader = format->begin(&loader->builder, loader->options);
}

static void leave_out_after_stop(Loader *loader, Input *input)
{
    input_leave_out(input, "loading was stopped before it", LOSS_POSSIBLE);
    builder_note_stop(&loader->builder);
    loader->builder.trace->coverage.ragged = true;
}

/* Reads the group's files from `from` to `to`, which are all of the run's format. */
static void read_sources(Loader *loader, size_t from, size_t to)
{
    Builder *builder = &loader->builder;
    if (from == to || builder->failed)
        return;
    bool begins = !builder->trace->files.count || !work_stopped(builder->work);
    if (begins)
        loader->format->read(loader->reader, loader->sources + from, to - from);
    for (size_t i = from + begins; i < to && work_stopped(builder->work); i++)
        if (!source_was_begun(&loader->sources[i]))
            leave_out_after_stop(loader, loader->openings[i].input);
}

/* The files are opened all at once, but judged in order, so the first fault is the one reported. */
static void read_group(Loader *loader, size_t count)
{
    work_all(loader->builder.work, count, open_input, loader);
    size_t unread = 0;
    for (size_t i = 0; i < count && !loader->builder.failed; i++) {
        const Opening *opening = &loader->openings[i];
        if (opening->format && fits_run(loader, opening->format)) {
            begin_run(loader, opening->format, loader->sources[i].path);
            continue;
        }
        read_sources(loader, unread, i);
        unread = i + 1;
        if (loader->format && work_stopped(loader->builder.work))
            leave_out_after_stop(loader, opening->input);
        else if (opening->format || !leave_out(loader, opening))
            refuse(loader, opening, loader->sources[i].path);
    }
    read_sources(loader, unread, count);
    for (size_t i = 0; i < count; i++)
        source_close(&loader->sources[i]);
}

static void read_by_path(Loader *loader, const Input *input)
{
    if (!fits_run(loader, input->format)) {
        refuse_second_run(loader, input->format, input->path);
        return;
    }
    begin_run(loader, input->format, input->path);
    if (!loader->builder.failed)
        input->format->read_path(loader->reader, input->path);
}

/* Takes the input and some that follow it, and returns the next. A pipe is a group of its own,
 * since its writer may be waiting for an earlier one to be read. */
static Input *gather_group(Loader *loader, Input *input, size_t most, size_t *count)
{
    const Input *end = loader->inputs.at + loader->inputs.count;
    bool is_pipe = !input->regular;
    uint64_t bytes = 0;
    for (*count = 0; input < end && *count < (is_pipe ? 1 : most) && bytes < GROUP_BYTES; input++) {
        if (input->reason)
            continue;
        if (*count && (!input->regular || input->format))
            break;
        bytes += input->size;
        loader->openings[(*count)++] = (Opening){.input = input};
    }
    return input;
}

static void read_inputs(Loader *loader)
{
    Builder *builder = &loader->builder;
    size_t most =
        MIN(MIN(OPEN_FILES_PER_JOB * builder->work->jobs, MOST_OPEN_FILES), machine_spare_files());
    loader->openings = NEW_RAW(Opening, MIN(most, loader->inputs.count));
    loader->sources = NEW_RAW(Source, MIN(most, loader->inputs.count));
    for (size_t next = 0, count; next < loader->inputs.count && !builder->failed;) {
        Input *input = &loader->inputs.at[next++];
        if (input->reason)
            continue;
        if (work_stopped(builder->work) && loader->format) {
            leave_out_after_stop(loader, input);
        } else if (input->format) {
            read_by_path(loader, input);
        } else {
            next = (size_t)(gather_group(loader, input, most, &count) - loader->inputs.at);
            read_group(loader, count);
        }
    }
    free(loader->openings);
    free(loader->sources);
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
    loader->inputs.formats = loader->formats;
    loader->inputs.asked = loader->options->format;
    Error error;
    if (!inputs_list(&loader->inputs, paths, &error))
        builder_fail(builder, "%s", error.message);
    else
        copies_leave_out(&loader->inputs, builder->work);
    work_begin(builder->work, 0);
    EACH (input, loader->inputs) {
        builder->can_read_again &= input->regular || input->reason;
        builder->work->total += input->reason ? 0 : input->size;
    }
    builder->trace->title = text_keep(&builder->trace->arena, text_of(loader->inputs.title)).at;
}

/* What one attempt at a load tells the next. */
typedef struct {
    bool again; /* is allowed, and then whether it is needed */
    bool keys_mislead;
} Retry;

/* Links whose keys mislead are paired by the calls of all ranks, so nothing can be dropped. */
static Trace *attempt(const Paths *paths, const LoadOptions *options, Work *work, Error *error,
                      Retry *retry)
{
    Loader loader = {.options = options, .formats = options->formats ? options->formats : FORMATS};
    Builder *builder = &loader.builder;
    builder_init(builder, work, retry->keys_mislead ? NULL : options->keep, options->limits);
    builder->can_read_again = retry->again;
    builder->keys_mislead = retry->keys_mislead;
    list_inputs(&loader, paths);
    read_inputs(&loader);
    if (loader.format) {
        loader.format->end(loader.reader);
        inputs_report(&loader.inputs, builder->trace, loader.format->one_file);
    } else {
        fail_on_nothing(&loader, paths->at[0]);
    }
    Trace *trace = finish_trace(builder, error);
    if (trace && loader.format && loader.format->describe &&
        !loader.format->describe(trace, error)) {
        trace_free(trace);
        trace = NULL;
    }
    if (trace)
        phases_add_type(trace);
    /* What little had come before a stop is not to blame for being no trace. */
    if (!trace && work_stopped(work))
        error_set(error, ERROR_STOPPED, "stopped");
    *retry = (Retry){builder->must_read_again, builder->keys_mislead};
    builder_free(builder);
    inputs_free(&loader.inputs);
    return trace;
}

Trace *load_trace(const Paths *paths, const LoadOptions *options, Work *work, Error *error)
{
    Retry retry = {.again = true};
    Trace *trace = attempt(paths, options, work, error, &retry);
    return retry.again
               ? attempt(paths, options, work, error, &(Retry){.keys_mislead = retry.keys_mislead})
               : trace;
}
