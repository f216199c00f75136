/* The memory lines that FRSS prints among a job's other output. */
#include "base/varint.h"
#include "parsers/format.h"
#include "parsers/frss/pattern.h"
#include "parsers/local_names.h"
#include "trace/samples.h"

/* Its names are the worker's own. */
typedef struct {
    int64_t values[FRSS_DT + 1];
    int32_t rank;
    uint32_t line, extra_count;
    Name label;
    bool final, reported;
} Reading;

typedef struct {
    Name key;
    Text value;
} Extra;

typedef struct {
    LocalNames names;
    ARRAY(Reading) readings;
    ARRAY(Extra) extras;
    int64_t peaks[FRSS_KEYS];
    char apart[64];
} FrssWorker;

typedef struct {
    Builder *builder;
    FrssPattern pattern;
    Ids lanes;      /* plus one, by rank, below LANE_LIMIT */
    Dict far_lanes; /* the same for higher ranks */
    Dict fields;    /* the list of each extra field */
    bool usual[FRSS_DT + 1];
    Buffer bytes;
    FrssWorker *workers;
} Frss;

static bool probe(Text head)
{
    return text_find(head, FRSS_MARK) && !memchr(head.at, 0, MIN(head.size, 256)) &&
           (text_find(head, "HWM") || text_find(head, " RSS") || text_find(head, "rss"));
}

static void add_counter(Trace *trace, const char *name, int column)
{
    TypeId id = trace_add_type(trace, KIND_COUNTER, text_of(name));
    Type *type = &trace->types.at[id];
    type->origin = ORIGIN_SAMPLES;
    type->meaning = MEANING_READING;
    type->dimension = DIMENSION_SIZE;
    type->level = column;
    type->used = true;
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    Trace *trace = builder->trace;
    Frss *frss = NEW(Frss, 1);
    *frss = (Frss){.builder = builder, .workers = NEW(FrssWorker, builder->work->jobs)};
    Error error;
    if (options->memory_pattern &&
        !frss_pattern_new(&frss->pattern, options->memory_pattern, &error)) {
        builder_fail(builder, "%s", error.message);
        builder->error.kind = error.kind;
    }
    trace->unit_decimals = NANOSECOND_DECIMALS;
    trace->samples = series_new(&trace->pool, SAMPLE_COLUMNS, 0);
    add_counter(trace, "RSS", SAMPLE_RSS);
    add_counter(trace, "HWM", SAMPLE_HWM);
    return frss;
}

static void report_flaw(Batch *batch, const FrssLine *line)
{
    const char *key = frss_key_name(line->flawed);
    if (!line->flaw.size)
        batch_problem(batch, PROBLEM_SHORT, "%s has no value; the rest of the line is kept", key);
    else
        batch_problem(batch, PROBLEM_MALFORMED, "%s is '%.*s', which is not a %s; it is left out",
                      key, SHOWN(line->flaw),
                      line->flawed == FRSS_DT ? "time such as 500us or 1.2s"
                                              : "size such as 3100K or 1.5G");
}

static void add_reading(FrssWorker *worker, Batch *batch, const FrssLine *line)
{
    if (RARELY(line->flawed != FRSS_KEYS))
        report_flaw(batch, line);
    if (RARELY(line->repeats))
        batch_problem(batch, PROBLEM_TORN, "a key is there twice; its first value is kept");
    for (FrssKey key = FRSS_RAM; key < FRSS_KEYS; key++)
        worker->peaks[key] = MAX(worker->peaks[key], line->values[key]);
    if (line->values[FRSS_RSS] < 0 && line->values[FRSS_HWM] < 0)
        return;
    if (RARELY(line->rank < 0)) {
        batch_problem(
            batch, PROBLEM_MALFORMED,
            "no rank is in this line, so it is skipped; say where it is with --memory-pattern");
        return;
    }
    for (size_t i = 0; i < line->extra_count; i++)
        *PUSH(worker->extras) =
            (Extra){local_name(&worker->names, line->extras[i].key), line->extras[i].value};
    *PUSH(worker->readings) =
        (Reading){{line->values[FRSS_RSS], line->values[FRSS_HWM], line->values[FRSS_DT]},
                  (int32_t)line->rank,
                  batch->line,
                  (uint32_t)line->extra_count,
                  local_name(&worker->names, line->label),
                  line->final,
                  line->flawed != FRSS_KEYS};
}

/* A line without a rank is that of a program of one process. */
static void read_by_pattern(const Frss *frss, Batch *batch, Text text)
{
    FrssLine line;
    frss_clear(&line);
    if (!frss_pattern_apply(&frss->pattern, text, batch->worker, &line))
        return;
    if (frss->pattern.rank < 0)
        line.rank = MAX(frss_launcher_rank(text), 0);
    add_reading(&frss->workers[batch->worker], batch, &line);
}

/* A size that lost its unit to the cut would be read as a thousandth of itself. */
static Text without_cut_size(Text text)
{
    Text rest = text;
    while (rest.size && (is_digit(rest.at[rest.size - 1]) || rest.at[rest.size - 1] == '.'))
        rest.size--;
    Text key = text_trim_end(rest);
    return text_ends(key, "RSS:") || text_ends(key, "HWM:") ? rest : text;
}

