#include "analysis/communicators.h"

#include "analysis/collective.h"
#include "base/sort.h"

/* A communicator with fewer calls than this is matched sooner than threads could be started. */
enum { PARALLEL_CALLS = 4096 };

typedef ARRAY(Arrival) Arrivals;

typedef ARRAY(Member) Members;

typedef struct {
    const Trace *trace;
    Track *const *calls;
    Work *work;
    Dict sizes;     /* of the communicators, by id */
    size_t callers; /* lanes that make MPI calls */
    Arrivals *of_lane;
    WaitList *found;
    Collectives collectives;
    size_t first; /* of those that are being matched */
    bool assumed_all;
} Gathering;

static int by_communicator(const void *a, const void *b)
{
    const Arrival *left = a, *right = b;
    return ORDER(left->communicator, right->communicator);
}

/* The calls on each communicator stay in time order. */
static void order_by_communicator(Arrivals *arrivals)
{
    bool ordered = true;
    for (size_t i = 1; i < arrivals->count; i++)
        ordered &= by_communicator(&arrivals->at[i - 1], &arrivals->at[i]) <= 0;
    if (ordered)
        return;
    Keyed *order = NEW_RAW(Keyed, arrivals->count);
    Arrival *sorted = NEW_RAW(Arrival, arrivals->count);
    for (size_t i = 0; i < arrivals->count; i++)
        order[i] = (Keyed){arrivals->at[i].communicator, i};
    sort_keyed(order, arrivals->count);
    for (size_t i = 0; i < arrivals->count; i++)
        sorted[i] = arrivals->at[order[i].item];
    free(order);
    free(arrivals->at);
    arrivals->at = sorted;
}

static void list_arrivals(void *context, size_t lane, size_t worker)
{
    (void)worker;
    const Gathering *gathering = context;
    const Track *track = gathering->calls[lane];
    int64_t names[BLOCK_ROWS];
    for (size_t row = 0; track && row < track->rows.count && !work_stopped(gathering->work);
         row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, names);
        Name name = (Name)names[row % BLOCK_ROWS];
        Role role = trace_role(gathering->trace, name);
        if (role < ROLE_ALL_TO_ALL || role == ROLE_NEIGHBOURS || role == ROLE_SCAN ||
            trace_has_trait(gathering->trace, name, TRAIT_POSTED))
            continue;
        int64_t detail = trace_type(gathering->trace, track->type)->detail == DETAIL_COLLECTIVE
                             ? series_get(&track->rows, row, STATE_DETAIL)
                             : 0;
        *PUSH(gathering->of_lane[lane]) =
            (Arrival){state_start(track, row), state_end(track, row), name,
                      (int32_t)collective_communicator(detail), detail % 2};
    }
    if (!work_stopped(gathering->work))
        order_by_communicator(&gathering->of_lane[lane]);
}

static void match_call(void *context, size_t item, size_t worker)
{
    Gathering *gathering = context;
    collective_find_waits(&gathering->collectives, gathering->first + item,
                          &gathering->found[worker]);
}

/* Every rank that takes part must be there once. */
static bool is_complete(const Gathering *gathering, const Member *members, size_t count)
{
    int64_t id = members[0].at->communicator;
    const Coverage *coverage = &gathering->trace->coverage;
    if (id < 0)
        return !coverage->some_lanes &&
               (count == gathering->callers || count == gathering->trace->ranks);
    if (count == 1 && !coverage_is_part(coverage))
        return true;
    const uint64_t *size = dict_find(&gathering->sizes, 0, KEY(id));
    return !size || *size <= count;
}

static void count_members(Gathering *gathering)
{
    EACH (communicator, gathering->trace->communicators) {
        if (work_stopped(gathering->work))
            return;
        uint64_t *size = dict_put(&gathering->sizes, 0, KEY(communicator->id));
        *size = MAX(*size, communicator->ranks.count);
    }
    for (size_t lane = 0; lane < gathering->trace->lanes.count; lane++)
        gathering->callers += gathering->calls[lane] != NULL;
}

/* Counts the calls that lie outside the span, and notes whether any call names its root. */
static void survey(Collectives *collectives, Alignment span)
{
    collectives->has_roots = false;
    for (const Member *member = collectives->members;
         member < collectives->members + collectives->count; member++) {
        size_t first = MAX(span.first, member->skipped),
               end = MIN(span.end, member->skipped + member->count);
        collectives->unplaced += member->count - (MAX(first, end) - first);
        for (size_t i = 0; i < member->count && !collectives->has_roots; i++)
            collectives->has_roots = member->at[i].root;
    }
}

static void match_communicator(Gathering *gathering, Member *members, size_t count, Work *work)
{
    Alignment span = is_complete(gathering, members, count)
                         ? alignment_find(gathering->trace, members, count)
                         : (Alignment){0};
    size_t length = span.end - span.first;
    gathering->assumed_all |= members[0].at->communicator < 0 && length;
    gathering->collectives.members = members;
    gathering->collectives.count = count;
    gathering->first = span.first;
    survey(&gathering->collectives, span);
    if (length * count >= PARALLEL_CALLS) {
        work_each(work, length, match_call, gathering);
        return;
    }
    for (size_t call = 0; call < length; call++)
        match_call(gathering, call, 0);
}

static int by_communicator_and_lane(const void *a, const void *b, void *context)
{
    (void)context;
    const Member *left = a, *right = b;
    int order = by_communicator(left->at, right->at);
    return order ? order : ORDER(left->lane, right->lane);
}

CollectiveNotes communicators_find_waits(const Trace *trace, Track *const *calls, Work *work,
                                         WaitList *found)
{
    Gathering gathering = {.trace = trace,
                           .calls = calls,
                           .work = work,
                           .of_lane = NEW(Arrivals, trace->lanes.count),
                           .found = found,
                           .collectives = {.trace = trace}};
    count_members(&gathering);
    work_each(work, trace->lanes.count, list_arrivals, &gathering);
    Members members = {0};
    for (LaneId lane = 0; lane < trace->lanes.count && !work_stopped(work); lane++) {
        EACH (arrival, gathering.of_lane[lane]) {
            if (arrival == gathering.of_lane[lane].at || by_communicator(arrival, arrival - 1))
                *PUSH(members) = (Member){arrival, 0, lane};
            LAST(members).count++;
        }
    }
    SORT_UNTIL_STOPPED(members, by_communicator_and_lane, NULL, work);
    for (size_t first = 0, next; first < members.count && !work_stopped(work); first = next) {
        for (next = first;
             next < members.count && !by_communicator(members.at[first].at, members.at[next].at);)
            next++;
        match_communicator(&gathering, members.at + first, next - first, work);
    }
    for (size_t lane = 0; lane < trace->lanes.count; lane++)
        free(gathering.of_lane[lane].at);
    free(gathering.of_lane);
    free(members.at);
    dict_free(&gathering.sizes);
    return (CollectiveNotes){.violations = gathering.collectives.violations,
                             .unplaced = gathering.collectives.unplaced,
                             .assumed_all = gathering.assumed_all,
                             .inferred_roots = gathering.collectives.inferred_roots};
}
