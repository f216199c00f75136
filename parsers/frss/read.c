/* The memory lines that FRSS prints among a job's other output. */
#include "base/varint.h"
#include "load/runs.h"
#include "parsers/format.h"
#include "parsers/frss/readings.h"
#include "parsers/plain.h"
#include "trace/samples.h"

/* A rank's latest line. */
typedef struct {
    Place place;
    int64_t hwm; /* the latest that it has shown, or -1 */
} LastLine;

typedef struct {
    Builder *builder;
    FrssPattern pattern;
    Ids lanes;            /* plus one, by rank, below LANE_LIMIT */
    Dict far_lanes;       /* the same for higher ranks */
    Dict fields;          /* the list of each extra field */
    ARRAY(LastLine) last; /* by lane */
    bool usual[FRSS_DT + 1];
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
    *frss = (Frss){.builder = builder, .workers = NEW(Readings, builder->work->jobs)};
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
    const Trace *trace = context;
    char digits[LONGEST_LABEL], *end = digits + sizeof digits, *first = end;
    for (int32_t rank = trace->lanes.at[lane].rank; rank || first == end; rank /= 10)
        *--first = (char)('0' + rank % 10);
    return (size_t)((char *)mempcpy(stpcpy(text, "rank "), first, (size_t)(end - first)) - text);
}

static void label_lanes(Builder *builder)
{
    Trace *trace = builder->trace;
    Ids labels = {.at = NEW_RAW(Name, trace->lanes.count), .count = trace->lanes.count};
    names_add_all(&trace->names, spell_label, trace, LONGEST_LABEL, &labels, builder->work);
    for (size_t lane = 0; lane < labels.count; lane++)
        trace->lanes.at[lane].label = labels.at[lane];
    free(labels.at);
}

/* A job may have a million ranks. So their labels wait until the end, when all threads make them,
 * unless lanes are chosen by their labels. */
static LaneId add_lane(Frss *frss, int32_t rank)
{
    Trace *trace = frss->builder->trace;
    LaneId lane = builder_add_lane(frss->builder, TEXT(""), NO_LANE, (uint64_t)rank);
    trace->lanes.at[lane].rank = rank;
    if (frss->builder->keep) {
        char label[LONGEST_LABEL];
        trace->lanes.at[lane].label =
            trace_name(trace, (Text){label, spell_label(trace, lane, label)});
        builder_know_lane(frss->builder, lane);
    }
    *PUSH(trace->memory) = (RankMemory){0};
    *PUSH(frss->last) = (LastLine){NO_PLACE, -1};
    return lane;
}

