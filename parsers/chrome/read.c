/* Reads Chrome's JSON. Each thread takes a block of bytes, guesses where its first event begins and
 * parses from there. document.h then checks the guess, in the order of the file. */
#include "base/sort.h"
#include "parsers/chrome/document.h"
#include "parsers/chrome/lanes.h"
#include "parsers/chrome/pairs.h"
#include "parsers/chrome/producers/table.h"
#include "parsers/chrome/records.h"
#include "parsers/chrome/run.h"
#include "parsers/chrome/tracks.h"
#include "parsers/cut_note.h"
#include "parsers/format.h"
#include "parsers/meaning_note.h"

/* The events that a worker has parsed in its present block. */
typedef struct {
    Text text; /* `at` is NULL if there are none */
    uint32_t newlines;
    bool is_accepted;
} Body;

typedef struct {
    Reader reader;
    Document document;
    const Source *source;             /* the document's */
    Harvest *harvests[MOST_JOBS + 1]; /* by worker, and then the document's */
    Body bodies[MOST_JOBS];
} Chrome;

static bool probe(Text head)
{
    head = text_trim(head);
    if (text_take(&head, "["))
        return text_starts(text_trim(head), "{") && json_has_key(head, "\"ph\"");
    return text_take(&head, "{") && text_starts(text_trim(head), "\"") &&
           json_has_key(head, "\"traceEvents\"");
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    (void)options;
    Chrome *chrome = NEW(Chrome, 1);
    reader_init(&chrome->reader, builder);
    chrome->document.harvest = chrome->harvests[builder->work->jobs] = harvest_new(&chrome->reader);
    return chrome;
}

static Harvest *harvest_of(Chrome *chrome, size_t worker)
{
    if (!chrome->harvests[worker])
        chrome->harvests[worker] = harvest_new(&chrome->reader);
    return chrome->harvests[worker];
}

static bool follows_comma(Text text, const char *at)
{
    return text_ends(text_trim_end(text_between(text.at, at)), ",");
}

/* The first object after a comma that could be an event, or NULL. */
static const char *guess_first_event(Harvest *harvest, Text text)
{
    for (const char *at = text.at; (at = memchr(at, '{', (size_t)(text_end(text) - at))); at++) {
        if (!follows_comma(text, at))
            continue;
        if (records_begin_at(harvest, at))
            return at;
        if (harvest->json.failure != JSON_DAMAGED)
            break;
    }
    return NULL;
}

static void parse_block(void *context, Batch *batch)
{
    Chrome *chrome = context;
    Harvest *harvest = harvest_of(chrome, batch->worker);
    Text text = batch->block.text;
    Body *body = &chrome->bodies[batch->worker];
    *body = (Body){0};
    if (!text.size)
        return;
    harvest_begin(harvest, place_file(batch->file), text, batch->block.offset);
    const char *first = guess_first_event(harvest, text);
    if (first) {
        body->text = text_between(first, records_read(harvest, first));
        body->newlines =
            harvest_line(harvest, text_end(body->text)) - 1 -
            (uint32_t)scan_count_lines(batch->builder->scanner, text_between(text.at, first));
    }
    batch->line = harvest_line(harvest, text_end(text)) - 1;
}

static void begin_file(void *context, Batch *batch)
{
    Chrome *chrome = context;
    chrome->source = batch->source;
    document_begin(&chrome->document, place_file(batch->file), batch->block.offset);
}

static void check_guess(void *context, Batch *batch)
{
    Chrome *chrome = context;
    Body *body = &chrome->bodies[batch->worker];
    Text rest = batch->block.text;
    if (body->text.at) {
        body->is_accepted = document_read(&chrome->document, text_between(rest.at, body->text.at));
        rest =
            text_between(body->is_accepted ? text_end(body->text) : body->text.at, text_end(rest));
    }
    if (body->is_accepted) {
        harvest_accept(chrome->harvests[batch->worker], batch->base);
        document_pass(&chrome->document, body->text.size, body->newlines, batch->base);
    }
    document_read(&chrome->document, rest);
}

static void complete_block(void *context, Batch *batch)
{
    Chrome *chrome = context;
    Harvest *harvest = chrome->harvests[batch->worker];
    if (!chrome->bodies[batch->worker].is_accepted)
        harvest_take_back(harvest);
    harvest_commit(harvest);
}

static void end_file(void *context, Batch *batch)
{
    (void)batch;
    Chrome *chrome = context;
    document_end(&chrome->document, source_ends_early(chrome->source));
}

/* Nanoseconds, since further digits are the noise of doubles. ranklet says if its own are not. */
static int decimals_in(Text head)
{
    enum { USUAL = NANOSECOND_DECIMALS - MICROSECOND_DECIMALS, MOST = 12 };
    uint64_t decimals;
    head.size = MIN(head.size, 80);
    return text_skip_past(&head, "\"ranklet\":{\"decimals\":") &&
                   number_take_unsigned(&head, &decimals)
               ? (int)CLAMP(decimals, USUAL, MOST)
               : USUAL;
}

static void read_files(void *context, Source *sources, size_t count)
{
    static const BlockSteps STEPS = {parse_block, end_file, begin_file, check_guess,
                                     .complete = complete_block};
    Chrome *chrome = context;
    Reader *reader = &chrome->reader;
    if (!reader->producer) {
        reader->producer = chrome_producer_of(sources->head);
        reader->decimals = decimals_in(reader->producer->is_converted ? sources->head : TEXT(""));
        reader->trace->unit_decimals = MICROSECOND_DECIMALS;
        builder_fix_tick(reader->builder, reader->decimals);
    }
    for (Source *source = sources; source < sources + count; source++) {
        source->cuts_anywhere = true;
        uint32_t thread =
            reader_thread(reader, (ThreadKey){(int64_t)reader->files.count, NO_OWNER, NO_OWNER});
        *PUSH(reader->files) = (TraceFile){chrome_producer_of(source->head), thread, NO_RANK,
                                           .earliest = INT64_MAX, .latest = INT64_MIN};
    }
    (void)!reading_sources(reader->builder, sources, count, &STEPS, chrome);
    reader->files.count = reader->trace->files.count;
}

