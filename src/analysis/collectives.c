/* Matches the collective calls of the ranks: on one communicator, all make them in one order. */
#include "analysis/waits.h"
#include "base/sort.h"

typedef struct {
    Time entry, exit;
    Name name;
    int32_t communicator;
    bool root;
} Arrival;

typedef ARRAY(Arrival) Arrivals;

/* One lane's calls on one communicator. */
typedef struct {
    const Arrival *at;
    size_t count;
    LaneId lane;
} Member;

typedef ARRAY(Member) Members;

typedef struct {
    const Trace *trace;
    Waits *waits;
    Work *work;
    Dict sizes;     /* of the communicators, by id */
    size_t callers; /* lanes that make MPI calls */
    Arrivals *of_lane;
    WaitList *found;
    const Member *members;
    size_t member_count;
    _Atomic uint64_t violations;
    atomic_bool inferred;
} Gathering;

static int by_communicator(const void *a, const void *b)
{
    const Arrival *left = a, *right = b;
    return ORDER(left->communicator, right->communicator);
}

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
    const Track *track = gathering->waits->calls[lane];
    int64_t names[BLOCK_ROWS];
    for (size_t row = 0; track && row < track->rows.count && !work_stopped(gathering->work);
         row++) {
        if (row % BLOCK_ROWS == 0)
            series_unpack(&track->rows, row / BLOCK_ROWS, STATE_NAME, names);
        Name name = (Name)names[row % BLOCK_ROWS];
        if (trace_role(gathering->trace, name) < ROLE_ALL_TO_ALL)
            continue;
        int64_t detail = gathering->trace->types.at[track->type].detail == DETAIL_COLLECTIVE
                             ? series_get(&track->rows, row, STATE_DETAIL)
                             : 0;
        *PUSH(gathering->of_lane[lane]) =
            (Arrival){state_start(track, row), state_end(track, row), name,
                      (int32_t)collective_communicator(detail), detail % 2};
    }
    if (!work_stopped(gathering->work))
        order_by_communicator(&gathering->of_lane[lane]);
}

/* The member whose arrival lets the others go on. Without a known root, a broadcast's is the last
 * to arrive before anyone leaves. */
static size_t find_cause(const Gathering *gathering, size_t call, Role role, size_t *root)
{
    const Member *members = gathering->members;
    Time first_exit = INT64_MAX;
    *root = SIZE_MAX;
    for (size_t i = 0; i < gathering->member_count; i++) {
        first_exit = MIN(first_exit, members[i].at[call].exit);
        *root = members[i].at[call].root ? i : *root;
    }
    if (role == ROLE_FROM_ROOT && *root != SIZE_MAX)
        return *root;
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < gathering->member_count; i++) {
        Time entry = members[i].at[call].entry;
        if ((role != ROLE_FROM_ROOT || entry <= first_exit) &&
            (last == SIZE_MAX || entry > members[last].at[call].entry))
            last = i;
    }
    return last;
}

static void match_call(void *context, size_t call, size_t worker)
{
    Gathering *gathering = context;
    Role role = trace_role(gathering->trace, gathering->members[0].at[call].name);
    size_t root;
    const Member *cause = &gathering->members[find_cause(gathering, call, role, &root)];
    Time release = cause->at[call].entry;
    bool violated = false;
    if (role != ROLE_ALL_TO_ALL && root == SIZE_MAX && !gathering->inferred)
        gathering->inferred = true;
    for (size_t i = 0; i < gathering->member_count; i++) {
        const Arrival *own = &gathering->members[i].at[call];
        bool needs = role != ROLE_TO_ROOT || (root == SIZE_MAX ? own->exit >= release : i == root);
        violated |= needs && own->exit < release;
        Time until = MIN(release, own->exit);
        if (needs && until > own->entry)
            *PUSH(gathering->found[worker]) =
                (Wait){own->entry,     until,     gathering->members[i].lane,
                       cause->lane,    own->name, own->communicator,
                       WAIT_COLLECTIVE};
    }
    if (violated)
        gathering->violations++;
}

static size_t common_length(const Member *members, size_t count)
{
    size_t length = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        length = MIN(length, members[i].count);
    return length;
}

static bool agree(const Member *members, size_t count, size_t length)
{
    for (size_t i = 1; i < count; i++)
        for (size_t call = 0; call < length; call++)
            if (members[i].at[call].name != members[0].at[call].name)
                return false;
    return true;
}

/* A cut may have taken the first call from some members. The others then begin with a call that
 * ended before those members had even entered their first. */
static void drop_cut_calls(Member *members, size_t count)
{
    Time last_entry = INT64_MIN;
    for (size_t i = 0; i < count; i++)
        last_entry = MAX(last_entry, members[i].at[0].entry);
    for (Member *member = members; member < members + count; member++)
        for (; member->count && member->at[0].exit < last_entry; member->count--)
            member->at++;
}

/* Every rank that takes part must be there once. */
static bool is_complete(const Gathering *gathering, const Member *members, size_t count)
{
    int64_t id = members[0].at->communicator;
    if (id < 0)
        return count == gathering->callers || count == gathering->trace->ranks;
    const uint64_t *size = dict_find(&gathering->sizes, 0, KEY(id));
    return !size || *size <= count;
}

static void count_parties(Gathering *gathering)
{
    EACH (communicator, gathering->trace->communicators) {
        if (work_stopped(gathering->work))
            return;
        uint64_t *size = dict_put(&gathering->sizes, 0, KEY(communicator->id));
        *size = MAX(*size, communicator->ranks.count);
    }
    for (size_t lane = 0; lane < gathering->waits->lanes; lane++)
        gathering->callers += gathering->waits->calls[lane] != NULL;
}

static void match_communicator(Gathering *gathering, Member *members, size_t count, Work *work)
{
    bool known = members[0].at->communicator >= 0, even = true;
    uint64_t calls = 0;
    for (size_t i = 0; i < count; i++) {
        calls += members[i].count;
        even &= members[i].count == members[0].count;
    }
    bool complete = (known && count == 1) || is_complete(gathering, members, count);
    if (known && !(even && agree(members, count, members[0].count)))
        drop_cut_calls(members, count);
    size_t length = common_length(members, count);
    if (!complete || (!known && !even) || !agree(members, count, length))
        length = 0;
    gathering->waits->unplaced += calls - length * count;
    gathering->waits->assumed_all |= !known && length;
    gathering->members = members;
    gathering->member_count = count;
    for (size_t call = 0; length * count < 4096 && call < length; call++)
        match_call(gathering, call, 0);
    if (length * count >= 4096)
        work_each(work, length, match_call, gathering);
}

static int by_communicator_and_lane(const void *a, const void *b, void *context)
{
    (void)context;
    const Member *left = a, *right = b;
    int order = by_communicator(left->at, right->at);
    return order ? order : ORDER(left->lane, right->lane);
}

void collectives_find(Waits *waits, const Trace *trace, Work *work, WaitList *found)
{
    Gathering gathering = {.trace = trace,
                           .waits = waits,
                           .work = work,
                           .of_lane = NEW(Arrivals, waits->lanes),
                           .found = found};
    count_parties(&gathering);
    work_each(work, waits->lanes, list_arrivals, &gathering);
    Members members = {0};
    for (LaneId lane = 0; lane < waits->lanes && !work_stopped(work); lane++) {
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
    waits->violations += gathering.violations;
    waits->inferred_roots = gathering.inferred;
    for (size_t lane = 0; lane < waits->lanes; lane++)
        free(gathering.of_lane[lane].at);
    free(gathering.of_lane);
    free(members.at);
    dict_free(&gathering.sizes);
}
