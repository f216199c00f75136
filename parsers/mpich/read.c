/* The debug logs of MPICH, in which each function says that it is entered and left. */
#include "base/varint.h"
#include "parsers/format.h"
#include "parsers/mpi_calls.h"
#include "parsers/mpich/line.h"
#include "parsers/mpich/one_run.h"
#include "parsers/plain.h"
#include "parsers/roles.h"

enum { CALLS, LINES, OUTPUT };
enum { SPACE_THREADS, SPACE_PROCESSES, SPACE_NUMBERS };
enum { SITE_BITS = 28 };

/* Until its block is in order, a new owner's lane is this plus its index among the new owners. */
#define STAND_IN ((LaneId)1 << 31)

/* A line that is no record, with the time of the record before it in the block. */
typedef struct {
    uint32_t line;
    Text text, time;
} OtherLine;

/* The first line of a thread that the worker had not met in this file. */
typedef struct {
    LogLine text;
    uint32_t line;
    LaneId lane;
} NewOwner;

typedef struct {
    Place file;
    Dict owners; /* of that file: a lane or a stand-in, plus one */
    ARRAY(NewOwner) new_owners;
    Buffer bytes;
    Text last_time;
    ARRAY(OtherLine) output;
    char apart[THREADS_APART];
} LogWorker;

typedef struct {
    Builder *builder;
    Dict ids;
    uint32_t file;
    ARRAY(LogThread) threads; /* by lane */
    ARRAY(int32_t) ranks;     /* by process */
    LaneId output;
    Decimal last_time;
    uint32_t shapes[OUTPUT + 1], class_field;
    LogWorker *workers;
} Log;

static bool probe(Text head)
{
    LogLine line;
    while (head.size)
        if (mpich_split(text_cut(&head, '\n'), &line))
            return true;
    return false;
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    (void)options;
    Trace *trace = builder->trace;
    Log *log = NEW(Log, 1);
    *log = (Log){
        .builder = builder, .output = NO_LANE, .workers = NEW(LogWorker, builder->work->jobs)};
    trace_add_type(trace, KIND_STATE, TEXT("Call"));
    trace_add_type(trace, KIND_EVENT, TEXT("Log line"));
    trace_add_type(trace, KIND_EVENT, TEXT("Other text"));
    Type *types = trace->types.at;
    types[CALLS].stack = types[CALLS].inside_mpi = types[LINES].unordered =
        types[OUTPUT].unordered = true;
    types[CALLS].detail = types[LINES].detail = DETAIL_SITE;
    types[LINES].meaning = types[OUTPUT].meaning = MEANING_TEXT;
    builder->types_are_fixed = true;
    log->shapes[LINES] = trace_list(trace, &(uint32_t){2 * LINES}, 1);
    log->shapes[OUTPUT] = trace_list(trace, &(uint32_t){2 * OUTPUT}, 1);
    log->class_field = trace_list(trace, &(uint32_t){trace_name(trace, TEXT("class"))}, 1);
    trace->unit_decimals = 0;
    return log;
}

static uint64_t *id_of(Log *log, uint32_t space, const LogLine *line, Text part, Text rank)
{
    Buffer key = {0};
    buffer_format(&key, "%u %.*s %.*s %.*s %.*s", space == SPACE_PROCESSES ? 0 : log->file,
                  WHOLE(line->label), WHOLE(line->world), WHOLE(part), WHOLE(rank));
    uint64_t *id = dict_put(&log->ids, space, buffer_text(&key));
    buffer_free(&key);
    return id;
}

/* Threads of one process share its pid. Without a pid, each thread is taken as a process. */
static uint32_t process_of(Log *log, const LogLine *line, Text rank)
{
    Text pid = line->thread;
    bool has_pid = text_skip_past(&pid, "[");
    uint64_t *id = id_of(log, SPACE_PROCESSES, line, has_pid ? pid : line->thread, rank);
    if (!*id || !has_pid) {
        *PUSH(log->ranks) = NO_RANK;
        *id = log->ranks.count;
    }
    return (uint32_t)*id - 1;
}

static LaneId add_lane(Log *log, Text label, LogThread thread)
{
    LaneId id = builder_add_lane(log->builder, label, NO_LANE, 0);
    *PUSH(log->threads) = thread;
    return id;
}

