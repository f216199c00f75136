#include "parsers/otf2/read/pairing.h"

#include "base/sort.h"
#include "parsers/otf2/read/event_types.h"
#include "parsers/otf2/read/fields.h"
#include "parsers/otf2/read/halves.h"

#define NONE UINT32_MAX

typedef struct {
    uint32_t receiver, comm, tag;
} Channel;

/* A receive, in the queue of its channel. */
typedef struct {
    Time time, posted;
    uint64_t bytes;
    Channel channel;
    uint32_t line, next;
    uint32_t location : 30;
    bool is_posted : 1; /* at a known time */
    bool is_taken : 1;
} Waiting;

typedef struct {
    uint32_t first, last;
} Queue;

typedef struct {
    Waiting receive;
    uint32_t sender;
} Leftover;

/* One thread's work, on one sender after another. */
typedef struct {
    Batch *batch;
    ARRAY(Waiting) waiting;
    ARRAY(Queue) queues;
    Dict places; /* by channel: one more than that of its queue */
    ARRAY(Leftover) leftovers;
    uint64_t sends, lone_sends;
    SeriesReader rows;
} Pairer;

typedef struct {
    Archive *archive;
    bool are_expected;
    Keyed *senders; /* the ranks, each with a location that sends */
    Keyed *runs;    /* the same with a ReceiveRun */
    size_t sender_count, run_count;
    ReceiveRuns all_runs;
    Dict loose; /* by rank and request: when it was posted */
    atomic_size_t next;
    Pairer *pairers;
} Pairing;

static bool is_over(const Pairing *pairing)
{
    return pairing->archive->builder->failed || work_stopped(pairing->archive->builder->work);
}

static void unpack_run(const Pairing *pairing, Pairer *pairer, const ReceiveRun *run)
{
    enum { FEW = 16 };
    Location *location = &pairing->archive->locations.at[run->location];
    series_reader_start(&pairer->rows, &location->receives);
    for (size_t row = run->first; row < run->end; row++) {
        int64_t apart[HALF_COLUMNS], *values = apart;
        if (run->end - run->first < FEW)
            series_row(&location->receives, row, apart);
        else
            values = series_read(&pairer->rows, row);
        Time time = values[HALF_TIME], posted = time - values[HALF_EARLIER];
        const uint64_t *elsewhere =
            RARELY(values[HALF_PEER])
                ? dict_find(&pairing->loose, (uint32_t)location->rank, KEY(values[HALF_PEER]))
                : NULL;
        bool is_found = elsewhere && (Time)*elsewhere <= time;
        *PUSH(pairer->waiting) =
            (Waiting){.time = time,
                      .posted = is_found ? (Time)*elsewhere : posted,
                      .bytes = (uint64_t)values[HALF_BYTES],
                      .channel = {(uint32_t)location->rank, (uint32_t)values[HALF_COMM],
                                  (uint32_t)values[HALF_TAG]},
                      .location = run->location % LANE_LIMIT,
                      .line = (uint32_t)values[HALF_LINE],
                      .is_posted = is_found || !values[HALF_PEER]};
    }
    /* The messages take their memory. */
    if (++location->unpacked_runs == location->runs.count)
        series_free(&location->receives);
}

static int by_posting(const void *a, const void *b, void *context)
{
    (void)context;
    const Waiting *left = a, *right = b;
    if (left->posted != right->posted)
        return ORDER(left->posted, right->posted);
    return left->location != right->location ? ORDER(left->location, right->location)
                                             : ORDER(left->line, right->line);
}

/* Returns false if some queue is not in the order of posting. */
static bool fill_queues(const Pairing *pairing, Pairer *pairer)
{
    Waiting *waiting = pairer->waiting.at;
    bool is_ordered = true;
    dict_free(&pairer->places);
    pairer->places = (Dict){0};
    pairer->queues.count = 0;
    for (uint32_t i = 0; i < pairer->waiting.count && !is_over(pairing); i++) {
        uint64_t *place = dict_put(&pairer->places, 0, KEY(waiting[i].channel));
        waiting[i].next = NONE;
        if (!*place) {
            *PUSH(pairer->queues) = (Queue){i, i};
            *place = pairer->queues.count;
            continue;
        }
        Queue *queue = &pairer->queues.at[*place - 1];
        is_ordered &= by_posting(&waiting[queue->last], &waiting[i], NULL) < 0;
        queue->last = waiting[queue->last].next = i;
    }
    return is_ordered;
}

