#include "analysis/diagnosis/pauses.h"

#include "analysis/diagnosis/polling_loops.h"
#include "base/sort.h"
#include "trace/innermost.h"

typedef ARRAY(Pause) Pauses;

typedef struct {
    Ledgers *ledgers;
    const UsefulTracks *useful;
    const Waits *waits;
    Work *work;
    LaneId *leaders; /* for each ledger: the first lane of its rank */
    LaneId last;     /* to end */
    /* The entries into collectives whose members are unknown, by time. The item is the call's name,
     * and then its lane. */
    ARRAY(Keyed) entries;
} Gathering;

static void find_entries(Gathering *gathering)
{
    const Waits *waits = gathering->waits;
    size_t callers = 0;
    for (size_t lane = 0; waits && lane < waits->lanes; lane++)
        callers += waits->calls[lane] != NULL;
    /* The last to come must be in the trace. */
    bool can_tell = waits && !waits->violations && callers >= gathering->ledgers->trace->ranks;
    for (size_t lane = 0; can_tell && lane < waits->lanes; lane++)
        EACH (wait, waits->untraced[lane])
            if (wait->untraced == UNTRACED_COLLECTIVE &&
                trace_role(gathering->ledgers->trace, wait->name) == ROLE_ALL_TO_ALL)
                *PUSH(gathering->entries) = (Keyed){wait->from, (uint64_t)wait->name << 32 | lane};
    sort_keyed_until_stopped(gathering->entries.at, gathering->entries.count, gathering->work);
}

/* Nobody leaves such a collective before its last member comes, and all leave soon after. So where
 * the clocks agree, the last entry before a lane's exit is very likely the one that it waited for.
 */
static const Keyed *likely_cause(const Gathering *gathering, const Wait *wait)
{
    enum { MOST_OTHER_CALLS = 16 };
    size_t low = COUNT_UP_TO(gathering->entries, key, wait->until);
    for (size_t i = low; i-- && low - i <= MOST_OTHER_CALLS;)
        if (gathering->entries.at[i].item >> 32 == wait->name)
            return &gathering->entries.at[i];
    return NULL;
}

/* Member by member, since a copy of the whole would wait for the times that were just stored. */
static inline void add_pause(Pauses *pauses, Window window, Pause pause)
{
    Time from = MAX(pause.time.from, window.from), to = MIN(pause.time.to, window.to);
    if (from < to)
        *PUSH(*pauses) = (Pause){{from, to}, pause.cause, pause.kind, pause.untraced};
}

static void add_waits(const Gathering *gathering, const WaitList *list, Pauses *pauses)
{
    Window window = gathering->ledgers->window;
    size_t first = waits_after(list, window.from);
    RESERVE(*pauses, waits_after(list, window.to) - first + 1);
    for (size_t i = first; i < list->count && list->at[i].from < window.to; i++) {
        const Wait *wait = &list->at[i];
        if (wait->untraced == UNTRACED_BETWEEN_TESTS)
            continue;
        const Keyed *entry =
            wait->untraced == UNTRACED_COLLECTIVE ? likely_cause(gathering, wait) : NULL;
        Pause pause = {{wait->from, wait->until}, wait->cause, (uint8_t)wait->kind};
        if (entry) {
            add_pause(pauses, window,
                      (Pause){{wait->from, entry->key}, (LaneId)entry->item, WAIT_COLLECTIVE});
            pause.time.from = MAX(entry->key, wait->from);
        }
        if (wait->untraced || !ledger_of(gathering->ledgers, wait->cause))
            pause = (Pause){pause.time, NO_LANE, PAUSE_UNTRACED,
                            (uint8_t)(wait->untraced ? wait->untraced : UNTRACED_EDGE)};
        add_pause(pauses, window, pause);
    }
}

static void add_idling(const Gathering *gathering, LaneId lane, LaneId leader, Pauses *pauses)
{
    const UsefulTracks *useful = gathering->useful;
    const Track *track = useful->outside_mpi ? NULL : useful_states(useful, lane);
    Window window = gathering->ledgers->window;
    if (!track)
        return;
    InnermostWalk walk = innermost_walk(track, window.from, window.to, 0);
    while (!work_stopped(gathering->work) && innermost_next(&walk)) {
        Name name = innermost_name(&walk);
        if (!name || trace_role(useful->trace, name) == ROLE_IDLE)
            add_pause(pauses, window, (Pause){{walk.from, walk.to}, leader, PAUSE_IDLE});
    }
}

