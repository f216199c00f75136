/* The Paje format: its files, and those that they include. */
#include "base/path.h"
#include "parsers/meaning_note.h"
#include "parsers/paje/entities.h"
#include "parsers/paje/one_run.h"
#include "parsers/paje/records.h"

#include <sys/stat.h>

static void *begin(Builder *builder, const LoadOptions *options)
{
    Paje *paje = NEW(Paje, 1);
    paje->builder = builder;
    paje->trace = builder->trace;
    paje->options = options;
    paje->stated_decimals = -1;
    paje->workers = NEW(PajeWorker, builder->work->jobs);
    builder_add_lane(builder, TEXT("0"), NO_LANE, 0);
    paje->trace->lanes.at[PAJE_ROOT].alias = paje->trace->lanes.at[PAJE_ROOT].label;
    return paje;
}

static void forget_caches(Paje *paje)
{
    for (PajeWorker *worker = paje->workers; worker < paje->workers + paje->builder->work->jobs;
         worker++) {
        free(worker->lines);
        dict_free(&worker->values);
        dict_free(&worker->by_rest);
        free(worker->operands.at);
        free(worker->new_values.at);
        arena_free(&worker->new_words);
        free(worker->stand_ins.at);
        free(worker->words.at);
        *worker = (PajeWorker){0};
    }
    arena_free(&paje->link_values);
}

/* Returns false if it is not read, as when another file has included it already. */
static bool read_file(Paje *paje, Source *source)
{
    FileId id;
    if (path_identify(source->path, &id) && (*dict_put(&paje->files, 0, KEY(id)))++)
        return false;
    /* A further file may define the same event ids anew. */
    paje->header.first_of_file = paje->header.count;
    bool read = reading_sources(paje->builder, source, 1, &PAJE_STEPS, paje);
    forget_caches(paje);
    return read;
}

/* A trace must not make us read whatever it likes, so not even a link is followed. */
static void read_include(Paje *paje, Include include)
{
    Trace *trace = paje->trace;
    const char *from = trace->files.at[place_file(include.place)], *slash = strrchr(from, '/');
    const char *name = include.name + (text_starts(text_of(include.name), "./") ? 2 : 0);
    const char *path =
        text_format(&trace->arena, "%.*s%s", slash ? (int)(slash + 1 - from) : 0, from, name).at;
    struct stat status;
    if (!strchr(name, '/'))
        trace_watch(trace, path);
    if (strchr(name, '/') || strcmp(name, "-") == 0 || lstat(path, &status) != 0 ||
        !S_ISREG(status.st_mode)) {
        problems_add(&trace->problems, PROBLEM_COMPANION, include.place,
                     "'%.80s' is not a plain file beside the trace, so it is not read",
                     include.name);
        return;
    }
    Source source;
    Error error;
    if (source_open(&source, path, paje->builder->work, &error))
        (void)read_file(paje, &source);
    else
        problems_add(&trace->problems, PROBLEM_COMPANION, include.place, "%s", error.message);
    source_close(&source);
}

static void read_trace(Paje *paje, Source *source)
{
    Place file = (Place)paje->trace->files.count << PLACE_LINE_BITS;
    one_run_begin_file(paje);
    if (!read_file(paje, source))
        return;
    for (size_t i = 0; i < paje->includes.count && !paje->builder->failed; i++)
        read_include(paje, paje->includes.at[i]);
    paje->includes.count = 0;
    if (!paje->builder->failed)
        one_run_end_file(paje, file);
}

/* One at a time: a file's header and includes say what the next file's lines mean, and all its
 * records must be stored to tell whether it is of the same run. */
static void read_traces(void *reader, Source *sources, size_t count)
{
    Paje *paje = reader;
    for (size_t i = 0; i < count && !paje->builder->failed; i++) {
        if (i && work_stopped(paje->builder->work))
            return;
        read_trace(paje, &sources[i]);
    }
}

static void end(void *reader)
{
    Paje *paje = reader;
    if (!paje->builder->failed) {
        producer_end(paje);
        paje_report_undeclared(paje);
        paje->trace->partial |= paje->builder->ends_in_half_line;
        Lane *root = &paje->trace->lanes.at[PAJE_ROOT];
        root->hidden = !root->tracks.count && !root->sent.count;
    }
    forget_caches(paje);
    paje_header_free(&paje->header);
    dict_free(&paje->ids);
    dict_free(&paje->files);
    dict_free(&paje->owners);
    free(paje->file.created.at);
    free(paje->includes.at);
    buffer_free(&paje->preamble);
    free(paje->workers);
    free(paje);
}

/* Notes number the lanes as if their file were read alone. */
static bool describe(Trace *trace, Error *error)
{
    (void)error;
    if (trace->files.count == 1)
        meaning_note_apply_to_lanes(trace);
    return true;
}

const Format PAJE = {
    .name = "paje",
    .title = "Paje",
    .probe = paje_has_header,
    .evidence = EVIDENCE_HEADER,
    .variant = &PARAVER_IN_PAJE,
    .begin = begin,
    .read = read_traces,
    .end = end,
    .describe = describe,
    .sort = paje_sort,
};
