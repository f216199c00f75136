#include "parsers/paraver/files.h"
#include "parsers/paraver/paraver.h"

static bool probe(Text head)
{
    head = text_trim(head);
    return text_is_folded((Text){head.at, MIN(head.size, 8)}, "#Paraver");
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

static void read_companion(Paraver *paraver, const char *trace_path, const char *named,
                           const char *extension, CompanionReader *parse)
{
    Trace *trace = paraver->builder->trace;
    const char *path = named ? named : paraver_sibling(trace_path, extension, &trace->arena);
    if (!path)
        return;
    Source source;
    Buffer text = {0};
    Error error;
    Place place = trace_add_file(trace, path);
    if (source_open(&source, path, paraver->builder->work, &error) &&
        source_read_all(&source, &text, &error)) {
        parse(paraver, buffer_text(&text), place);
        trace_keep_original(trace, extension, buffer_text(&text));
        if (source_damage(&source))
            problems_add(&trace->problems, PROBLEM_COMPANION, place, "labels may be missing: %s",
                         source_damage(&source));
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
