/* The record lines of a Paraver trace. */
#include "base/varint.h"
#include "parsers/paraver/paraver.h"
#include "parsers/paraver/producers/conventions.h"

enum { FIELD_KIND, FIELD_CPU, FIELD_ADDRESS, FIELD_TIME = 5, FIELD_REST };
enum {
    STATE_FIELDS = 8,
    MESSAGE_FIELDS = 15,
    RECEIVER_FIELD = 7,
    COLLECTIVE_RECORD_FIELDS = FIELD_REST + COLLECTIVE_FIELDS
};
/* Converted at once: little enough to stay in the first-level cache. */
enum { CHUNK_BYTES = 8192 };

typedef struct {
    Paraver *paraver;
    ParaverWorker *worker;
    Batch *batch;
    const uint64_t *fields;
    const uint8_t *signs; /* NULL unless some field is negative */
    size_t count;
} Line;

__attribute__((noinline)) static LaneId unusual_lane(const Line *line, const uint64_t *address,
                                                     bool declared)
{
    if (address[0] >> APPLICATION_BITS || (address[1] | address[2]) >> ADDRESS_BITS) {
        batch_problem(line->batch, PROBLEM_MALFORMED,
                      "no application, task or thread has so large a number; skipped");
        return NO_LANE;
    }
    if (!declared)
        batch_problem(line->batch, PROBLEM_UNDECLARED_LANE,
                      "the header does not declare thread %u.%u.%u; the record is kept",
                      (unsigned)address[0], (unsigned)address[1], (unsigned)address[2]);
    uint64_t key = paraver_address(address[0], address[1], address[2]);
    const uint64_t *known = batch_find(line->batch, SPACE_LANES, KEY(key));
    return (LaneId)(known ? *known
                          : batch_remember(line->batch, SPACE_LANES, KEY(key),
                                           paraver_lane(line->paraver, address)));
}

/* For a cpu, application, task and thread. */
static inline LaneId lane_of(const Line *line, const uint64_t *object)
{
    const Task *task = paraver_task(line->paraver, object + 1);
    if (RARELY(task && object[0] && object[0] - task->cpus.first >= task->cpus.count))
        batch_problem(line->batch, PROBLEM_WRONG_CPU,
                      "CPU %lu is not on the node of task %u; the record is kept",
                      (unsigned long)object[0], (unsigned)object[2]);
    if (RARELY(!task || line->paraver->sparse))
        return unusual_lane(line, object + 1, task != NULL);
    return task->threads.first + (LaneId)object[3] - 1;
}

static void refuse_time(Batch *batch)
{
    batch_order(batch);
    builder_fail(batch->builder, "%s:%lu: a time overflows the limit of 2^62 ticks",
                 batch_path(batch), (unsigned long)place_line(batch->base + batch->line));
}

static inline bool times_fit(const Line *line, uint64_t all_bits)
{
    if (RARELY(all_bits > TIME_LIMIT))
        refuse_time(line->batch);
    return all_bits <= TIME_LIMIT;
}

__attribute__((noinline)) static Name unusual_state(const Line *line, uint64_t number)
{
    const uint64_t *known = batch_find(line->batch, SPACE_STATES, KEY(number));
    Name name = (Name)(known ? *known
                             : batch_remember(line->batch, SPACE_STATES, KEY(number),
                                              numbering_state(line->paraver, number)));
    if (number < COMMON_STATES)
        line->worker->states[number] = name;
    return name;
}

static inline void read_state(const Line *line)
{
    uint64_t begin = line->fields[FIELD_TIME], end = line->fields[FIELD_REST],
             number = line->fields[FIELD_REST + 1];
    bool unbounded = end == UINT64_MAX;
    end = unbounded ? begin : end;
    LaneId lane = lane_of(line, line->fields + FIELD_CPU);
    if (lane == NO_LANE || !times_fit(line, begin | end))
        return;
    if (RARELY(end < begin)) {
        batch_problem(line->batch, PROBLEM_INVERTED,
                      "the state ends at %lu, before it begins at %lu; it adds no time",
                      (unsigned long)end, (unsigned long)begin);
        return;
    }
    Name name = number < COMMON_STATES ? line->worker->states[number] : NO_NAME;
    int64_t values[] = {(Time)begin, (Time)(end - begin),
                        RARELY(!name) ? unusual_state(line, number) : name,
                        (int64_t)line->fields[FIELD_CPU], unbounded ? OP_UNBOUNDED : OP_INTERVAL};
    batch_see(line->batch, (Time)begin);
    batch_reach(line->batch, (Time)end);
    batch_add(line->batch, RECORD_INTERVAL, lane, PARAVER_STATES, values, TEXT(""));
}

