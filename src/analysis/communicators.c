#include "analysis/communicators.h"

#include "analysis/arrivals.h"
#include "analysis/collective.h"
#include "base/sort.h"

/* A communicator with fewer calls than this is matched sooner than threads could be started. */
enum { PARALLEL_CALLS = 4096 };

/* Of Gathering.known. The values are one more than a place in the trace's list, or than a rank. */
enum { SPACE_OF_APPLICATION, SPACE_OF_ANY, SPACE_FIRST_RANKS };

typedef struct {
    WaitSearch *search;
    Dict known;
    Arrivals *of_process;

    /* The application that is being matched */
    uint32_t application;
    Ids callers; /* a lane of each rank */
    Members retried;

    Collectives collectives;
    size_t first; /* of those that are being matched */
} Gathering;

static void list_arrivals(void *context, size_t process, size_t worker)
{
    (void)worker;
    const Gathering *gathering = context;
    Arrivals *own = &gathering->of_process[process];
    *own = arrivals_of(gathering->search, &gathering->search->processes.at[process]);
    if (!work_stopped(gathering->search->work))
        arrivals_order(own->at, own->count);
}

static void list_communicators(Gathering *gathering)
{
    const Trace *trace = gathering->search->trace;
    for (size_t i = trace->communicators.count; i-- && !work_stopped(gathering->search->work);) {
        const Communicator *communicator = &trace->communicators.at[i];
        int64_t key[] = {communicator->id, communicator->application};
        *dict_put(&gathering->known, SPACE_OF_APPLICATION, KEY(key)) = i + 1;
        *dict_put(&gathering->known, SPACE_OF_ANY, KEY(communicator->id)) = i + 1;
    }
    EACH (process, gathering->search->processes) {
        const Lane *lane = &trace->lanes.at[process->lanes[0]];
        uint64_t *first = dict_put(&gathering->known, SPACE_FIRST_RANKS, KEY(lane->application));
        *first = *first ? *first : (uint64_t)(lane->rank + 1);
    }
}

/* An id that the application does not declare stands for the same tasks as in one that does. */
static const Communicator *find_communicator(const Gathering *gathering, int64_t id)
{
    int64_t key[] = {id, gathering->application};
    const uint64_t *place = dict_find(&gathering->known, SPACE_OF_APPLICATION, KEY(key));
    place = place ? place : dict_find(&gathering->known, SPACE_OF_ANY, KEY(id));
    return place ? &gathering->search->trace->communicators.at[*place - 1] : NULL;
}

static int64_t first_rank(const Gathering *gathering, uint32_t application)
{
    const uint64_t *first = dict_find(&gathering->known, SPACE_FIRST_RANKS, KEY(application));
    return first ? (int64_t)*first - 1 : 0;
}

/* Takes the members from the order of their ranks to the communicator's. Returns false, and leaves
 * them, unless they are just those that it declares. */
static bool put_in_order(const Gathering *gathering, const Communicator *communicator,
                         Member *members, size_t count)
{
    const Lane *lanes = gathering->search->trace->lanes.at;
    if (count != communicator->ranks.count)
        return false;
    int64_t shift = first_rank(gathering, gathering->application) -
                    first_rank(gathering, communicator->application);
    Keyed *places = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (Keyed){communicator->ranks.at[i] + shift, i};
    sort_keyed(places, count);
    bool same = true;
    for (size_t i = 0; i < count; i++)
        same &= places[i].key == lanes[members[i].lane].rank;
    Member *before = memcpy(NEW_RAW(Member, count), members, count * sizeof *members);
    for (size_t i = 0; same && i < count; i++)
        members[places[i].item] = before[i];
    free(before);
    free(places);
    return same;
}

static Collectives collectives_of(const Gathering *gathering, const Member *members, size_t count)
{
    Collectives collectives = {
        .search = gathering->search, .members = members, .count = count, .communicator = -1};
    for (const Member *member = members; member < members + count; member++)
        for (size_t i = 0; i < member->count && !collectives.has_roots; i++)
            collectives.has_roots = member->at[i].root;
    return collectives;
}

static void match_call(void *context, size_t item, size_t worker)
{
    Gathering *gathering = context;
    collective_find_waits(&gathering->collectives, gathering->first + item,
                          &gathering->search->found[worker]);
}