/* The first entry of a sorted list whose key is at least that. */
static const Keyed *seek(const Keyed *list, size_t count, int64_t key)
{
    for (; count; count /= 2)
        list += list[count / 2].key < key ? count - count / 2 : 0;
    return list;
}

static void gather_receives(const Pairing *pairing, Pairer *pairer, int64_t rank)
{
    const Keyed *run = seek(pairing->runs, pairing->run_count, rank),
                *end = seek(pairing->runs, pairing->run_count, rank + 1);
    pairer->waiting.count = 0;
    for (; run < end && !is_over(pairing); run++)
        unpack_run(pairing, pairer, &pairing->all_runs.at[run->item]);
    if (!fill_queues(pairing, pairer)) {
        Work quiet = {.jobs = 1}, *work = pairing->archive->builder->work;
        enum { QUICK_SORT = 1 << 16 };
        SORT_UNTIL_STOPPED(pairer->waiting, by_posting, NULL,
                           pairer->waiting.count < QUICK_SORT ? &quiet : work);
        fill_queues(pairing, pairer);
    }
}

static Waiting *take_receive(Pairer *pairer, Channel channel)
{
    const uint64_t *place = dict_find(&pairer->places, 0, KEY(channel));
    Queue *queue = place ? &pairer->queues.at[*place - 1] : NULL;
    if (!queue || queue->first == NONE)
        return NULL;
    Waiting *receive = &pairer->waiting.at[queue->first];
    queue->first = receive->next;
    receive->is_taken = true;
    return receive;
}

/* Such events come after the lane's others, so each kind has a track of its own. */
static void add_lone_half(const Pairing *pairing, Batch *batch, const Location *location,
                          EventKind kind, const int64_t *half)
{
    Archive *archive = pairing->archive;
    const EventType *type = &archive->events[kind];
    uint64_t comm = archive->definitions.of[DEFINED_COMMUNICATOR].at[half[HALF_COMM]].id;
    Visit visit = {.archive = archive, .batch = batch, .bytes = batch->block.storage};
    event_types_open(&visit, type, (uint64_t)half[HALF_BYTES]);
    fields_add_number(&visit.bytes, half[HALF_PEER]);
    fields_add_number(&visit.bytes, half[HALF_TAG]);
    fields_add_number(&visit.bytes, comm);
    batch_add(
        batch, RECORD_EVENT, location->lane, type->type,
        (int64_t[RAW_COLUMNS]){[EVENT_TIME] = half[HALF_TIME], [EVENT_SHAPE] = type->shapes[0]},
        buffer_text(&visit.bytes));
    batch->block.storage = visit.bytes;
    bool sends = kind == EVENT_LONE_SEND;
    if (!pairing->are_expected && !archive->producer->lost_halves)
        problems_add(&batch->late_problems, PROBLEM_UNMATCHED,
                     location->file + (Place)half[HALF_LINE],
                     "the message %s rank %ld with tag %ld is never %s", sends ? "to" : "from",
                     (long)half[HALF_PEER], (long)half[HALF_TAG], sends ? "received" : "sent");
}

static inline void pair_send(const Pairing *pairing, Pairer *pairer, const Location *location,
                             const int64_t *send)
{
    const Archive *archive = pairing->archive;
    Batch *batch = pairer->batch;
    const Waiting *receive =
        take_receive(pairer, (Channel){(uint32_t)send[HALF_PEER], (uint32_t)send[HALF_COMM],
                                       (uint32_t)send[HALF_TAG]});
    batch->line = (uint32_t)send[HALF_LINE];
    pairer->sends++;
    if (RARELY(!receive)) {
        pairer->lone_sends++;
        add_lone_half(pairing, batch, location, EVENT_LONE_SEND, send);
        return;
    }
    int64_t values[MESSAGE_COLUMNS] = {[MESSAGE_SEND] = send[HALF_TIME],
                                       [MESSAGE_SPAN] = receive->time - send[HALF_TIME],
                                       [MESSAGE_ASKED_SEND] = -send[HALF_EARLIER],
                                       [MESSAGE_ASKED_RECEIVE] = receive->posted - receive->time,
                                       [MESSAGE_TO] = archive->locations.at[receive->location].lane,
                                       [MESSAGE_NAME] = archive->comms[send[HALF_COMM]].name,
                                       [MESSAGE_BYTES] = send[HALF_BYTES],
                                       [MESSAGE_TAG] = send[HALF_TAG],
                                       [MESSAGE_FLAGS] = HAS_BYTES | HAS_TAG |
                                                         (receive->is_posted ? HAS_LOGICAL : 0)};
    batch_add(batch, RECORD_MESSAGE, location->lane, TYPE_MESSAGE, values, TEXT(""));
}