/* Above a cached shape that has the application event. */
#define HAS_APPLICATION ((uint64_t)1 << 32)

__attribute__((noinline)) static void count_running(const Line *line)
{
    for (size_t field = FIELD_REST; field < line->count; field += 2)
        if (line->fields[field] == APPLICATION_TYPE)
            line->batch->builder->running += line->fields[field + 1] ? 1 : -1;
}

/* The key is the types' numbers, followed by the values' signs if any is negative. */
__attribute__((noinline)) static uint64_t new_shape(const Line *line, Text key, size_t pairs)
{
    Trace *trace = batch_turn(line->batch);
    uint32_t *shape = NEW_RAW(uint32_t, pairs);
    uint64_t id = 0;
    for (size_t i = 0; i < pairs; i++) {
        id |= line->worker->shape.at[i] == APPLICATION_TYPE ? HAS_APPLICATION : 0;
        TypeId type = numbering_event_type(line->paraver, line->worker->shape.at[i]);
        trace->types.at[type].used = true;
        shape[i] = 2 * type + (line->signs && line->signs[FIELD_REST + 2 * i + 1]);
    }
    id |= trace_list(trace, shape, pairs);
    free(shape);
    return batch_remember(line->batch, SPACE_SHAPES + (line->signs != NULL), key, id);
}

static inline uint32_t shape_of(const Line *line, size_t pairs)
{
    uint32_t *numbers = line->worker->shape.at;
    for (size_t i = 0; RARELY(line->signs) && i < pairs; i++)
        numbers[pairs + i] = line->signs[FIELD_REST + 2 * i + 1];
    Text key = {(const char *)numbers, (line->signs ? 2 : 1) * pairs * sizeof *numbers};
    const uint64_t *known = batch_find(line->batch, SPACE_SHAPES + (line->signs != NULL), key);
    uint64_t shape = RARELY(!known) ? new_shape(line, key, pairs) : *known;
    if (RARELY(shape & HAS_APPLICATION))
        count_running(line);
    return (uint32_t)shape;
}

static inline void end_events(const Line *line, Record *record, uint32_t shape, size_t count,
                              const char *end)
{
    record->values[EVENT_TIME] = (Time)line->fields[FIELD_TIME];
    record->values[EVENT_SHAPE] = shape;
    record->values[EVENT_DETAIL] = (int64_t)line->fields[FIELD_CPU];
    record->values[EVENT_MORE] = (int64_t)count - 1;
    batch_see(line->batch, record->values[EVENT_TIME]);
    batch_end(line->batch, record, RECORD_EVENT, (size_t)(end - batch_bytes(record, RECORD_EVENT)));
}

static inline void read_events(const Line *line)
{
    size_t pairs = (line->count - FIELD_REST) / 2;
    LaneId lane = lane_of(line, line->fields + FIELD_CPU);
    if (lane == NO_LANE || !times_fit(line, line->fields[FIELD_TIME]))
        return;
    RESERVE(line->worker->shape, 2 * pairs);
    Record *record =
        batch_begin(line->batch, RECORD_EVENT, lane, PARAVER_EVENTS, pairs * VARINT_ROOM);
    char *out = batch_bytes(record, RECORD_EVENT);
    uint32_t *numbers = line->worker->shape.at;
    const uint64_t *pair = line->fields + FIELD_REST;
    uint64_t all_bits = 0;
    for (size_t i = 0; i < pairs; i++, pair += 2) {
        all_bits |= pair[0];
        numbers[i] = (uint32_t)pair[0];
        out = varint_put(out, pair[1]);
    }
    if (RARELY(all_bits > UINT32_MAX))
        batch_problem(line->batch, PROBLEM_MALFORMED,
                      "an event type does not fit in 32 bits; the line is skipped");
    else
        end_events(line, record, shape_of(line, pairs), pairs, out);
}