static void bundle_harvest(void *context, size_t item, size_t worker)
{
    (void)worker;
    Chrome *chrome = context;
    harvest_bundle_all(harvest_of(chrome, item));
}

static void gather(Chrome *chrome, Gathered *wholes, Gathered *halves)
{
    Work *work = chrome->reader.builder->work;
    work_all(work, work->jobs + 1, bundle_harvest, chrome);
    for (size_t i = 0; i <= work->jobs; i++)
        gathered_take(wholes, halves, chrome->harvests[i]);
}

static int by_label_position(const void *a, const void *b)
{
    return ORDER(((const ThreadLabel *)a)->position, ((const ThreadLabel *)b)->position);
}

static int by_sighting_position(const void *a, const void *b)
{
    return ORDER(((const Sighting *)a)->position, ((const Sighting *)b)->position);
}

/* Labels and fields take effect in the order of the input. */
static void apply_labels(Chrome *chrome)
{
    Reader *reader = &chrome->reader;
    Harvest *all = chrome->document.harvest;
    for (size_t i = 0; i < reader->builder->work->jobs; i++)
        EACH (label, harvest_of(chrome, i)->labels)
            *PUSH(all->labels) = *label;
    SORT(all->labels, by_label_position);
    EACH (label, all->labels) {
        Text text = trace_text(reader->trace, label->text);
        if (label->kind != LABEL_NOTE)
            reader->threads.at[label->thread].labels[label->kind] = label->text;
        else if (!cut_note_read(reader->builder, text))
            trace_keep_original(reader->trace, "comment", text);
    }
}

static void add_fields(Chrome *chrome)
{
    Trace *trace = chrome->reader.trace;
    Harvest *all = chrome->document.harvest;
    for (size_t i = 0; i < chrome->reader.builder->work->jobs; i++)
        EACH (sighting, chrome->harvests[i]->sightings)
            *PUSH(all->sightings) = *sighting;
    SORT(all->sightings, by_sighting_position);
    uint8_t *is_listed = NEW(uint8_t, trace->lists.count);
    EACH (sighting, all->sightings) {
        for (size_t i = 0; i < trace->lists.at[sighting->list].count; i++)
            trace_add_field(trace, sighting->kind, trace->lists.at[sighting->list].at[i]);
        if (!is_listed[sighting->list])
            *PUSH(trace->field_lists) = sighting->list;
        is_listed[sighting->list] = true;
    }
    free(is_listed);
}

/* Halves are read twice. */
static void begin_progress(Work *work, const Gathered *wholes, const Gathered *halves)
{
    uint64_t items = 0;
    EACH (pile, wholes->piles)
        items += pieces_count_items(&pile->bundles);
    EACH (pile, halves->piles)
        items += pieces_count_items(&pile->bundles) * 3 / 2;
    work_begin(work, items);
}

static void add_facts(const Reader *reader)
{
    Trace *trace = reader->trace;
    Text first = meaning_note_producer(trace);
    if (reader->producer->recognise)
        trace_add_fact(trace, "Producer", first.size ? first : text_of(reader->producer->name));
}

/* Damage, or a cut, may leave none of a trace that has some. */
static void refuse_if_empty(const Reader *reader)
{
    const Trace *trace = reader->trace;
    if (!trace->lanes.count && !trace->problems.total && !reader->producer->is_converted)
        builder_fail(reader->builder, "%s: the JSON has no events", trace->title);
}

static void make_trace(Chrome *chrome)
{
    Reader *reader = &chrome->reader;
    Gathered wholes = {0}, halves = {0};
    gather(chrome, &wholes, &halves);
    begin_progress(reader->builder->work, &wholes, &halves);
    pairs_join(reader, &halves, chrome->harvests);
    gather(chrome, &wholes, &halves);
    add_fields(chrome);
    chrome_lanes_make(reader, &wholes);
    refuse_if_empty(reader);
    if (!reader->builder->failed)
        chrome_tracks_make(reader, &wholes);
    if (!reader->builder->failed && reader->producer->describe)
        reader->producer->describe(reader);
    gathered_free(&wholes);
    gathered_free(&halves);
}

static void end(void *context)
{
    Chrome *chrome = context;
    Reader *reader = &chrome->reader;
    if (reader->producer && !reader->builder->failed) {
        apply_labels(chrome);
        add_facts(reader);
        run_settle(reader);
    }
    if (reader->producer && !reader->builder->failed)
        make_trace(chrome);
    for (size_t i = 0; i < COUNT(chrome->harvests); i++)
        harvest_free(chrome->harvests[i]);
    buffer_free(&chrome->document.pending);
    reader_free(reader);
    free(chrome);
}

static bool describe(Trace *trace, Error *error)
{
    (void)error;
    /* A note may say that the trace lasts longer than its events. */
    EACH (lane, trace->lanes) {
        lane->start = lane->created ? lane->start : MIN(lane->start, trace->coverage.window.from);
        lane->end = lane->destroyed ? lane->end : MAX(lane->end, trace->coverage.window.to);
    }
    meaning_note_apply_to_lanes(trace);
    return true;
}

const Format CHROME = {
    .name = "chrome",
    .title = "Chrome JSON",
    .probe = probe,
    .evidence = EVIDENCE_HEADER,
    .begin = begin,
    .read = read_files,
    .end = end,
    .describe = describe,
};
