#include "analysis/diagnosis/offloaded.h"

#include "base/sort.h"
#include "trace/overlap.h"
#include "trace/work_tracks.h"

typedef struct {
    const Ledgers *ledgers;
    const Waits *waits;
    Work *work;
    Ids *lanes; /* by ledger: those that work for it */
    Offloads *of_ledger;
} Gathering;

static uint64_t owner_key(const Lane *lane)
{
    return (uint64_t)(uint32_t)lane->rank << 32 | lane->device;
}

/* A stream works for its device, and a helper thread for the first thread of its rank. */
static uint32_t *find_owners(const Ledgers *ledgers, Ids *lanes)
{
    const Trace *trace = ledgers->trace;
    uint32_t *owners = NEW(uint32_t, trace->lanes.count);
    Dict places = {0};
    EACH (ledger, ledgers->all)
        if (ledger->leads)
            *dict_put(&places, 0, KEY((uint64_t){owner_key(&trace->lanes.at[ledger->lane])})) =
                ledgers->places[ledger->lane];
    EACH (id, trace->order) {
        const Lane *lane = &trace->lanes.at[*id];
        const uint64_t *place = lane->device || (lane->duty == DUTY_HELPER && !ledgers->places[*id])
                                    ? dict_find(&places, 0, KEY((uint64_t){owner_key(lane)}))
                                    : NULL;
        owners[*id] = place ? (uint32_t)*place : 0;
        if (place)
            *PUSH(lanes[*place - 1]) = *id;
    }
    dict_free(&places);
    return owners;
}

static void add(OffloadedList *list, Window window, Offloaded item)
{
    item.from = MAX(item.from, window.from);
    item.to = MIN(item.to, window.to);
    if (item.from < item.to)
        *PUSH(*list) = item;
}

static void add_lane(const Gathering *gathering, LaneId lane, Offloads *offloads)
{
    const Trace *trace = gathering->ledgers->trace;
    const Waits *waits = gathering->waits;
    Window window = gathering->ledgers->window;
    const Track *track = waits ? waits->calls[lane] : mpi_track(trace, lane);
    if (!track)
        return;
    Overlap overlap = overlap_of_intervals(track, window);
    for (size_t row; overlap_next(&overlap, &row) && !work_stopped(gathering->work);)
        if (trace_role(trace, state_name(track, row)) >= ROLE_MPI)
            add(&offloads->calls, window,
                (Offloaded){state_start(track, row), state_end(track, row),
                            .name = state_name(track, row)});
    overlap_free(&overlap);
    for (int untraced = 0; waits && untraced < 2; untraced++)
        EACH (wait, (untraced ? waits->untraced : waits->of_lane)[lane])
            add(&offloads->waits, window,
                (Offloaded){wait->from, wait->until, .name = wait->name, .wait = wait});
}

static int by_start(const void *a, const void *b)
{
    const Offloaded *left = a, *right = b;
    int order = ORDER(left->from, right->from);
    order = order ? order : ORDER(right->to, left->to);
    return order || !left->wait ? order : ORDER(left->wait->lane, right->wait->lane);
}

static void expose(const Ledger *owner, OffloadedList *list)
{
    SORT(*list, by_start);
    Time reach = INT64_MIN;
    Position last = {0};
    EACH (item, *list) {
        Time from = MAX(item->from, reach);
        if (from >= item->to)
            continue;
        Position first = ledger_find_burst(owner, from, last.next);
        last = ledger_find_burst(owner, item->to, first.next);
        item->exposed = item->to - from - (last.before - first.before);
        reach = item->to;
    }
}

static void gather(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Gathering *gathering = context;
    Offloads *offloads = &gathering->of_ledger[item];
    EACH (lane, gathering->lanes[item])
        add_lane(gathering, *lane, offloads);
    expose(&gathering->ledgers->all.at[item], &offloads->calls);
    expose(&gathering->ledgers->all.at[item], &offloads->waits);
}

Offloading offloading_of(const Ledgers *ledgers, const Waits *waits, Work *work)
{
    size_t count = ledgers->all.count;
    Gathering gathering = {ledgers, waits, work, NEW(Ids, count), NEW(Offloads, count)};
    uint32_t *owners = find_owners(ledgers, gathering.lanes);
    work_each(work, count, gather, &gathering);
    for (size_t i = 0; i < count; i++)
        free(gathering.lanes[i].at);
    free(gathering.lanes);
    return (Offloading){gathering.of_ledger, owners};
}

void offloading_free(Offloading *offloading, const Ledgers *ledgers)
{
    for (size_t i = 0; i < ledgers->all.count; i++) {
        free(offloading->of_ledger[i].calls.at);
        free(offloading->of_ledger[i].waits.at);
    }
    free(offloading->of_ledger);
    free(offloading->owners);
}