/* A thread logs rank -1 at first, and that lane is the one that later gets its rank. */
static LaneId find_lane(Log *log, const LogLine *line, Place place)
{
    Trace *trace = log->builder->trace;
    int64_t rank = NO_RANK, world = 0;
    bool ranked = number_signed(line->rank, &rank) && rank >= 0 && rank <= INT32_MAX;
    uint64_t known = *id_of(log, SPACE_THREADS, line, line->thread, line->rank);
    if (known)
        return (LaneId)known - 1;
    uint64_t early = *id_of(log, SPACE_THREADS, line, line->thread, TEXT("-1"));
    bool adopts = early && trace->lanes.at[early - 1].rank == NO_RANK;
    (void)!number_signed(line->world, &world);
    LaneId id = adopts ? (LaneId)early - 1
                       : add_lane(log, line->thread,
                                  (LogThread){.process = process_of(log, line, line->rank),
                                              .world = world,
                                              .first_line = place,
                                              .has_pid = text_ends(line->thread, "]"),
                                              .started = !ranked});
    *id_of(log, SPACE_THREADS, line, line->thread, line->rank) = id + 1;
    if (ranked) {
        log->ranks.at[log->threads.at[id].process] = trace->lanes.at[id].rank = (int32_t)rank;
        if (adopts)
            log->threads.at[id].process = process_of(log, line, line->rank);
        trace->lanes.at[id].alias = trace->lanes.at[id].label;
        trace->lanes.at[id].label = trace_name_format(trace, "rank %d", (int)rank);
        builder_know_lane(log->builder, id);
    }
    return id;
}

static Operation take_call(Text *message)
{
    Text name = *message;
    Operation operation = text_take(&name, "Entering")  ? OP_PUSH
                          : text_take(&name, "Leaving") ? OP_LEAVE
                                                        : OP_NOTE;
    if (!text_take(&name, " ") && !text_take(&name, NO_BREAK_SPACE))
        return OP_NOTE;
    for (size_t i = 0; i < name.size; i++)
        if (!is_word(name.at[i]))
            return OP_NOTE;
    if (operation == OP_NOTE || !mpich_function(name).size)
        return OP_NOTE;
    *message = mpich_function(name);
    return operation;
}

/* The operation, above it the site, and above that the name. */
static uint64_t find_site(Trace *trace, const LogLine *line, Text name, Operation operation)
{
    uint64_t number = 0;
    (void)!number_unsigned(line->line, &number);
    Name id = operation == OP_NOTE ? NO_NAME : trace_name(trace, name);
    /* MPICH 4 logs the calls of its interface as internal_Recv and so on. */
    if (id && text_take(&name, "internal_"))
        roles_give(trace, id, mpi_calls_role_of_bare(name));
    else if (id)
        roles_give_mpi(trace, id);
    return ((uint64_t)id << SITE_BITS | trace_site(trace, line->file, (uint32_t)number))
               << OP_BITS |
           operation;
}

static void add_text(Log *log, Batch *batch, LaneId lane, const int64_t *note, Text text,
                     Text class)
{
    Buffer *bytes = &log->workers[batch->worker].bytes;
    TypeId type = class.size ? LINES : OUTPUT;
    bytes->count = 0;
    varint_add_text(bytes, text);
    if (class.size) {
        varint_add(bytes, log->class_field);
        varint_add_text(bytes, class);
    }
    batch_add(batch, RECORD_EVENT, lane, type,
              (int64_t[]){note[RAW_TIME], 0, log->shapes[type], note[RAW_DETAIL], 0},
              buffer_text(bytes));
}

/* Every file has new threads, and the rest of their blocks should not hold up the later ones. */
static LaneId lane_of(LogWorker *worker, Batch *batch, const LogLine *line)
{
    uint64_t *owner = dict_put(&worker->owners, 0, line->owner);
    if (RARELY(!*owner)) {
        batch_hold(batch);
        *PUSH(worker->new_owners) = (NewOwner){.text = *line, .line = batch->line};
        *owner = STAND_IN + worker->new_owners.count;
    }
    return (LaneId)*owner - 1;
}

/* As find_site gives it. Only a call is remembered with its message, which is its name. */
static uint64_t site_of(Batch *batch, const LogLine *line)
{
    const uint64_t *known = dict_find(&batch->cache, 0, line->rest);
    if (known)
        return *known;
    Text name = line->message;
    Operation operation = take_call(&name);
    Text key =
        operation == OP_NOTE ? text_between(line->rest.at, text_end(line->line)) : line->rest;
    known = batch_find(batch, 0, key);
    return known ? *known
                 : batch_remember(batch, 0, key,
                                  find_site(batch->builder->trace, line, name, operation));
}