static void match_span(Gathering *gathering, Collectives collectives, Alignment span)
{
    size_t length = span.end - span.first;
    gathering->collectives = collectives;
    gathering->first = span.first;
    if (length * collectives.count >= PARALLEL_CALLS) {
        work_each(gathering->search->work, length, match_call, gathering);
        return;
    }
    for (size_t call = 0; call < length; call++)
        match_call(gathering, call, 0);
}

static void match_communicator(Gathering *gathering, Member *members, size_t count)
{
    int64_t id = members[0].at->group;
    const Communicator *declared = find_communicator(gathering, id);
    Collectives collectives = collectives_of(gathering, members, count);
    collectives.communicator = (int32_t)id;
    if (declared) {
        bool in_order = put_in_order(gathering, declared, members, count);
        if (count < declared->ranks.count || (declared->first_group && !in_order))
            return;
        collectives.first_group = declared->first_group;
        collectives.mirrors_roots = declared->mirrors_roots;
    }
    match_span(gathering, collectives,
               alignment_find(gathering->search->trace, members, count, collectives.first_group));
}

static bool has_all_ranks(const Gathering *gathering, size_t count)
{
    return !gathering->search->trace->coverage.some_lanes && count == gathering->callers.count;
}

/* One clock may be ahead of another by more than the messages happen to show. */
static bool is_met(const Gathering *gathering, Meeting meeting)
{
    enum { MARGIN = 2 };
    const Trace *trace = gathering->search->trace;
    Time slack =
        trace->loose_clocks
            ? trace_time(trace, (Quantity){.value = {MOST_SKEW_NS}, .dimension = DIMENSION_TIME})
            : 0;
    return meeting.last_entry <= meeting.first_exit ||
           meeting.last_entry - meeting.first_exit <= slack ||
           (meeting.last_entry - meeting.first_exit) / MARGIN < gathering->search->skew;
}

/* A member that leaves a barrier before another enters was not in the same barrier. */
static bool is_disproved(const Gathering *gathering, const Collectives *collectives, Alignment span)
{
    for (size_t call = span.first; call < span.end && !work_stopped(gathering->search->work);
         call++) {
        const Arrival *any = member_arrival(collectives->members, call);
        if (any && alignment_synchronises(gathering->search->trace, any->name) &&
            !is_met(gathering, collective_meeting(collectives, call)))
            return true;
    }
    return false;
}

/* If not all calls are over all ranks, those of some names may still be. Only calls that
 * synchronise can show that. */
static void retry_by_name(Gathering *gathering, const Member *members, size_t count)
{
    for (const Member *member = members; member < members + count; member++) {
        size_t kept = 0;
        EACH (arrival, *member) {
            arrival->group = GROUP_BY_NAME - (int64_t)arrival->name;
            if (alignment_synchronises(gathering->search->trace, arrival->name))
                member->at[kept++] = *arrival;
        }
        arrivals_order(member->at, kept);
        arrivals_split(member->at, kept, member->lane, &gathering->retried);
    }
}

static void match_as_world(Gathering *gathering, Member *members, size_t count)
{
    if (!has_all_ranks(gathering, count))
        return;
    Collectives collectives = collectives_of(gathering, members, count);
    Alignment span = alignment_find(gathering->search->trace, members, count, false);
    if (span.first < span.end && !is_disproved(gathering, &collectives, span)) {
        gathering->search->found[0].assumed_all = true;
        match_span(gathering, collectives, span);
    } else if (members[0].at->group == GROUP_UNKNOWN) {
        retry_by_name(gathering, members, count);
    }
}

/* Every rank calls MPI_Init and MPI_Finalize once, if not in this part, then before or after it. */
static void match_once(Gathering *gathering, const Member *members, size_t count)
{
    if (gathering->search->trace->coverage.some_lanes)
        return;
    Members all = {0};
    const Member *next = members;
    EACH (lane, gathering->callers) {
        Member absent = {.lane = *lane, .skipped = members[0].at->group == GROUP_INIT};
        *PUSH(all) = next < members + count && next->lane == *lane ? *next++ : absent;
    }
    match_span(gathering, collectives_of(gathering, all.at, all.count), (Alignment){0, 1});
    free(all.at);
}

