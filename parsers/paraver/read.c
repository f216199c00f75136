/* The Paraver format: a trace, and the two files beside it that hold its labels. */
#include "parsers/paraver/files.h"
#include "parsers/paraver/in_paje.h"
#include "parsers/paraver/paraver.h"

#include <assert.h>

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
    builder_fix_tick(builder, 0);
    numbering_begin(paraver);
    return paraver;
}

typedef void CompanionReader(Paraver *paraver, Text text, Place place);

static void read_companion(Paraver *paraver, const char *trace_path, const char *named,
                           const char *extension, CompanionReader *parse)
{
    Trace *trace = paraver->builder->trace;
    const char *path =
        named || !trace_path ? named : paraver_sibling(trace_path, extension, &trace->arena);
    if (!named && trace_path)
        paraver_watch_siblings(trace, trace_path, extension);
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
            problems_add(&trace->problems, PROBLEM_COMPANION, place,
                         "%s: labels may be missing: %s", path, source_damage(&source));
    } else if (named) {
        builder_fail(paraver->builder, "%s", error.message);
    } else {
        problems_add(&trace->problems, PROBLEM_COMPANION, place, "its labels are not used: %s",
                     error.message);
    }
    source_close(&source);
    buffer_free(&text);
}

static void read_files(Paraver *paraver, Source *source, const char *beside,
                       const BlockSteps *steps, void *context)
{
    Builder *builder = paraver->builder;
    read_companion(paraver, beside, paraver->options->pcf, ".pcf", paraver_read_pcf);
    paraver->has_pcf = builder->trace->originals.count;
    read_companion(paraver, beside, paraver->options->row, ".row", paraver_read_row);
    if (reading_sources(builder, source, 1, steps, context) && !paraver->has_header)
        builder_fail(builder, "%s: there is no #Paraver header", source->path);
    if (!paraver->has_pcf)
        trace_add_fact(
            builder->trace, "Labels",
            TEXT("no .pcf file was found, so names are Extrae's usual ones; give one with --pcf"));
}

static void read_trace(void *reader, Source *source, size_t count)
{
    static const BlockSteps STEPS = {.parse = paraver_parse_block};
    assert(count == 1);
    read_files(reader, source, source->path, &STEPS, reader);
}

static void read_paje(void *reader, Source *source, size_t count)
{
    static const BlockSteps STEPS = {.parse = in_paje_parse_block};
    assert(count == 1);
    InPaje paje = in_paje_new(reader);
    paje.paraver->builder->trace->made_from = PARAVER.name;
    source_split_with(source, in_paje_split, NULL);
    read_files(reader, source, NULL, &STEPS, &paje);
    in_paje_end(&paje);
}

static void end(void *reader)
{
    Paraver *paraver = reader;
    if (!paraver->builder->failed)
        numbering_end(paraver);
    for (ParaverWorker *worker = paraver->workers;
         worker < paraver->workers + paraver->builder->work->jobs; worker++) {
        scan_numbers_free(&worker->numbers);
        free(worker->fields.at);
        free(worker->signs.at);
        free(worker->shape.at);
    }
    free(paraver->workers);
    free(paraver->applications.at);
    free(paraver->tasks.at);
    free(paraver->thread_labels.at);
    free(paraver->node_labels.at);
    dict_free(&paraver->ids);
    carried_free(&paraver->carried);
    free(paraver);
}

const Format PARAVER = {
    .name = "paraver",
    .title = "Paraver",
    .one_file = true,
    .probe = probe,
    .evidence = EVIDENCE_HEADER,
    .locate = paraver_main_file,
    .begin = begin,
    .read = read_trace,
    .end = end,
    .describe = numbering_describe,
};

const Format PARAVER_IN_PAJE = {
    .name = "paje",
    .title = "Paje",
    .one_file = true,
    .probe = in_paje_probe,
    .begin = begin,
    .read = read_paje,
    .end = end,
    .describe = numbering_describe,
};