static void read_collective(const Line *line)
{
    LaneId lane = lane_of(line, line->fields + FIELD_CPU);
    if (lane == NO_LANE || !times_fit(line, line->fields[FIELD_TIME]))
        return;
    Record *record = batch_begin(line->batch, RECORD_EVENT, lane, PARAVER_COLLECTIVES,
                                 (size_t)COLLECTIVE_FIELDS * VARINT_ROOM);
    char *out = batch_bytes(record, RECORD_EVENT);
    for (size_t i = 0; i < COLLECTIVE_FIELDS; i++)
        out = varint_put(out, line->fields[FIELD_REST + i]);
    end_events(line, record, line->paraver->collective_shape, COLLECTIVE_FIELDS, out);
}

static inline void read_message(const Line *line)
{
    const uint64_t *from = line->fields + FIELD_CPU, *to = line->fields + RECEIVER_FIELD;
    LaneId sender = lane_of(line, from), receiver = lane_of(line, to);
    if (sender == NO_LANE || receiver == NO_LANE ||
        !times_fit(line, from[4] | from[5] | to[4] | to[5]))
        return;
    Time asked_send = (Time)from[4], send = (Time)from[5], asked_receive = (Time)to[4],
         receive = (Time)to[5];
    int64_t values[MESSAGE_COLUMNS] = {
        [MESSAGE_SEND] = send,
        [MESSAGE_SPAN] = receive - send,
        [MESSAGE_ASKED_SEND] = asked_send - send,
        [MESSAGE_ASKED_RECEIVE] = asked_receive - receive,
        [MESSAGE_TO] = receiver,
        [MESSAGE_BYTES] = (int64_t)to[6],
        [MESSAGE_TAG] = (int64_t)to[7],
        [MESSAGE_FLAGS] = HAS_BYTES | HAS_TAG | HAS_LOGICAL,
        [MESSAGE_FROM_DETAIL] = (int64_t)from[0],
        [MESSAGE_TO_DETAIL] = (int64_t)to[0],
    };
    /* Tracers differ in which of these times orders the file. */
    batch_reach(line->batch, MAX(MAX(send, asked_send), MAX(receive, asked_receive)));
    batch_add(line->batch, RECORD_MESSAGE, sender, PARAVER_MESSAGES, values, TEXT(""));
}

__attribute__((noinline)) static void refuse_record(const Line *line)
{
    static const size_t NEEDED[] = {0, STATE_FIELDS, FIELD_REST + 2, MESSAGE_FIELDS,
                                    COLLECTIVE_RECORD_FIELDS};
    uint64_t kind = line->fields[FIELD_KIND];
    if (kind - 1 >= COUNT(NEEDED) - 1)
        batch_problem(line->batch, PROBLEM_UNKNOWN_RECORD,
                      "there is no record of kind %lu; skipped", (unsigned long)kind);
    else if (line->count < NEEDED[kind] || kind == 2)
        batch_problem(line->batch, PROBLEM_SHORT,
                      "the record is cut short after %zu fields; skipped", line->count);
    else
        batch_problem(line->batch, PROBLEM_MALFORMED,
                      "%zu fields where a record of kind %lu has %zu; skipped", line->count,
                      (unsigned long)kind, NEEDED[kind]);
}

static inline void read_record(const Line *line)
{
    uint64_t kind = line->fields[FIELD_KIND];
    if (kind == 2 && line->count > FIELD_REST && line->count % 2 == 0)
        read_events(line);
    else if (kind == 1 && line->count == STATE_FIELDS)
        read_state(line);
    else if (kind == 3 && line->count == MESSAGE_FIELDS)
        read_message(line);
    else if (kind == 4 && line->count == COLLECTIVE_RECORD_FIELDS)
        read_collective(line);
    else
        refuse_record(line);
}

static bool is_type_field(const ParaverWorker *worker)
{
    size_t field = worker->fields.count;
    return field >= FIELD_REST && field % 2 == 0 && worker->fields.at[FIELD_KIND] == 2;
}

static bool may_be_negative(const ParaverWorker *worker, int64_t value)
{
    size_t field = worker->fields.count;
    uint64_t kind = field ? worker->fields.at[FIELD_KIND] : 0;
    return (kind == 1 && field == FIELD_REST && value == -1) ||
           (kind == 2 && field > FIELD_REST && field % 2) ||
           (is_type_field(worker) && value >= INT32_MIN) ||
           (kind == 3 && field >= MESSAGE_FIELDS - 2) || (kind == 4 && field >= FIELD_REST);
}