/* Tracers do not say on which communicator a new one is made. The calls are matched wherever all
 * ranks are in the same one at once. */
static void match_by_time(Gathering *gathering, Member *members, size_t count)
{
    Collectives collectives = collectives_of(gathering, members, count);
    for (bool more = has_all_ranks(gathering, count);
         more && !work_stopped(gathering->search->work);) {
        Meeting meeting = collective_meeting(&collectives, 0);
        bool together = meeting.alike && is_met(gathering, meeting);
        if (together)
            match_span(gathering, collectives, (Alignment){0, 1});
        for (Member *member = members; member < members + count; member++) {
            if (together || member->at->exit < meeting.last_entry ||
                member->at->exit == meeting.first_exit) {
                member->at++;
                member->count--;
            }
            more &= member->count != 0;
        }
    }
}

static void match_group(Gathering *gathering, Member *members, size_t count)
{
    int64_t group = members[0].at->group;
    const Communicator *declared = group >= 0 ? find_communicator(gathering, group) : NULL;
    /* Each rank has its own communicator of one, whatever their ids. */
    if (declared && declared->ranks.count == 1)
        for (size_t i = 0; i < count; i++)
            match_communicator(gathering, &members[i], 1);
    else if (group >= 0)
        match_communicator(gathering, members, count);
    else if (group == GROUP_INIT || group == GROUP_FINALIZE)
        match_once(gathering, members, count);
    else if (group == GROUP_NEW_COMMUNICATOR)
        match_by_time(gathering, members, count);
    else
        match_as_world(gathering, members, count);
}

/* The members come in the order of their ranks, and stay so within each group. */
static void match_groups(Gathering *gathering, const Members *members)
{
    Work *work = gathering->search->work;
    Keyed *order = NEW_RAW(Keyed, members->count);
    for (size_t i = 0; i < members->count; i++)
        order[i] = (Keyed){members->at[i].at->group, i};
    sort_keyed_until_stopped(order, members->count, work);
    Members group = {0};
    for (size_t i = 0; i < members->count && !work_stopped(work); i++) {
        *PUSH(group) = members->at[order[i].item];
        if (i + 1 == members->count || order[i + 1].key != order[i].key) {
            match_group(gathering, group.at, group.count);
            group.count = 0;
        }
    }
    free(group.at);
    free(order);
}

/* A rank whose calls are not recorded has made them all the same. */
static LaneId first_caller(const WaitSearch *search, const Process *process)
{
    for (size_t i = 0; i < process->count; i++)
        if (search->calls[process->lanes[i]].track)
            return process->lanes[i];
    return search->trace->lanes.at[process->lanes[0]].rank == NO_RANK ? NO_LANE : process->lanes[0];
}

/* An application's ranks follow each other. Returns the process after its last. */
static size_t match_application(Gathering *gathering, size_t process)
{
    const WaitSearch *search = gathering->search;
    const Process *processes = search->processes.at;
    const Lane *lanes = search->trace->lanes.at;
    Members members = {0};
    gathering->application = lanes[processes[process].lanes[0]].application;
    gathering->callers.count = gathering->retried.count = 0;
    for (; process < search->processes.count && !work_stopped(search->work) &&
           lanes[processes[process].lanes[0]].application == gathering->application;
         process++) {
        LaneId lane = first_caller(search, &processes[process]);
        const Arrivals *own = &gathering->of_process[process];
        if (lane != NO_LANE)
            *PUSH(gathering->callers) = lane;
        arrivals_split(own->at, own->count, lane, &members);
    }
    match_groups(gathering, &members);
    match_groups(gathering, &gathering->retried);
    free(members.at);
    return process;
}

void communicators_find_waits(WaitSearch *search)
{
    size_t processes = search->processes.count;
    Gathering gathering = {.search = search, .of_process = NEW(Arrivals, processes)};
    list_communicators(&gathering);
    work_each(search->work, processes, list_arrivals, &gathering);
    for (size_t process = 0; process < processes && !work_stopped(search->work);)
        process = match_application(&gathering, process);
    for (size_t process = 0; process < processes; process++)
        free(gathering.of_process[process].at);
    free(gathering.of_process);
    free(gathering.callers.at);
    free(gathering.retried.at);
    dict_free(&gathering.known);
}