/* How far a location's sends are paired. */
typedef struct {
    Location *location;
    size_t row, cancelled;
} Cursor;

/* Pairs the location's sends up to that time. */
HOT static void pair_until(const Pairing *pairing, Pairer *pairer, Cursor *cursor, Time until)
{
    enum { SENDS_PER_STORE = 1024 };
    Location *location = cursor->location;
    pairer->batch->base = location->file;
    series_reader_start(&pairer->rows, &location->sends);
    for (; cursor->row < location->sends.count && !is_over(pairing); cursor->row++) {
        const int64_t *send = series_read(&pairer->rows, cursor->row);
        if (send[HALF_TIME] > until)
            break;
        if (RARELY(cursor->cancelled < location->cancelled.count) &&
            location->cancelled.at[cursor->cancelled] == cursor->row)
            cursor->cancelled++;
        else
            pair_send(pairing, pairer, location, send);
        if (cursor->row % SENDS_PER_STORE == SENDS_PER_STORE - 1) {
            pairing->archive->builder->work->done += SENDS_PER_STORE;
            reading_store(pairer->batch);
        }
    }
    reading_flush(pairer->batch);
}

static Time next_time(const Cursor *cursor)
{
    const Series *sends = &cursor->location->sends;
    return cursor->row < sends->count ? series_get(sends, cursor->row, HALF_TIME) : INT64_MAX;
}

/* The threads of a rank take turns, by the times of their sends. */
static void pair_sends(const Pairing *pairing, Pairer *pairer, Cursor *cursors, size_t count)
{
    while (!is_over(pairing)) {
        Cursor *first = NULL;
        Time earliest = INT64_MAX, second = INT64_MAX;
        for (Cursor *cursor = cursors; cursor < cursors + count; cursor++) {
            Time time = next_time(cursor);
            second = MIN(second, MAX(time, earliest));
            first = time < earliest ? cursor : first;
            earliest = MIN(earliest, time);
        }
        if (!first)
            return;
        pair_until(pairing, pairer, first, second);
    }
}

static void pair_rank(const Pairing *pairing, Pairer *pairer, int64_t rank)
{
    const Keyed *first = seek(pairing->senders, pairing->sender_count, rank),
                *end = seek(pairing->senders, pairing->sender_count, rank + 1);
    size_t count = (size_t)(end - first);
    Cursor *cursors = NEW(Cursor, count + 1);
    for (size_t i = 0; i < count; i++)
        cursors[i].location = &pairing->archive->locations.at[first[i].item];
    gather_receives(pairing, pairer, rank);
    pair_sends(pairing, pairer, cursors, count);
    for (size_t i = 0; i < count; i++) {
        reading_close(pairer->batch, cursors[i].location->lane, TYPE_MESSAGE);
        series_free(&cursors[i].location->sends);
    }
    for (size_t i = 0; i < pairer->waiting.count && !is_over(pairing); i++)
        if (!pairer->waiting.at[i].is_taken)
            *PUSH(pairer->leftovers) = (Leftover){pairer->waiting.at[i], (uint32_t)rank};
    free(cursors);
}

static void pair_ranks(void *context, size_t part, Batch *batch)
{
    Pairing *pairing = context;
    Pairer *pairer = &pairing->pairers[part];
    pairer->batch = batch;
    for (size_t rank;
         !is_over(pairing) && (rank = pairing->next++) < pairing->archive->definitions.ranks;)
        pair_rank(pairing, pairer, (int64_t)rank);
    free(pairer->waiting.at);
    free(pairer->queues.at);
    dict_free(&pairer->places);
}

