#include "parsers/paje/paje.h"

#include <sys/stat.h>

static bool probe(Text head)
{
    while (head.size) {
        Text line = text_trim(text_cut(&head, '\n'));
        if (text_take(&line, "%") && text_is(text_word(&line), "EventDef"))
            return true;
        if (line.size && line.at[0] != '#')
            return false;
    }
    return false;
}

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
        free(worker->phrases);
        dict_free(&worker->cache);
        dict_free(&worker->subject_ids);
        free(worker->subjects.at);
        *worker = (PajeWorker){0};
    }
}

/* Notes the file too. */
static bool was_read(Paje *paje, const Source *source)
{
    struct stat status;
    if (fstat(source->file, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    uint64_t identity[] = {status.st_dev, status.st_ino};
    return (*dict_put(&paje->files, 0, KEY(identity)))++;
}

static void read_file(Paje *paje, Source *source)
{
    if (was_read(paje, source))
        return;
    /* A further file may define the same event ids anew. */
    paje->header.first_of_file = paje->header.count;
    if (builder_read(paje->builder, source, paje_parse_block, paje))
        forget_caches(paje);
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
    if (strchr(name, '/') || strcmp(name, "-") == 0 || lstat(path, &status) != 0 ||
        !S_ISREG(status.st_mode)) {
        problems_add(&trace->problems, PROBLEM_COMPANION, include.place,
                     "'%.80s' is not a plain file beside the trace, so it is not read",
                     include.name);
        return;
    }
    Source source;
    Error error;
    if (source_open(&source, path, &error))
        read_file(paje, &source);
    else
        problems_add(&trace->problems, PROBLEM_COMPANION, include.place, "%s", error.message);
    source_close(&source);
}

static void read_trace(void *reader, Source *source)
{
    Paje *paje = reader;
    read_file(paje, source);
    for (size_t i = 0; i < paje->includes.count && !paje->builder->failed; i++)
        read_include(paje, paje->includes.at[i]);
    paje->includes.count = 0;
}

static void end(void *reader)
{
    Paje *paje = reader;
    if (!paje->builder->failed) {
        producer_end(paje);
        paje_report_undeclared(paje);
        Lane *root = &paje->trace->lanes.at[PAJE_ROOT];
        root->hidden = !root->tracks.count && !root->sent.count;
    }
    forget_caches(paje);
    paje_header_free(&paje->header);
    dict_free(&paje->ids);
    dict_free(&paje->files);
    free(paje->includes.at);
    free(paje->workers);
    free(paje);
}

const Format PAJE = {"paje", false, probe, begin, read_trace, end};
