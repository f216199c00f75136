#include "parsers/paje/producers/simgrid_halves.h"

#include "trace/extras.h"

/* SimGrid's own constants. A rank that no communicator has becomes NO_PROCESS. */
enum { NO_PROCESS = -1, ANY_TAG = -444, PROC_NULL = -666, ONE_SIDED_TAG = -6666 };

bool simgrid_read_tag(Text key, int64_t *tag)
{
    size_t at = 0;
    for (int passed = 0; passed < 2 && at < key.size;)
        passed += key.at[at++] == '_';
    key = text_after(key, at);
    return number_take_signed(&key, tag) && text_starts(key, "_");
}

TypeId simgrid_type(const Trace *trace, const char *name)
{
    for (TypeId id = 0; id < trace->types.count; id++)
        if (text_is(trace_text(trace, trace->types.at[id].name), name))
            return id;
    return NO_TYPE;
}

static bool take_number(Text *key, int32_t *number)
{
    int64_t value;
    if (!number_take_signed(key, &value) || value <= INT32_MIN + 1 || value >= INT32_MAX)
        return false;
    *number = (int32_t)value;
    return text_take(key, "_");
}

static bool read_route(const Record *record, Route *route)
{
    Text bytes = record_bytes(record), key = extras_take_text(&bytes);
    return take_number(&key, &route->source) && take_number(&key, &route->destination) &&
           take_number(&key, &route->tag);
}

static CallKind kind_of_call(const Trace *trace, Name name)
{
    static const struct {
        const char *name;
        CallKind kind;
    } CALLS[] = {
        {"Send", CALL_SEND},         {"Ssend", CALL_SEND},         {"Bsend", CALL_SEND},
        {"Isend", CALL_SEND},        {"Issend", CALL_SEND},        {"Ibsend", CALL_SEND},
        {"Sendrecv", CALL_SENDRECV}, {"Isendrecv", CALL_SENDRECV}, {"Start", CALL_START},
        {"Startall", CALL_START},    {"Irecv", CALL_IRECV},        {"Wait", CALL_WAIT},
        {"Waitall", CALL_WAIT},      {"Waitany", CALL_WAIT},       {"Test", CALL_TEST},
        {"Testall", CALL_TEST},      {"Testany", CALL_TEST},       {"Testsome", CALL_TEST},
    };
    Text text = trace_text(trace, name);
    if (text_take(&text, "PMPI_"))
        for (size_t i = 0; i < COUNT(CALLS); i++)
            if (text_is(text, CALLS[i].name))
                return CALLS[i].kind;
    return trace_role(trace, name) >= ROLE_MPI ? CALL_OTHER : CALL_NONE;
}

/* A walk over one process's pushes and pops, which takes its halves along. */
typedef struct {
    const Builder *builder;
    Halves *halves;
    Process *process;
    const CallKind *kinds; /* by name */
    Name finalize;
    size_t next; /* of the process's halves */
    size_t depth, call_depth;
    CallKind call;
    Time idle_since;
    Completion test; /* the end of the last call, if that was a test */
    int64_t posted;  /* receives, less the ends that they have had */
} Walk;

static void count_posted(Walk *walk, int64_t change)
{
    walk->posted = MAX(walk->posted + change, 0);
    if (walk->process->completions.count) {
        Completion *last = &LAST(walk->process->completions);
        last->most = MIN(last->most, walk->posted);
    }
}

static void add_completion(Walk *walk, Completion completion)
{
    completion.most = walk->posted;
    if (walk->posted)
        *PUSH(walk->process->completions) = completion;
}

static Half *half_at(const Walk *walk, size_t index)
{
    return &walk->halves->all.at[walk->process->halves.at[index]];
}

/* Marks the call's own record of what the library has recorded too. That comes before the library's
 * for a send, and after it for a receive. MPI_Wait writes its end after its pop. */
static void mark_repeats(const Walk *walk, size_t first)
{
    size_t counts[2] = {0}, seen[2] = {0};
    for (size_t i = first; i < walk->next; i++)
        counts[half_at(walk, i)->starts]++;
    bool sends = walk->call == CALL_SEND || walk->call == CALL_SENDRECV;
    for (size_t i = first; i < walk->next; i++) {
        Half *half = half_at(walk, i);
        size_t count = counts[half->starts], index = seen[half->starts]++;
        half->repeats = half->starts ? sends && index + 1 < count
                        : walk->call == CALL_SENDRECV || walk->call == CALL_WAIT
                            ? 2 * index >= count
                            : walk->call == CALL_NONE;
    }
}

