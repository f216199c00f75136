/* The memory lines that FRSS prints among a job's other output. */
#include "base/varint.h"
#include "load/runs.h"
#include "parsers/format.h"
#include "parsers/frss/ranks.h"
#include "parsers/plain.h"
#include "trace/samples.h"

typedef struct {
    Builder *builder;
    FrssPattern pattern;
    Ranks ranks;
    ARRAY(Rank *) by_lane;
    ARRAY(Place) bases;    /* of all batches so far */
    size_t batches_before; /* the present call of reading_sources */
    Dict fields;           /* the list of each extra field */
    unsigned keys;         /* as in Readings, of all batches so far */
    Ids labels;            /* by lane, at the end */
    Readings *workers;
} Frss;

static bool probe(Text head)
{
    Buffer room = {0};
    bool found = false;
    for (FrssLayout layout; !found && text_skip_past(&head, FRSS_MARK);) {
        frss_split(plain_line(text_cut(&head, '\n'), &room), 0, &layout);
        found = layout.keys & (1U << FRSS_RSS | 1U << FRSS_HWM);
    }
    buffer_free(&room);
    return found;
}

static void add_counter(Trace *trace, const char *name, int column)
{
    TypeId id = trace_add_type(trace, KIND_COUNTER, text_of(name));
    Type *type = &trace->types.at[id];
    type->origin = ORIGIN_SAMPLES;
    type->meaning = MEANING_READING;
    type->dimension = DIMENSION_SIZE;
    type->sample_column = column;
    type->used = true;
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    Trace *trace = builder->trace;
    Frss *frss = NEW(Frss, 1);
    *frss = (Frss){.builder = builder,
                   .ranks = ranks_new(builder->shards / 2),
                   .workers = NEW(Readings, builder->work->jobs)};
    Error error;
    if (options->memory_pattern &&
        !frss_pattern_new(&frss->pattern, options->memory_pattern, &error)) {
        builder_fail(builder, "%s", error.message);
        builder->error.kind = error.kind;
    }
    trace->unit_decimals = NANOSECOND_DECIMALS;
    builder_fix_tick(builder, 0);
    trace->samples = series_new(&trace->pool, SAMPLE_COLUMNS, 0);
    add_counter(trace, "RSS", SAMPLE_RSS);
    add_counter(trace, "HWM", SAMPLE_HWM);
    return frss;
}

enum { LONGEST_LABEL = sizeof "rank 2147483647" - 1 };

static size_t spell_label(const void *context, size_t lane, char *text)
{
    const Frss *frss = context;
    char digits[LONGEST_LABEL], *end = digits + sizeof digits, *first = end;
    for (int32_t rank = frss->by_lane.at[lane]->number; rank || first == end; rank /= 10)
        *--first = (char)('0' + rank % 10);
    return (size_t)((char *)mempcpy(stpcpy(text, "rank "), first, (size_t)(end - first)) - text);
}

static Lane lane_of(const Rank *rank, Name label)
{
    Lane lane = builder_new_lane(label, NO_LANE, (uint64_t)rank->number);
    lane.rank = rank->number;
    return lane;
}

/* A job may have a million ranks. So their lanes stay blank until the end, when all threads fill
 * them in, unless lanes are chosen by their labels. */
static void add_lanes(Frss *frss, const Readings *worker)
{
    Builder *builder = frss->builder;
    if (!builder_add_blank_lanes(builder, worker->new_ranks.count))
        return;
    EACH (listed, worker->new_ranks) {
        Rank *rank = *PUSH(frss->by_lane) = *listed;
        rank->lane = (LaneId)frss->by_lane.count - 1;
        rank->is_kept = true;
        if (!builder->keep)
            continue;
        char label[LONGEST_LABEL];
        Name name = trace_name(builder->trace, (Text){label, spell_label(frss, rank->lane, label)});
        builder->trace->lanes.at[rank->lane] = lane_of(rank, name);
        builder_know_lane(builder, rank->lane);
        rank->is_kept = !builder->trace->lanes.at[rank->lane].dropped;
    }
}