static LaneId find_lane(Frss *frss, int32_t rank)
{
    if (RARELY(rank >= LANE_LIMIT)) {
        uint64_t *far = dict_put(&frss->far_lanes, 0, KEY(rank));
        *far = *far ? *far : add_lane(frss, rank) + 1;
        return (LaneId)*far - 1;
    }
    while (frss->lanes.count <= (size_t)rank)
        *PUSH(frss->lanes) = 0;
    uint32_t *near = &frss->lanes.at[rank];
    *near = *near ? *near : add_lane(frss, rank) + 1;
    return *near - 1;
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

/* A line that lacks what those before it had was probably cut off. A final line has no RSS. */
static void check_keys(Frss *frss, Batch *batch, const Reading *reading)
{
    bool reported = reading->reported || frss_pattern_is_whole(&frss->pattern);
    for (FrssKey key = FRSS_HWM; key <= FRSS_DT; key++) {
        if (RARELY(reading->values[key] < 0 && frss->usual[key] && !reported)) {
            batch->line = reading->line;
            batch_problem(batch, PROBLEM_SHORT, "%s is missing; the rest of the line is kept",
                          frss_key_name(key));
            reported = true;
        }
        frss->usual[key] |= reading->values[key] >= 0;
    }
}

/* A process prints nothing after its final line, and its high-water mark never falls. So only then
 * can a rank's lines in a further file be the rest of a log that was split. */
static void check_one_run(Frss *frss, LaneId lane, const Reading *reading, Place place)
{
    LastLine *last = &frss->last.at[lane];
    int64_t hwm = reading->values[FRSS_HWM];
    if (RARELY(frss->builder->trace->memory.at[lane].finished))
        runs_clash(frss->builder, last->place, place, "rank %d goes on after its final line",
                   reading->rank);
    else if (RARELY(place_file(last->place) != place_file(place)) && last->place &&
             (hwm < last->hwm || last->hwm < 0))
        runs_clash(frss->builder, last->place, place, "rank %d starts again", reading->rank);
    *last = (LastLine){place, hwm < 0 ? last->hwm : hwm};
}

/* Gives the reading its place among those of its rank. */
static void follow_rank(Frss *frss, Batch *batch, Reading *reading)
{
    Trace *trace = frss->builder->trace;
    check_keys(frss, batch, reading);
    LaneId lane = find_lane(frss, reading->rank);
    check_one_run(frss, lane, reading, batch->base + reading->line);
    RankMemory *memory = &trace->memory.at[lane];
    memory->elapsed = MIN(memory->elapsed + MAX(reading->values[FRSS_DT], 0), TIME_LIMIT);
    memory->finished = reading->final;
    bool is_kept = !trace->trimmed || !trace->lanes.at[lane].dropped;
    reading->lane = is_kept ? lane : NO_LANE;
    reading->time = memory->elapsed;
    reading->number = memory->samples;
    memory->samples += is_kept;
    batch_see(batch, memory->elapsed);
}

static void parse_block(void *context, Batch *batch)
{
    Frss *frss = context;
    readings_parse(&frss->workers[batch->worker], &frss->pattern, batch);
}

static void resolve_block(void *context, Batch *batch)
{
    Frss *frss = context;
    Readings *worker = &frss->workers[batch->worker];
    const Name *names = local_names_share(&worker->names, frss->builder->trace);
    Extra *extra = worker->extras.at;
    EACH (reading, worker->list) {
        follow_rank(frss, batch, reading);
        for (size_t i = 0; i < reading->extra_count; i++, extra++)
            if (reading->lane != NO_LANE)
                extra->list = field_list(frss, names[extra->key]);
    }
}

static void add_samples(void *context, Batch *batch)
{
    const Frss *frss = context;
    Readings *worker = &frss->workers[batch->worker];
    const Extra *extra = worker->extras.at;
    EACH (reading, worker->list) {
        worker->bytes.count = 0;
        for (size_t i = 0; i < reading->extra_count; i++, extra++) {
            varint_add(&worker->bytes, extra->list);
            varint_add_text(&worker->bytes, extra->value);
        }
        int64_t values[SAMPLE_COLUMNS] = {
            [SAMPLE_TIME] = reading->time,
            [SAMPLE_INTERVAL] = reading->values[FRSS_DT],
            [SAMPLE_LANE] = reading->lane,
            [SAMPLE_NUMBER] = reading->number,
            [SAMPLE_LABEL] = worker->names.in_trace.at[reading->label],
            [SAMPLE_RSS] = reading->values[FRSS_RSS],
            [SAMPLE_HWM] = reading->values[FRSS_HWM],
        };
        if (reading->lane != NO_LANE)
            rows_add(&batch->rows, values, SAMPLE_COLUMNS, buffer_text(&worker->bytes));
    }
}

static void read_logs(void *reader, Source *sources, size_t count)
{
    Frss *frss = reader;
    Builder *builder = frss->builder;
    BlockSteps steps = {.parse = parse_block,
                        .resolve = resolve_block,
                        .complete = add_samples,
                        .table = &builder->trace->samples};
    if (!frss->pattern.pattern) {
        (void)!reading_sources(builder, sources, count, &steps, frss);
        return;
    }
    /* One at a time, to tell on which file the pattern fails. */
    for (size_t i = 0; i < count && !builder->failed && !(i && work_stopped(builder->work)); i++) {
        Error error;
        if (reading_sources(builder, &sources[i], 1, &steps, frss) &&
            !pattern_check(frss->pattern.pattern, &error))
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

static void end(void *reader)
{
    Frss *frss = reader;
    if (!frss->builder->keep)
        label_lanes(frss->builder);
    builder_see_time(frss->builder, 0);
    add_node_peak(frss, FRSS_RAM, "Node RAM peak");
    add_node_peak(frss, FRSS_GPU, "Node GPU peak");
    for (size_t worker = 0; worker < frss->builder->work->jobs; worker++)
        readings_free(&frss->workers[worker]);
    pattern_free(frss->pattern.pattern);
    free(frss->workers);
    free(frss->lanes.at);
    free(frss->last.at);
    dict_free(&frss->far_lanes);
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