static void take_halves_before(Walk *walk, Place place)
{
    size_t first = walk->next;
    for (;
         walk->next < walk->process->halves.count && half_at(walk, walk->next)->link->place < place;
         walk->next++) {
        Half *half = half_at(walk, walk->next);
        half->call = walk->call;
        if (!half->starts && walk->call != CALL_OTHER && walk->call != CALL_SENDRECV)
            count_posted(walk, walk->call == CALL_START ? 1 : -1);
    }
    mark_repeats(walk, first);
}

static void enter(Walk *walk, Name name, Time time, Place place)
{
    CallKind kind = walk->kinds[name];
    if (!walk->depth && time > walk->idle_since)
        add_completion(walk, (Completion){.place = place, .time = time});
    walk->depth++;
    if (!kind || walk->call)
        return;
    if (walk->test.is_test && kind != CALL_TEST)
        add_completion(walk, walk->test);
    walk->test.is_test = false;
    walk->call = kind;
    walk->call_depth = walk->depth;
    walk->process->finalizes |= name == walk->finalize;
    /* The ends that were matched by key are not here to be counted. */
    if (kind == CALL_WAIT && place < walk->builder->links.held_from)
        count_posted(walk, -walk->posted);
    count_posted(walk, kind == CALL_IRECV);
}

static void leave(Walk *walk, Time time, Place place)
{
    if (walk->call && walk->depth == walk->call_depth) {
        walk->test = (Completion){.place = place, .time = time, .is_test = walk->call == CALL_TEST};
        walk->call = CALL_NONE;
    }
    walk->depth -= walk->depth > 0;
    walk->idle_since = time;
}

/* A process that tests is taken to complete its receives there, and any other in MPI_Waitsome,
 * which leaves no state. That is only believed if it gets to its end, and is not still waiting for
 * them. */
static void settle_completions(Process *process, int64_t posted)
{
    bool tests = false;
    int64_t most = posted;
    for (size_t i = process->completions.count; i--;) {
        Completion *completion = &process->completions.at[i];
        most = completion->most = MIN(most, completion->most);
        tests |= completion->is_test && most;
    }
    size_t kept = 0;
    EACH (completion, process->completions)
        if (completion->most && completion->is_test == tests && (tests || process->finalizes))
            process->completions.at[kept++] = *completion;
    process->completions.count = kept;
    process->unseen = process->finalizes ? posted : kept ? LAST(process->completions).most : 0;
}

static void walk_changes(Walk *walk, Series *changes)
{
    series_seal(changes);
    SeriesReader *reader = NEW(SeriesReader, 1);
    series_reader_start(reader, changes);
    for (size_t row = 0; row < changes->count; row++) {
        const int64_t *raw = series_read(reader, row);
        Place place = (Place)raw[RAW_SPAN];
        take_halves_before(walk, place);
        if (raw_operation(raw) == OP_PUSH)
            enter(walk, (Name)raw[RAW_VALUE], raw[RAW_TIME], place);
        else if (raw_operation(raw) == OP_POP)
            leave(walk, raw[RAW_TIME], place);
    }
    free(reader);
    take_halves_before(walk, UINT64_MAX);
    settle_completions(walk->process, walk->posted);
}

static void find_calls(const Builder *builder, Halves *halves)
{
    const Trace *trace = builder->trace;
    CallKind *kinds = NEW(CallKind, trace->names.list.count);
    for (Name name = 1; name < trace->names.list.count; name++)
        kinds[name] = kind_of_call(trace, name);
    Name finalize = trace_find_name(trace, TEXT("PMPI_Finalize")),
         states = trace_find_name(trace, TEXT("MPI_STATE"));
    for (LaneId lane = 0; lane < trace->lanes.count && !builder->keep; lane++)
        EACH (entry, trace->lanes.at[lane].tracks)
            if (trace->types.at[entry->type].name == states &&
                trace->types.at[entry->type].kind == KIND_STATE &&
                entry->track->rows.columns == RAW_COLUMNS)
                walk_changes(&(Walk){builder, halves, &halves->processes[lane], kinds, finalize},
                             &entry->track->rows);
    free(kinds);
}