static void read_by_keywords(const Frss *frss, Batch *batch, Text text)
{
    Text rest =
        batch->block.cut && batch->line == batch->line_ends.count ? without_cut_size(text) : text;
    if (!text_take(&rest, FRSS_MARK) && !text_skip_past(&rest, FRSS_MARK))
        return;
    Text prefix = text_between(text.at, rest.at - strlen(FRSS_MARK));
    for (FrssLine line; rest.at; prefix.size = 0) {
        Text next = frss_split(rest, &line);
        if (RARELY(next.at))
            batch_problem(batch, PROBLEM_TORN,
                          "two lines are spliced; both are read as far as they go");
        if (line.rank < 0)
            line.rank = frss_launcher_rank(prefix);
        if (frss->pattern.pattern &&
            !frss_pattern_apply(&frss->pattern, text, batch->worker, &line))
            line.rank = -1;
        add_reading(&frss->workers[batch->worker], batch, &line);
        rest = next;
    }
}

static LaneId add_lane(Frss *frss, int32_t rank)
{
    Trace *trace = frss->builder->trace;
    frss->bytes.count = 0;
    buffer_string(&frss->bytes, "rank ");
    number_add(&frss->bytes, rank);
    LaneId lane =
        builder_add_lane(frss->builder, buffer_text(&frss->bytes), NO_LANE, (uint64_t)rank);
    trace->lanes.at[lane].rank = rank;
    builder_know_lane(frss->builder, lane);
    *PUSH(trace->memory) = (RankMemory){0};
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

static Text pack_extras(Frss *frss, const Extra *extras, size_t count, const Name *names)
{
    Trace *trace = frss->builder->trace;
    frss->bytes.count = 0;
    for (size_t i = 0; i < count; i++) {
        Name key = names[extras[i].key];
        uint64_t *list = dict_put(&frss->fields, 0, KEY(key));
        if (!*list) {
            *list = trace_list(trace, &key, 1);
            trace_add_field(trace, SAMPLE_FIELDS, key);
        }
        varint_add(&frss->bytes, *list);
        varint_add_text(&frss->bytes, extras[i].value);
    }
    return buffer_text(&frss->bytes);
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

static void fold(Frss *frss, Batch *batch, const Reading *reading, const Extra *extras,
                 const Name *names)
{
    Trace *trace = frss->builder->trace;
    check_keys(frss, batch, reading);
    LaneId lane = find_lane(frss, reading->rank);
    RankMemory *memory = &trace->memory.at[lane];
    memory->elapsed = MIN(memory->elapsed + MAX(reading->values[FRSS_DT], 0), TIME_LIMIT);
    memory->finished = reading->final;
    batch_see(batch, memory->elapsed);
    if (trace->trimmed && trace->lanes.at[lane].dropped)
        return;
    int64_t values[SAMPLE_COLUMNS] = {
        [SAMPLE_TIME] = memory->elapsed,
        [SAMPLE_INTERVAL] = reading->values[FRSS_DT],
        [SAMPLE_LANE] = lane,
        [SAMPLE_NUMBER] = memory->samples++,
        [SAMPLE_LABEL] = names[reading->label],
        [SAMPLE_RSS] = reading->values[FRSS_RSS],
        [SAMPLE_HWM] = reading->values[FRSS_HWM],
    };
    series_add(&trace->samples, values, SAMPLE_COLUMNS,
               reading->extra_count ? pack_extras(frss, extras, reading->extra_count, names)
                                    : TEXT(""));
}

static void parse_block(void *context, Batch *batch)
{
    Frss *frss = context;
    FrssWorker *worker = &frss->workers[batch->worker];
    worker->readings.count = worker->extras.count = 0;
    RESERVE(worker->extras, 1);
    size_t count = batch_split(batch);
    bool whole = frss_pattern_is_whole(&frss->pattern);
    for (size_t i = 0; i < count; i++)
        (whole ? read_by_pattern : read_by_keywords)(frss, batch,
                                                     text_trim_end(batch_line(batch, i)));
    const Name *names = local_names_share(&worker->names, batch_turn(batch));
    const Extra *extras = worker->extras.at;
    EACH (reading, worker->readings) {
        fold(frss, batch, reading, extras, names);
        extras += reading->extra_count;
    }
    batch->line = (uint32_t)count;
}

static void read_log(void *reader, Source *source)
{
    Frss *frss = reader;
    Error error;
    if (builder_read(frss->builder, source, parse_block, frss) && frss->pattern.pattern &&
        !pattern_check(frss->pattern.pattern, &error))
        builder_fail(frss->builder, "%s: --memory-pattern: %.900s", source->path, error.message);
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
    builder_see_time(frss->builder, 0);
    add_node_peak(frss, FRSS_RAM, "Node RAM peak");
    add_node_peak(frss, FRSS_GPU, "Node GPU peak");
    for (size_t worker = 0; worker < frss->builder->work->jobs; worker++) {
        local_names_free(&frss->workers[worker].names);
        free(frss->workers[worker].readings.at);
        free(frss->workers[worker].extras.at);
    }
    pattern_free(frss->pattern.pattern);
    free(frss->workers);
    free(frss->lanes.at);
    dict_free(&frss->far_lanes);
    dict_free(&frss->fields);
    buffer_free(&frss->bytes);
    free(frss);
}

const Format FRSS = {"frss", false, probe, begin, read_log, end};