static void read_record(Log *log, Batch *batch, const LogLine *line)
{
    LogWorker *worker = &log->workers[batch->worker];
    LaneId lane = lane_of(worker, batch, line);
    uint64_t site = site_of(batch, line);
    int64_t values[RAW_COLUMNS] = {[RAW_VALUE] = (int64_t)(site >> (SITE_BITS + OP_BITS)),
                                   [RAW_DETAIL] =
                                       (int64_t)(site >> OP_BITS) & ((1 << SITE_BITS) - 1),
                                   [RAW_OPERATION] = (int64_t)site & ((1 << OP_BITS) - 1)};
    if (!batch_read_time(batch, line->time, &values[RAW_TIME]))
        return;
    worker->last_time = line->time;
    batch_add(batch, RECORD_CHANGE, lane, CALLS, values, TEXT(""));
    if (values[RAW_OPERATION] == OP_NOTE)
        add_text(log, batch, lane, values, line->message, line->class);
}

static size_t count_tabs(Text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.at[i] == '\t';
    return count;
}

static void read_line(Log *log, Batch *batch, Text text)
{
    LogWorker *worker = &log->workers[batch->worker];
    LogLine line, last;
    bool whole = mpich_split(text, &line),
         tabbed = !whole || memchr(line.message.at, '\t', line.message.size);
    bool cut = batch->block.lacks_newline && batch->line == batch->line_ends.count && whole &&
               !line.message.size;
    if (RARELY(!text.at[0]))
        batch_problem(
            batch, PROBLEM_TORN,
            "NUL bytes: threads overwrote one another's log; put %%t in MPICH_DBG_FILENAME");
    /* NOLINTNEXTLINE(bugprone-branch-clone): the usual line is spared the search for a splice */
    if (whole && !cut && !tabbed) {
        read_record(log, batch, &line);
    } else if (!cut && mpich_split_torn(text, &last)) {
        batch_problem(batch, PROBLEM_TORN,
                      "two lines are spliced; only the whole record at the end is kept");
        read_record(log, batch, &last);
    } else if (whole && !cut && !text_find(line.message, "\tEntering ") &&
               !text_find(line.message, "\tLeaving ")) {
        read_record(log, batch, &line);
    } else if (count_tabs(text_trim(text)) >= 2) {
        batch_problem(batch, PROBLEM_TORN, "only part of a record; skipped");
    } else if (text_trim(text).size) {
        *PUSH(worker->output) = (OtherLine){batch->line, text_trim_end(text), worker->last_time};
    }
}

/* Text that is no record belongs to no rank. It gets the time of the record before it. */
static void add_output(Log *log, Batch *batch)
{
    LogWorker *worker = &log->workers[batch->worker];
    EACH (other, worker->output) {
        Text rest = other->time;
        Decimal time = log->last_time;
        int64_t note[RAW_COLUMNS] = {[RAW_OPERATION] = OP_NOTE};
        batch->line = other->line;
        if ((rest.size && !number_take_decimal(&rest, &time)) ||
            !batch_time(batch, time, &note[RAW_TIME]))
            continue;
        if (log->output == NO_LANE) {
            *PUSH(log->ranks) = NO_RANK;
            log->output = add_lane(log, TEXT("other text"),
                                   (LogThread){.process = (uint32_t)log->ranks.count - 1});
            builder_know_lane(log->builder, log->output);
        }
        add_text(log, batch, log->output, note, other->text, TEXT(""));
    }
    (void)!number_take_decimal(&worker->last_time, &log->last_time);
}

static void parse_block(void *context, Batch *batch)
{
    Log *log = context;
    LogWorker *worker = &log->workers[batch->worker];
    if (worker->file != batch->file)
        dict_free(&worker->owners);
    worker->file = batch->file;
    worker->output.count = worker->new_owners.count = 0;
    worker->last_time = TEXT("");
    for (size_t i = 0, count = batch_split(batch); i < count && !batch->builder->failed; i++)
        read_line(log, batch, batch_line(batch, i));
}

static void begin_file(void *context, Batch *batch)
{
    (void)batch;
    Log *log = context;
    log->file++;
    log->last_time = (Decimal){0};
}

static void resolve_block(void *context, Batch *batch)
{
    Log *log = context;
    LogWorker *worker = &log->workers[batch->worker];
    EACH (owner, worker->new_owners) {
        owner->lane = find_lane(log, &owner->text, batch->base + owner->line);
        *dict_put(&worker->owners, 0, owner->text.owner) = owner->lane + 1;
    }
    add_output(log, batch);
}