static int32_t own_id(const Half *half)
{
    return half->starts ? half->route.source : half->route.destination;
}

static int32_t *peer_of(Half *half)
{
    return half->starts ? &half->route.destination : &half->route.source;
}

/* Ids are ranks plus one, and in old versions the ranks themselves. Returns the greatest. */
static int32_t number_processes(const Trace *trace, Halves *halves)
{
    const Half *first = halves->all.at;
    int64_t offset = (int64_t)own_id(first) - trace->lanes.at[first->link->record->lane].rank;
    int32_t last = 0;
    for (LaneId lane = 0; lane < trace->lanes.count; lane++) {
        int32_t rank = trace->lanes.at[lane].rank, id = (int32_t)CLAMP(rank + offset, 0, INT32_MAX);
        if (rank == NO_RANK)
            continue;
        *dict_put(&halves->lane_of_id, 0, KEY(id)) = lane;
        last = MAX(last, id);
    }
    return last;
}

/* The halves themselves may show what the first lines of the file do not. */
static Dialect check_dialect(Halves *halves, Dialect dialect, int32_t last_id)
{
    EACH (half, halves->all)
        dialect.internals |= half->repeats && half->call == CALL_SENDRECV;
    EACH (half, halves->all)
        if (half->call == CALL_SENDRECV && *peer_of(half) == last_id)
            dialect.sendrecv_has_ranks = false;
    dialect.sendrecv_has_ranks &= !dialect.internals;
    return dialect;
}

/* Returns whether the half stands for a message. */
static bool correct(Half *half, Dialect dialect, int32_t last_id)
{
    int32_t *peer = peer_of(half);
    if (dialect.internals && half->repeats)
        return false;
    if (half->call == CALL_START && !dialect.internals) {
        /* It takes the peer's id for a rank, and writes an end before anything has arrived. */
        *peer = *peer == NO_PROCESS ? last_id : *peer - 1;
        return half->starts;
    }
    if (*peer == PROC_NULL || (half->starts && *peer == NO_PROCESS))
        return false;
    *peer =
        *peer < 0 ? ROUTE_ANY : *peer + (half->call == CALL_SENDRECV && dialect.sendrecv_has_ranks);
    half->route.tag = half->route.tag == ANY_TAG ? ROUTE_ANY : half->route.tag;
    return half->route.tag != ONE_SIDED_TAG;
}

Halves halves_read(Builder *builder, Dialect dialect)
{
    const Trace *trace = builder->trace;
    Halves halves = {.processes = NEW(Process, trace->lanes.count), .lanes = trace->lanes.count};
    LinkHalves waiting = links_waiting(&builder->links);
    TypeId type = simgrid_type(trace, "MPI_LINK");
    EACH (link, waiting) {
        const Record *record = (*link)->record;
        Half half = {.link = *link, .starts = record->kind == RECORD_LINK_START};
        if (record->type != type || !read_route(record, &half.route))
            continue;
        *PUSH(halves.processes[record->lane].halves) = halves.all.count;
        *PUSH(halves.all) = half;
    }
    free((void *)waiting.at);
    if (!halves.all.count)
        return halves;
    int32_t last_id = number_processes(trace, &halves);
    find_calls(builder, &halves);
    dialect = check_dialect(&halves, dialect, last_id);
    EACH (half, halves.all) {
        if (correct(half, dialect, last_id))
            continue;
        halves.one_sided += half->route.tag == ONE_SIDED_TAG;
        half->link->place = NO_PLACE;
        half->link = NULL;
    }
    return halves;
}

LaneId halves_lane(const Halves *halves, int32_t id)
{
    const uint64_t *lane = dict_find(&halves->lane_of_id, 0, KEY(id));
    return lane ? (LaneId)*lane : NO_LANE;
}

void halves_free(Halves *halves)
{
    for (Process *process = halves->processes; process < halves->processes + halves->lanes;
         process++) {
        free(process->halves.at);
        free(process->completions.at);
    }
    free(halves->processes);
    free(halves->all.at);
    dict_free(&halves->lane_of_id);
}