/* They belong on the receivers' lanes, which no sender's thread could add to. */
static void add_leftovers(void *context, size_t part, Batch *batch)
{
    (void)part;
    const Pairing *pairing = context;
    const Archive *archive = pairing->archive;
    ARRAY(Leftover) all = {0};
    for (size_t i = 0; i < archive->builder->work->jobs; i++)
        EACH (leftover, pairing->pairers[i].leftovers)
            *PUSH(all) = *leftover;
    Keyed *order = NEW_RAW(Keyed, all.count + 1);
    for (size_t i = 0; i < all.count; i++)
        order[i] = (Keyed){all.at[i].sender, i};
    sort_keyed_until_stopped(order, all.count, archive->builder->work);
    for (size_t i = 0; i < all.count && !is_over(pairing); i++) {
        const Waiting *receive = &all.at[order[i].item].receive;
        int64_t half[HALF_COLUMNS] = {
            [HALF_TIME] = receive->time,       [HALF_COMM] = receive->channel.comm,
            [HALF_TAG] = receive->channel.tag, [HALF_BYTES] = (int64_t)receive->bytes,
            [HALF_LINE] = receive->line,       [HALF_PEER] = order[i].key};
        add_lone_half(pairing, batch, &archive->locations.at[receive->location], EVENT_LONE_RECEIVE,
                      half);
        reading_flush(batch);
    }
    free(order);
    free(all.at);
}

/* Returns how many sends there are. */
static uint64_t list_halves(Pairing *pairing)
{
    const Archive *archive = pairing->archive;
    uint64_t sends = 0;
    pairing->senders = NEW_RAW(Keyed, archive->locations.count);
    EACH (location, archive->locations) {
        sends += location->sends.count;
        if (location->sends.count)
            pairing->senders[pairing->sender_count++] =
                (Keyed){location->rank, (uint64_t)(location - archive->locations.at)};
        EACH (run, location->runs)
            *PUSH(pairing->all_runs) = *run;
        EACH (posting, location->loose) {
            uint64_t request = posting->request + 1;
            *dict_put(&pairing->loose, (uint32_t)location->rank, KEY(request)) =
                (uint64_t)posting->time;
        }
    }
    pairing->run_count = pairing->all_runs.count;
    pairing->runs = NEW_RAW(Keyed, pairing->run_count + 1);
    for (size_t i = 0; i < pairing->run_count; i++)
        pairing->runs[i] = (Keyed){pairing->all_runs.at[i].sender, i};
    sort_keyed(pairing->senders, pairing->sender_count);
    sort_keyed_until_stopped(pairing->runs, pairing->run_count, archive->builder->work);
    return sends;
}

static void add_fact(const Pairing *pairing)
{
    Archive *archive = pairing->archive;
    uint64_t sends = 0, lone = 0;
    for (size_t i = 0; i < archive->builder->work->jobs; i++) {
        sends += pairing->pairers[i].sends;
        lone += pairing->pairers[i].lone_sends;
    }
    const char *reason = archive->producer->lost_halves;
    if (lone && !is_over(pairing))
        trace_add_fact(archive->trace, "Sends",
                       text_format(&archive->arena,
                                   "%s of %s have no receive and are no messages%s%s",
                                   units_count(lone).text, units_count(sends).text,
                                   reason ? ": " : "", reason ? reason : ""));
}

void pairing_make_messages(Archive *archive, bool are_expected)
{
    Builder *builder = archive->builder;
    size_t jobs = builder->work->jobs;
    Pairing pairing = {
        .archive = archive, .are_expected = are_expected, .pairers = NEW(Pairer, jobs)};
    archive->trace->types.at[archive->events[EVENT_LONE_RECEIVE].type].unordered = true;
    builder->work->total = builder->work->done + list_halves(&pairing);
    if (reading_parts(builder, NO_PLACE, jobs, pair_ranks, &pairing))
        (void)!reading_parts(builder, NO_PLACE, 1, add_leftovers, &pairing);
    add_fact(&pairing);
    for (size_t i = 0; i < jobs; i++)
        free(pairing.pairers[i].leftovers.at);
    free(pairing.pairers);
    free(pairing.senders);
    free(pairing.runs);
    free(pairing.all_runs.at);
    dict_free(&pairing.loose);
}
