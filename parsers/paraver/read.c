#include "parsers/paraver/paraver.h"

#include <unistd.h>

static bool probe(Text head)
{
    head = text_trim(head);
    return text_is_folded((Text){head.at, MIN(head.size, 8)}, "#Paraver");
}

const char *paraver_main_file(const char *path, Arena *arena)
{
    Text base = text_of(path);
    if (!text_ends(base, ".pcf") && !text_ends(base, ".row"))
        return path;
    base.size -= strlen(".pcf");
    const char *plain = text_format(arena, "%.*s.prv", WHOLE(base)).at;
    const char *packed = text_format(arena, "%s.gz", plain).at;
    return access(plain, F_OK) != 0 && access(packed, F_OK) == 0 ? packed : plain;
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    Paraver *paraver = NEW(Paraver, 1);
    paraver->builder = builder;
    paraver->options = options;
    paraver->workers = NEW(ParaverWorker, builder->work->jobs);
    extrae_begin(paraver);
    return paraver;
}

typedef void CompanionReader(Paraver *paraver, Text text, Place place);

static const char *companion_path(Trace *trace, const char *trace_path, const char *extension)
{
    Text base = text_of(trace_path);
    base.size -= text_ends(base, ".gz") ? strlen(".gz") : 0;
    base.size -= text_ends(base, ".prv") ? strlen(".prv") : 0;
    const char *path = text_format(&trace->arena, "%.*s%s", WHOLE(base), extension).at;
    return access(path, F_OK) == 0 ? path : NULL;
}

static void read_companion(Paraver *paraver, const char *trace_path, const char *named,
                           const char *extension, CompanionReader *parse)
{
    Trace *trace = paraver->builder->trace;
    const char *path = named ? named : companion_path(trace, trace_path, extension);
    if (!path)
        return;
    Source source;
    Buffer text = {0};
    Error error;
    Place place = trace_add_file(trace, path);
    if (source_open(&source, path, &error) && source_read_all(&source, &text, &error)) {
        parse(paraver, buffer_text(&text), place);
        trace_keep_original(trace, extension, buffer_text(&text));
    } else if (named) {
        builder_fail(paraver->builder, "%s", error.message);
    } else {
        problems_add(&trace->problems, PROBLEM_COMPANION, place, "its labels are not used: %s",
                     error.message);
    }
    source_close(&source);
    buffer_free(&text);
}

static void read_trace(void *reader, Source *source)
{
    Paraver *paraver = reader;
    read_companion(paraver, source->path, paraver->options->pcf, ".pcf", paraver_read_pcf);
    if (!paraver->builder->trace->originals.count)
        trace_add_fact(
            paraver->builder->trace, "Labels",
            TEXT("no .pcf file was found, so names are Extrae's usual ones; give one with --pcf"));
    read_companion(paraver, source->path, paraver->options->row, ".row", paraver_read_row);
    if (builder_read(paraver->builder, source, paraver_parse_block, paraver) &&
        !paraver->has_header)
        builder_fail(paraver->builder, "%s: there is no #Paraver header", source->path);
}

static void end(void *reader)
{
    Paraver *paraver = reader;
    if (!paraver->builder->failed)
        extrae_end(paraver);
    for (ParaverWorker *worker = paraver->workers;
         worker < paraver->workers + paraver->builder->work->jobs; worker++) {
        scan_numbers_free(&worker->numbers);
        free(worker->fields.at);
        free(worker->signs.at);
        free(worker->shape.at);
        dict_free(&worker->cache);
    }
    free(paraver->workers);
    free(paraver->applications.at);
    free(paraver->tasks.at);
    free(paraver->thread_labels.at);
    free(paraver->node_labels.at);
    dict_free(&paraver->ids);
    free(paraver);
}

const Format PARAVER = {"paraver", true, probe, begin, read_trace, end};
