#include "parsers/chrome/lanes.h"

#include "base/codecs.h"
#include "base/path.h"
#include "base/sort.h"
#include "parsers/chrome/producers/table.h"

/* What decides a thread's place among the lanes, in this order. */
typedef struct {
    int64_t rank, file, kind;
    int64_t process_order, thread_order;
    uint32_t thread;
} Seat;

static Text label_of(const Reader *reader, uint32_t thread, LabelKind kind)
{
    return text_trim(trace_text(reader->trace, reader->threads.at[thread].labels[kind]));
}

static uint32_t process_of(Reader *reader, uint32_t thread)
{
    ThreadKey key = reader->threads.at[thread].key;
    return reader_thread(reader, (ThreadKey){key.file, key.process, NO_OWNER});
}

static int64_t order_of(const Reader *reader, uint32_t thread)
{
    int64_t order;
    return number_signed(label_of(reader, thread, LABEL_ORDER), &order) ? order : 0;
}

/* The file's, or else that of a process called "rank 3". */
static int32_t rank_of(Reader *reader, uint32_t thread)
{
    int32_t of_file = reader->files.at[reader->threads.at[thread].key.file].rank;
    Text name = label_of(reader, process_of(reader, thread), LABEL_NAME);
    uint64_t rank;
    bool is_named = (text_take(&name, "rank ") || text_take(&name, "Rank ")) &&
                    number_unsigned(name, &rank) && rank < INT32_MAX;
    return of_file == NO_RANK && is_named ? (int32_t)rank : of_file;
}

/* Numbers come before texts. A negative one is a pointer that has lost its top, so it is large. */
static int compare_owners(const Reader *reader, Owner a, Owner b)
{
    if (a == NO_OWNER || b == NO_OWNER)
        return ORDER(a != NO_OWNER, b != NO_OWNER);
    if (owner_is_number(a) != owner_is_number(b))
        return owner_is_number(a) ? -1 : 1;
    return owner_is_number(a)
               ? ORDER((uint64_t)a, (uint64_t)b)
               : text_compare(reader_spell_owner(reader, a), reader_spell_owner(reader, b));
}

static int by_seat(const void *a, const void *b, void *context)
{
    const Reader *reader = context;
    const Seat *left = a, *right = b;
    ThreadKey one = reader->threads.at[left->thread].key,
              other = reader->threads.at[right->thread].key;
    int order = ORDER(left->rank, right->rank);
    order = order ? order : ORDER(left->file, right->file);
    order = order ? order : ORDER(left->kind, right->kind);
    order = order ? order : ORDER(left->process_order, right->process_order);
    order = order ? order : compare_owners(reader, one.process, other.process);
    order = order ? order : ORDER(left->thread_order, right->thread_order);
    return order ? order : compare_owners(reader, one.thread, other.thread);
}

/* The order of a rank's lanes. The first leads, and the other threads help it. */
typedef enum { MAIN_THREAD, OTHER_THREAD, STREAM, OTHER_WORK, NO_WORK } LaneKind;

static LaneKind kind_of(const Thread *thread)
{
    if (thread->on_device)
        return STREAM;
    if (!thread->on_host)
        return thread->does_work ? OTHER_WORK : NO_WORK;
    return thread->key.thread == thread->key.process ? MAIN_THREAD : OTHER_THREAD;
}

static Seat seat_of(Reader *reader, uint32_t id)
{
    uint32_t process = process_of(reader, id);
    const Thread *thread = &reader->threads.at[id];
    Seat seat = {(uint32_t)reader->files.at[thread->key.file].rank, thread->key.file, .thread = id};
    if (reader->producer->is_flat) {
        seat.kind = kind_of(thread);
    } else {
        seat.process_order = reader->producer->is_converted ? 0 : order_of(reader, process);
        seat.thread_order = order_of(reader, id);
        seat.kind = reader->producer->is_converted ? seat.thread_order : 0;
    }
    return seat;
}

static LaneId add_lane(Reader *reader, uint32_t thread, Text label, LaneId parent)
{
    Trace *trace = reader->trace;
    LaneId id = builder_add_lane(reader->builder, label, parent, trace->lanes.count);
    trace->lanes.at[id].rank = rank_of(reader, thread);
    builder_know_lane(reader->builder, id);
    return reader->threads.at[thread].lane = id;
}

/* A file that is alone and of no rank needs none, unless some event is of all its processes. */
static LaneId file_lane(Reader *reader, size_t index, bool is_needed)
{
    const TraceFile *file = &reader->files.at[index];
    if (file->rank == NO_RANK && reader->files.count == 1 && !is_needed)
        return NO_LANE;
    if (reader->threads.at[file->thread].lane != NO_LANE)
        return reader->threads.at[file->thread].lane;
    Text label = file->rank != NO_RANK ? text_format(&reader->arena, "rank %d", file->rank)
                 : reader->files.count == 1
                     ? TEXT("all processes")
                     : path_name(codec_stem(text_of(reader->trace->files.at[index])));
    return add_lane(reader, file->thread, label, NO_LANE);
}