/* Both are in time order. Where they overlap, the first of the two has the time. */
static Pauses merged(Pauses first, Pauses second)
{
    if (!second.count) {
        free(second.at);
        return first;
    }
    Pauses all = {0};
    RESERVE(all, first.count + second.count);
    size_t next = 0;
    EACH (pause, second) {
        while (pause->time.from < pause->time.to) {
            for (; next < first.count && first.at[next].time.from <= pause->time.from; next++)
                *PUSH(all) = first.at[next];
            Pause part = *pause;
            part.time.from = all.count ? MAX(part.time.from, LAST(all).time.to) : part.time.from;
            part.time.to =
                next < first.count ? MIN(part.time.to, first.at[next].time.from) : part.time.to;
            if (part.time.from < part.time.to)
                *PUSH(all) = part;
            pause->time.from = part.time.to;
        }
    }
    for (; next < first.count; next++)
        *PUSH(all) = first.at[next];
    free(first.at);
    free(second.at);
    return all;
}

/* A tracer may end a rank in MPI_Finalize without waiting for the others, but its core is not free
 * before they end too. */
static void add_ending(const Gathering *gathering, const Ledger *ledger, Pauses *pauses)
{
    const Lane *lanes = gathering->ledgers->trace->lanes.at;
    Pause pause = {
        {lanes[ledger->lane].end, lanes[gathering->last].end}, gathering->last, WAIT_COLLECTIVE};
    if (gathering->waits->calls[ledger->lane])
        add_pause(pauses, gathering->ledgers->window, pause);
}

static void gather(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Gathering *gathering = context;
    const Waits *waits = gathering->waits;
    Ledger *ledger = &gathering->ledgers->all.at[item];
    Pauses traced = {0}, untraced = {0}, idle = {0};
    if (waits) {
        add_waits(gathering, &waits->of_lane[ledger->lane], &traced);
        add_waits(gathering, &waits->untraced[ledger->lane], &untraced);
        add_ending(gathering, ledger, &idle);
        WaitList polls =
            polling_loops_of(gathering->ledgers->trace, &waits->untraced[ledger->lane]);
        Pauses polling = {0};
        add_waits(gathering, &polls, &polling);
        polling_loops_take_out(ledger, &polls);
        traced = merged(traced, polling);
        free(polls.at);
    }
    if (!ledger->leads && !idle.count && !useful_are_workers(gathering->useful))
        add_idling(gathering, ledger->lane, gathering->leaders[item], &idle);
    Pauses all = merged(merged(traced, untraced), idle);
    Time pausing = 0;
    EACH (pause, all) {
        pause->time.before = pausing;
        pausing += stretch_length(pause->time);
    }
    ledger->pausing = pausing;
    ledger->pauses.at = all.at;
    ledger->pauses.count = all.count;
}

void pauses_add(Ledgers *ledgers, const UsefulTracks *useful, const Waits *waits, Work *work)
{
    Gathering gathering = {ledgers, useful, waits, work, NEW(LaneId, ledgers->all.count)};
    Dict leaders = {0};
    EACH (ledger, ledgers->all) {
        uint64_t *leader = dict_put(&leaders, 0, KEY(ledgers->trace->lanes.at[ledger->lane].rank));
        const Lane *lanes = ledgers->trace->lanes.at;
        if (ledger == ledgers->all.at || lanes[ledger->lane].end > lanes[gathering.last].end)
            gathering.last = ledger->lane;
        *leader = ledger->leads ? ledger->lane : *leader;
        gathering.leaders[ledger - ledgers->all.at] = (LaneId)*leader;
    }
    dict_free(&leaders);
    find_entries(&gathering);
    work_each(work, ledgers->all.count, gather, &gathering);
    free(gathering.entries.at);
    free(gathering.leaders);
}