static bool is_time_field(const ParaverWorker *worker)
{
    size_t field = worker->fields.count;
    return field == FIELD_TIME || (field == FIELD_REST && worker->fields.at[FIELD_KIND] == 1);
}

/* The slow way, for a line with anything unusual in it. */
static bool split_fields(Line *line, Text text)
{
    ParaverWorker *worker = line->worker;
    bool any_negative = false;
    worker->fields.count = worker->signs.count = 0;
    for (Text rest = text; rest.size;) {
        Text word = text_trim(text_cut(&rest, ':'));
        uint64_t value;
        int64_t negative = 0;
        if (text_starts(word, "-") && number_signed(word, &negative) &&
            may_be_negative(worker, negative)) {
            value = is_type_field(worker) ? (uint32_t)negative : (uint64_t)negative;
        } else if (!number_unsigned(word, &value)) {
            if (is_time_field(worker) && word.size && strspn(word.at, "0123456789") >= word.size)
                refuse_time(line->batch);
            batch_problem(line->batch, PROBLEM_MALFORMED,
                          "field %zu, '%.*s', is not a number that fits there; the line is skipped",
                          worker->fields.count + 1, SHOWN(word));
            return false;
        }
        *PUSH(worker->fields) = value;
        *PUSH(worker->signs) = negative < 0;
        any_negative |= negative < 0;
    }
    *line = (Line){line->paraver,
                   worker,
                   line->batch,
                   worker->fields.at,
                   any_negative ? worker->signs.at : NULL,
                   worker->fields.count};
    return true;
}

/* Returns whether the line is a record, whose fields are then set. */
__attribute__((noinline)) static bool read_irregular(Line *line, Text text)
{
    text = text_trim(text);
    if (!text.size)
        return false;
    if (!line->paraver->has_header) {
        batch_turn(line->batch);
        paraver_read_header(line->paraver, text, line->batch->base + line->batch->line);
    } else if (text.at[0] == '#') {
        batch_turn(line->batch);
        paraver_read_comment(line->paraver, text, line->batch->base + line->batch->line);
    } else if (text.size > 1 && text.at[1] == ':' &&
               ((text.at[0] | 32) == 'c' || (text.at[0] | 32) == 'i')) {
        batch_turn(line->batch);
        if (!paraver_read_communicator(line->paraver, text))
            batch_problem(line->batch, PROBLEM_MALFORMED, "cannot read the communicator; skipped");
    } else {
        return split_fields(line, text);
    }
    return false;
}

HOT static void read_chunk(Paraver *paraver, ParaverWorker *worker, Batch *batch, Text chunk)
{
    const NumberLines *numbers = &worker->numbers;
    uint32_t field = 0, start = 0;
    EACH (found, numbers->lines) {
        Line line = {
            paraver, worker, batch, numbers->values.at + field, NULL, found->fields_end - field};
        batch->line++;
        if (RARELY(found->irregular || !paraver->has_header)) {
            Line slow = line;
            if (!batch->builder->failed &&
                read_irregular(&slow, (Text){chunk.at + start, found->text_end - start}))
                read_record(&slow);
        } else {
            read_record(&line);
        }
        field = found->fields_end;
        start = found->text_end + 1;
    }
}

void paraver_parse_block(void *context, Batch *batch)
{
    Paraver *paraver = context;
    ParaverWorker *worker = &paraver->workers[batch->worker];
    /* What the header says is read with no access, so first wait until it has been read. */
    bool knows_header = batch_find(batch, SPACE_HEADER, TEXT(""));
    if (!knows_header)
        batch_turn(batch);
    for (Text rest = batch->block.text; rest.size && !batch->builder->failed;) {
        const char *end = rawmemchr(rest.at + MIN(rest.size, CHUNK_BYTES) - 1, '\n');
        Text chunk = text_between(rest.at, end + 1);
        scan_numbers(batch->builder->scanner, chunk, &worker->numbers);
        read_chunk(paraver, worker, batch, chunk);
        rest = text_after(rest, chunk.size);
    }
    if (!knows_header && paraver->has_header)
        batch_remember(batch, SPACE_HEADER, TEXT(""), true);
}