/* Its name, or else the like of "thread 7". */
static Text name_of(Reader *reader, uint32_t thread, const char *noun, Owner owner)
{
    Text name = label_of(reader, thread, LABEL_NAME), spelled = reader_spell_owner(reader, owner);
    if (name.size)
        return name;
    if (owner_is_number(owner))
        return text_format(&reader->arena, "%s %s", noun, spelled.at);
    return spelled.size ? spelled : text_of(noun);
}

static LaneId process_lane(Reader *reader, uint32_t process)
{
    Thread own = reader->threads.at[process];
    if (own.lane != NO_LANE)
        return own.lane;
    Text name = name_of(reader, process, "process", own.key.process),
         remark = label_of(reader, process, LABEL_REMARK);
    return add_lane(
        reader, process,
        remark.size ? text_format(&reader->arena, "%.*s (%.*s)", WHOLE(name), WHOLE(remark)) : name,
        file_lane(reader, (size_t)own.key.file, false));
}

static void add_flat_lane(Reader *reader, uint32_t id)
{
    Thread thread = reader->threads.at[id];
    Text device = label_of(reader, process_of(reader, id), LABEL_REMARK);
    bool is_stream = thread.on_device || (device.size && !text_is(device, "CPU"));
    Text name = name_of(reader, id, is_stream ? "stream" : "thread", thread.key.thread);
    if (is_stream && !device.size)
        device = text_format(&reader->arena, "GPU %s",
                             reader_spell_owner(reader, thread.key.process).at);
    if (is_stream)
        name = text_format(&reader->arena, "%.*s %.*s", WHOLE(device), WHOLE(name));
    else if (!thread.does_work && thread.category && owner_is_number(thread.key.thread) &&
             !thread.labels[LABEL_NAME])
        name = trace_text(reader->trace, thread.category);
    LaneId added = add_lane(reader, id, name, file_lane(reader, (size_t)thread.key.file, false));
    Lane *lane = &reader->trace->lanes.at[added];
    lane->device = thread.on_device ? trace_name(reader->trace, device) : NO_NAME;
    TraceFile *file = &reader->files.at[thread.key.file];
    bool leads = kind_of(&thread) <= OTHER_THREAD && !file->has_leader;
    file->has_leader |= leads;
    lane->duty = leads || thread.on_device ? DUTY_UNKNOWN : DUTY_HELPER;
}

/* Each further type of a lane's states has been written as a thread called "lane: type". */
static void add_converted_lane(Reader *reader, uint32_t id)
{
    Trace *trace = reader->trace;
    Thread thread = reader->threads.at[id];
    Text name = name_of(reader, id, "thread", thread.key.thread);
    Text ending = text_format(&reader->arena, ": %s", trace_text(trace, thread.category).at);
    bool is_further = thread.category && text_ends(name, ending.at);
    name.size -= is_further ? ending.size : 0;
    if (is_further && trace->lanes.count &&
        text_equal(trace_text(trace, LAST(trace->lanes).label), name)) {
        reader->threads.at[id].lane = (LaneId)trace->lanes.count - 1;
        reader->threads.at[id].is_further = true;
        return;
    }
    add_lane(reader, id, name, NO_LANE);
    reader->threads.at[id].is_further = is_further;
}

static void add_thread(Reader *reader, uint32_t id)
{
    ThreadKey key = reader->threads.at[id].key;
    if (key.process == NO_OWNER)
        file_lane(reader, (size_t)key.file, true);
    else if (key.thread == NO_OWNER)
        process_lane(reader, id);
    else if (reader->producer->is_flat)
        add_flat_lane(reader, id);
    else if (reader->producer->is_converted)
        add_converted_lane(reader, id);
    else
        add_lane(reader, id, name_of(reader, id, "thread", key.thread),
                 process_lane(reader, process_of(reader, id)));
}

static void note_pile(Reader *reader, PileKey key)
{
    Thread *thread = &reader->threads.at[key.thread];
    thread->is_used = true;
    if (key.kind > PILE_ASYNC_STATES)
        return;
    Text name = trace_text(reader->trace, key.category);
    const Category *category = chrome_category(reader->producer, name);
    thread->on_device |= category && category->on_device;
    thread->on_host |= category && category->merge_order;
    thread->does_work |= !category || !category->is_bookkeeping;
    if (!thread->category || text_compare(name, trace_text(reader->trace, thread->category)) < 0)
        thread->category = key.category;
}

void chrome_lanes_make(Reader *reader, const Gathered *gathered)
{
    EACH (key, gathered->keys)
        note_pile(reader, *key);
    ARRAY(Seat) seats = {0};
    for (uint32_t id = 0; id < reader->threads.count; id++) {
        const Thread *thread = &reader->threads.at[id];
        bool is_named_lane = reader->producer->is_converted && thread->key.thread != NO_OWNER &&
                             thread->labels[LABEL_NAME];
        if (thread->is_used || is_named_lane) {
            Seat seat = seat_of(reader, id);
            *PUSH(seats) = seat;
        }
    }
    SORT_WITH(seats, by_seat, reader);
    for (size_t i = 0; i < seats.count && !reader->builder->failed; i++)
        add_thread(reader, seats.at[i].thread);
    free(seats.at);
}
