#include "analysis/blame.h"

#include "base/sort.h"

typedef struct {
    const Waits *waits;
    /* By lane and wait: its own length and the waiting that it set off; negative once settled. */
    double **costs;
    Blames blames;
} Tracing;

static void charge(Tracing *tracing, const Wait *wait, double cost)
{
    Blame *blame = &tracing->blames.of_kind[wait->kind];
    blame->total += cost;
    blame->by_name[wait->name] += cost;
    if (wait->cause != NO_LANE)
        blame->by_cause[wait->cause] += cost;
}

/* After such a wait of the cause, the two lanes were in step. */
static bool is_shared(const Wait *earlier, const Wait *wait)
{
    if (wait->kind == WAIT_COLLECTIVE || wait->kind == WAIT_THREAD_BARRIER)
        return earlier->kind == wait->kind && earlier->communicator == wait->communicator;
    return earlier->cause == wait->lane;
}

/* The cause may have been late because it had to wait itself since this lane's previous wait. That
 * share of the cost is passed on to its waits, and the rest is charged here. */
static void settle(Tracing *tracing, LaneId lane, size_t index)
{
    enum { MOST_EARLIER = 16 };
    const Wait *wait = &tracing->waits->of_lane[lane].at[index];
    double cost = tracing->costs[lane][index];
    tracing->costs[lane][index] = -1;
    if (wait->cause == NO_LANE) {
        charge(tracing, wait, cost);
        return;
    }
    const WaitList *theirs = &tracing->waits->of_lane[wait->cause];
    double *costs = tracing->costs[wait->cause];
    Window since = {index ? wait[-1].until : -TIME_LIMIT, wait->until, false};
    size_t end = waits_after(theirs, wait->until), first = end;
    Time lost = 0;
    for (; first && end - first < MOST_EARLIER; first--) {
        const Wait *earlier = &theirs->at[first - 1];
        if (earlier->until <= since.from || is_shared(earlier, wait))
            break;
        lost += window_clip(since, earlier->from, earlier->until);
    }
    double rate = cost / (double)MAX(MAX(wait->until - wait->from, lost), 1);
    for (size_t i = first; i < end; i++) {
        double part = rate * (double)window_clip(since, theirs->at[i].from, theirs->at[i].until);
        if (costs[i] < 0)
            charge(tracing, &theirs->at[i], part);
        else
            costs[i] += part;
    }
    charge(tracing, wait, cost - rate * (double)lost);
}

Blames blames_of(const Trace *trace, const Waits *waits, const Ids *lanes, Window window,
                 const double weights[WAIT_KINDS], Work *work)
{
    Tracing tracing = {waits, NEW(double *, waits->lanes)};
    for (size_t kind = 0; kind < WAIT_KINDS; kind++)
        tracing.blames.of_kind[kind] =
            (Blame){0, NEW(double, trace_name_count(trace)), NEW(double, waits->lanes)};
    ARRAY(Keyed) latest_first = {0};
    for (size_t lane = 0; lane < waits->lanes; lane++) {
        const WaitList *list = &waits->of_lane[lane];
        tracing.costs[lane] = NEW(double, list->count);
        for (size_t i = 0; i < list->count && list->at[i].from < window.to && !work_stopped(work);
             i++)
            *PUSH(latest_first) = (Keyed){-list->at[i].until, lane << 32 | i};
    }
    EACH (lane, *lanes)
        EACH (wait, waits->of_lane[*lane])
            tracing.costs[*lane][wait - waits->of_lane[*lane].at] =
                weights[wait->kind] * (double)window_clip(window, wait->from, wait->until);
    sort_keyed_until_stopped(latest_first.at, latest_first.count, work);
    EACH (entry, latest_first)
        if (!work_stopped(work))
            settle(&tracing, (LaneId)(entry->item >> 32), (uint32_t)entry->item);
    for (size_t lane = 0; lane < waits->lanes; lane++)
        free(tracing.costs[lane]);
    free((void *)tracing.costs);
    free(latest_first.at);
    return tracing.blames;
}

void blames_free(Blames *blames)
{
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        free(blames->of_kind[kind].by_name);
        free(blames->of_kind[kind].by_cause);
    }
}