static void replace_stand_in(const void *context, Record *record)
{
    const LogWorker *worker = context;
    if (record->lane >= STAND_IN)
        record->lane = worker->new_owners.at[record->lane - STAND_IN].lane;
}

static void complete_block(void *context, Batch *batch)
{
    const Log *log = context;
    batch_release(batch, replace_stand_in, &log->workers[batch->worker]);
}

static void read_logs(void *reader, Source *sources, size_t count)
{
    static const BlockSteps STEPS = {.parse = parse_block,
                                     .begin_file = begin_file,
                                     .resolve = resolve_block,
                                     .complete = complete_block};
    Log *log = reader;
    if (!log->file)
        builder_know_time(log->builder, 0);
    (void)!reading_sources(log->builder, sources, count, &STEPS, log);
}

/* Gives a lane that never showed a rank that of its process, and tells the threads of a rank apart.
 */
static void name_lanes(Log *log)
{
    Trace *trace = log->builder->trace;
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        Lane *lane = &trace->lanes.at[id];
        lane->alias = lane->alias ? lane->alias : lane->label;
        lane->rank =
            lane->rank == NO_RANK ? log->ranks.at[log->threads.at[id].process] : lane->rank;
        lane->key = id == log->output ? INT64_MAX
                                      : (uint64_t)(log->threads.at[id].world & 0xffff) << 32 |
                                            (uint32_t)lane->rank;
        ++*dict_put(&log->ids, SPACE_NUMBERS, KEY(lane->key));
    }
    for (LaneId id = 0; id < trace->lanes.count; id++) {
        Lane *lane = &trace->lanes.at[id];
        Buffer label = {0};
        if (lane->rank == NO_RANK)
            continue;
        if (log->threads.at[id].world)
            buffer_format(&label, "world %ld ", (long)log->threads.at[id].world);
        buffer_format(&label, "rank %d", lane->rank);
        if (*dict_put(&log->ids, SPACE_NUMBERS, KEY(lane->key)) > 1)
            buffer_format(&label, " %s", trace_text(trace, lane->alias).at);
        lane->label = trace_name(trace, buffer_text(&label));
        buffer_free(&label);
    }
}

/* Up to the src of an mpich directory, in the first path that has one; else the directory that all
 * paths share. */
static Text source_root(const Trace *trace)
{
    Text common = {0};
    for (size_t site = 1; site < trace->sites.count; site++) {
        Text path = trace_text(trace, trace->sites.at[site].file);
        for (Text rest = path; text_skip_past(&rest, "/mpich");) {
            Text after = rest;
            text_cut(&after, '/');
            if (text_take(&after, "src/"))
                return text_between(path.at, after.at);
        }
        common = site == 1 ? path : common;
        while (common.size && (!text_ends(common, "/") ||
                               !text_equal(common, (Text){path.at, MIN(path.size, common.size)})))
            common.size--;
    }
    return common;
}

static void end(void *reader)
{
    Log *log = reader;
    Trace *trace = log->builder->trace;
    /* A thread that never shows its rank need not be the one that started its process. */
    if (!log->builder->failed)
        mpich_check_one_run(log->builder, log->threads.at);
    if (!log->builder->failed)
        name_lanes(log);
    trace->source_root = source_root(trace);
    trace->name_prefix = MPICH_PREFIX;
    trace->separate_clocks =
        log->ranks.count > 1 && trace->lanes.count > 1U + (log->output != NO_LANE);
    trace_add_field(trace, KIND_EVENT, trace_name(trace, TEXT("class")));
    if (trace->separate_clocks)
        trace_add_fact(trace, "Clocks",
                       TEXT("each process counts from its own origin, so times across ranks do not "
                            "line up exactly"));
    for (LogWorker *worker = log->workers; worker < log->workers + log->builder->work->jobs;
         worker++) {
        dict_free(&worker->owners);
        free(worker->new_owners.at);
        buffer_free(&worker->bytes);
        free(worker->output.at);
    }
    free(log->workers);
    free(log->threads.at);
    free(log->ranks.at);
    dict_free(&log->ids);
    free(log);
}

const Format MPICH = {
    .name = "mpich",
    .title = "MPICH",
    .is_log = true,
    .probe = probe,
    .evidence = EVIDENCE_COLUMNS,
    .begin = begin,
    .read = read_logs,
    .end = end,
};