static void finish_lane(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Frss *frss = context;
    Trace *trace = frss->builder->trace;
    const Rank *rank = frss->by_lane.at[lane];
    if (!frss->builder->keep)
        trace->lanes.at[lane] = lane_of(rank, frss->labels.at[lane]);
    trace->memory.at[lane] =
        (RankMemory){rank->is_kept ? rank->samples : 0, rank->elapsed, rank->is_finished};
}

static void finish_lanes(Frss *frss)
{
    Builder *builder = frss->builder;
    Trace *trace = builder->trace;
    size_t count = frss->by_lane.count;
    frss->labels = (Ids){.at = NEW_RAW(Name, count), .count = count};
    if (!builder->keep)
        names_add_all(&trace->names, spell_label, frss, LONGEST_LABEL, &frss->labels,
                      builder->work);
    RESERVE(trace->memory, count);
    trace->memory.count = count;
    work_all(builder->work, count, finish_lane, frss);
    free(frss->labels.at);
}

static uint32_t field_list(Frss *frss, Name key)
{
    uint64_t *list = dict_put(&frss->fields, 0, KEY(key));
    if (!*list) {
        *list = trace_list(frss->builder->trace, &key, 1);
        trace_add_field(frss->builder->trace, SAMPLE_FIELDS, key);
    }
    return (uint32_t)*list;
}

/* The trace lists the fields in the order in which the kept lines first have them. */
static void add_fields(Frss *frss, Readings *worker, const Name *names)
{
    const Extra *extra = worker->extras.at;
    EACH (reading, worker->list)
        for (size_t i = 0; i < reading->extra_count; i++, extra++)
            if (reading->of_rank->is_kept && !worker->field_lists.at[extra->key])
                worker->field_lists.at[extra->key] = field_list(frss, names[extra->key]);
}

static unsigned keys_of(const Reading *reading)
{
    return (unsigned)(reading->values[FRSS_HWM] >= 0) << FRSS_HWM |
           (unsigned)(reading->values[FRSS_DT] >= 0) << FRSS_DT;
}

/* Picks out the little that must wait until the block is in order. */
static void find_news(Readings *worker, Batch *batch)
{
    worker->new_ranks.count = worker->keys = 0;
    EACH (reading, worker->list) {
        if (!reading->number)
            *PUSH(worker->new_ranks) = reading->of_rank;
        worker->keys |= keys_of(reading);
        batch_see(batch, reading->time);
    }
    while (worker->field_lists.count < worker->names.names.list.count)
        *PUSH(worker->field_lists) = 0;
    worker->has_new_fields = false;
    EACH (extra, worker->extras)
        worker->has_new_fields |= !worker->field_lists.at[extra->key];
}

static void parse_block(void *context, Batch *batch)
{
    Frss *frss = context;
    Readings *worker = &frss->workers[batch->worker];
    readings_parse(worker, &frss->pattern, batch);
    ranks_follow(&frss->ranks, worker, batch, frss->batches_before + batch->number);
    find_news(worker, batch);
}

static void resolve_block(void *context, Batch *batch)
{
    Frss *frss = context;
    Readings *worker = &frss->workers[batch->worker];
    const Name *names = local_names_share(&worker->names, frss->builder->trace);
    *PUSH(frss->bases) = batch->base;
    EACH (clash, worker->clashes)
        runs_clash(frss->builder, frss->bases.at[clash->before.batch] + clash->before.line,
                   batch->base + clash->reading->line, "rank %d %s", clash->reading->rank,
                   clash->is_after_final ? "goes on after its final line" : "starts again");
    add_lanes(frss, worker);
    if (worker->has_new_fields)
        add_fields(frss, worker, names);
    worker->earlier_keys = frss->keys;
    frss->keys |= worker->keys;
}

/* A line that lacks what those before it had was probably cut off. A final line has no RSS. */
static inline void check_keys(const Frss *frss, Readings *worker, Batch *batch,
                              const Reading *reading)
{
    unsigned keys = keys_of(reading), missing = worker->earlier_keys & ~keys;
    worker->earlier_keys |= keys;
    if (!RARELY(missing) || reading->reported || frss_pattern_is_whole(&frss->pattern))
        return;
    batch->line = reading->line;
    batch_problem(batch, PROBLEM_SHORT, "%s is missing; the rest of the line is kept",
                  frss_key_name((FrssKey)__builtin_ctz(missing)));
}

static void add_samples(void *context, Batch *batch)
{
    const Frss *frss = context;
    Readings *worker = &frss->workers[batch->worker];
    const Extra *extra = worker->extras.at;
    EACH (reading, worker->list) {
        check_keys(frss, worker, batch, reading);
        worker->bytes.count = 0;
        for (size_t i = 0; i < reading->extra_count; i++, extra++) {
            varint_add(&worker->bytes, worker->field_lists.at[extra->key]);
            varint_add_text(&worker->bytes, extra->value);
        }
        int64_t values[SAMPLE_COLUMNS] = {
            [SAMPLE_TIME] = reading->time,
            [SAMPLE_INTERVAL] = reading->values[FRSS_DT],
            [SAMPLE_LANE] = reading->of_rank->lane,
            [SAMPLE_NUMBER] = reading->number,
            [SAMPLE_LABEL] = worker->names.in_trace.at[reading->label],
            [SAMPLE_RSS] = reading->values[FRSS_RSS],
            [SAMPLE_HWM] = reading->values[FRSS_HWM],
        };
        if (reading->of_rank->is_kept)
            rows_add(&batch->rows, values, SAMPLE_COLUMNS, buffer_text(&worker->bytes));
    }
}

static bool read_together(Frss *frss, Source *sources, size_t count)
{
    BlockSteps steps = {.parse = parse_block,
                        .resolve = resolve_block,
                        .complete = add_samples,
                        .table = &frss->builder->trace->samples};
    frss->batches_before = frss->bases.count;
    return reading_sources(frss->builder, sources, count, &steps, frss);
}

static void read_logs(void *reader, Source *sources, size_t count)
{
    Frss *frss = reader;
    Builder *builder = frss->builder;
    if (!frss->pattern.pattern) {
        (void)read_together(frss, sources, count);
        return;
    }
    /* One at a time, to tell on which file the pattern fails. */
    for (size_t i = 0; i < count && !builder->failed && !(i && work_stopped(builder->work)); i++) {
        Error error;
        if (read_together(frss, &sources[i], 1) && !pattern_check(frss->pattern.pattern, &error))
            builder_fail(builder, "%s: --memory-pattern: %.900s", sources[i].path, error.message);
    }
}

static void add_node_peak(Frss *frss, FrssKey key, const char *title)
{
    int64_t peak = 0;
    for (size_t worker = 0; worker < frss->builder->work->jobs; worker++)
        peak = MAX(peak, frss->workers[worker].peaks[key]);
    if (peak)
        trace_add_fact(frss->builder->trace, title, text_of(units_bytes(peak).text));
}

static void free_worker(void *context, size_t item, size_t worker)
{
    (void)worker;
    readings_free((Readings *)context + item);
}

static void end(void *reader)
{
    Frss *frss = reader;
    Work *work = frss->builder->work;
    finish_lanes(frss);
    builder_see_time(frss->builder, 0);
    add_node_peak(frss, FRSS_RAM, "Node RAM peak");
    add_node_peak(frss, FRSS_GPU, "Node GPU peak");
    work_all(work, work->jobs, free_worker, frss->workers);
    pattern_free(frss->pattern.pattern);
    free(frss->workers);
    ranks_free(&frss->ranks, work);
    free((void *)frss->by_lane.at);
    free(frss->bases.at);
    dict_free(&frss->fields);
    free(frss);
}

static bool is_implied(const LoadOptions *options)
{
    return options->memory_pattern;
}

const Format FRSS = {
    .name = "frss",
    .title = "FRSS",
    .is_log = true,
    .probe = probe,
    .evidence = EVIDENCE_AMONG_OUTPUT,
    .is_implied = is_implied,
    .begin = begin,
    .read = read_logs,
    .end = end,
};
