/* What offloaded collectives cost: the waiting for ranks that come late, and the transfers. */
#include "analysis/diagnosis/culprit.h"
#include "analysis/diagnosis/evidence.h"
#include "analysis/diagnosis/offloaded.h"
#include "trace/work_tracks.h"

/* A rank is a straggler if it costs this share of what the costliest does. */
#define STRAGGLER_SHARE 0.5

/* What one rank makes the others lose. */
typedef struct {
    double cost;
    const Offloaded *worst; /* of their waits */
    size_t waiter;          /* the ledger that has that */
} Lateness;

typedef struct {
    Evidence *evidence;
    Offloading offloading;
    Lateness *late;    /* by ledger */
    double *transfers; /* by ledger */
} Costs;

static double charge_wait(Costs *costs, size_t waiter, const Offloaded *item)
{
    const Wait *wait = item->wait;
    uint32_t cause =
        wait->untraced || wait->cause == NO_LANE ? 0 : costs->offloading.owners[wait->cause];
    double cost = (double)item->exposed;
    if (!cause) {
        costs->evidence->delays.untraced[wait->untraced ? wait->untraced : UNTRACED_EDGE] += cost;
        return cost;
    }
    Lateness *late = &costs->late[cause - 1];
    late->cost += cost;
    if (!late->worst || item->exposed > late->worst->exposed)
        *late = (Lateness){late->cost, item, waiter};
    return cost;
}

static void charge(Costs *costs, size_t index)
{
    const Offloads *offloads = &costs->offloading.of_ledger[index];
    double *rest = costs->evidence->rests[index].cost, all = 0, waiting = 0;
    EACH (call, offloads->calls)
        all += (double)call->exposed;
    EACH (wait, offloads->waits)
        waiting += charge_wait(costs, index, wait);
    rest[REST_OTHER] = MAX(rest[REST_OTHER] - all, 0);
    *(costs->evidence->all_waits ? &costs->transfers[index] : &rest[REST_CALLS]) +=
        MAX(all - waiting, 0);
}

/* The end of the last call before that time. */
static Time last_meeting(const Costs *costs, size_t index, Time time)
{
    Time since = costs->evidence->ledgers.window.from;
    EACH (call, costs->offloading.of_ledger[index].calls)
        since = call->to <= time ? MAX(since, call->to) : since;
    return since;
}

static Time computing_in(const Ledger *ledger, Time from, Time to)
{
    return ledger_find_burst(ledger, to, 0).before - ledger_find_burst(ledger, from, 0).before;
}

static LaneId host_of(const Trace *trace, LaneId id)
{
    EACH (other, trace->order) {
        const Lane *lane = &trace->lanes.at[*other];
        if (lane->rank == trace->lanes.at[id].rank && computing_track(trace, *other, 0) &&
            !lane->device)
            return *other;
    }
    return id;
}

/* By the worst wait: a GPU is late because it computes more, or else because its host does. */
static void find_cause(const Costs *costs, size_t index, Finding *finding)
{
    const Evidence *evidence = costs->evidence;
    const Trace *trace = evidence->trace;
    const Lateness *late = &costs->late[index];
    const Ledger *cause = &evidence->ledgers.all.at[index],
                 *waiter = &evidence->ledgers.all.at[late->waiter];
    Time since = last_meeting(costs, late->waiter, late->worst->from),
         lead = late->worst->to - late->worst->from;
    Side slow = {cause->lane, {since, late->worst->to}},
         usual = {waiter->lane, {since, late->worst->from}};
    Time more =
        computing_in(cause, since, slow.window.to) - computing_in(waiter, since, usual.window.to);
    bool is_by_device = trace->lanes.at[cause->lane].device && more >= lead / 2;
    if (!is_by_device) {
        slow.lane = host_of(trace, slow.lane);
        usual.lane = host_of(trace, usual.lane);
    }
    finding->other_time = is_by_device ? more : 0;
    finding->code = culprit_burst(trace, slow, usual, (double)lead).code;
    finding->focus = slow.lane;
    finding->evidence = (Window){since, late->worst->to, false};
    finding->call = late->worst->name;
    finding->time = lead;
}

/* What a straggler computes beyond those that wait for it is told here, and not again. */
static void explain_load(const Costs *costs, size_t index)
{
    Evidence *evidence = costs->evidence;
    const Ledger *ledgers = evidence->ledgers.all.at;
    Time more = ledgers[index].computing - ledgers[costs->late[index].waiter].computing;
    evidence->unique[index] += (double)MAX(more, 0);
}

static void add_stragglers(const Costs *costs)
{
    Evidence *evidence = costs->evidence;
    size_t count = evidence->ledgers.all.count, worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = costs->late[i].cost > costs->late[worst].cost ? i : worst;
    if (!count || costs->late[worst].cost <= 0)
        return;
    Finding finding = finding_new(FINDING_STRAGGLERS);
    double named = 0, all = 0;
    for (size_t i = 0; i < count; i++) {
        all += costs->late[i].cost;
        if (costs->late[i].cost < STRAGGLER_SHARE * costs->late[worst].cost)
            continue;
        named += costs->late[i].cost;
        *PUSH(finding.lanes) = evidence->ledgers.all.at[i].lane;
        explain_load(costs, i);
    }
    finding.loss = all / evidence->available;
    finding.ratio = named / all;
    find_cause(costs, worst, &finding);
    evidence_add(evidence, finding);
}

/* The name with the most exposed time on that ledger, its calls and the longest of them. */
static void name_transfers(const Costs *costs, size_t index, Finding *finding)
{
    const Offloads *offloads = &costs->offloading.of_ledger[index];
    Time *times = NEW(Time, trace_name_count(costs->evidence->trace)), longest = -1;
    EACH (wait, offloads->waits)
        times[wait->name] -= wait->exposed;
    EACH (call, offloads->calls)
        times[call->name] += call->exposed;
    EACH (call, offloads->calls)
        if (!finding->call || times[call->name] > times[finding->call])
            finding->call = call->name;
    EACH (call, offloads->calls) {
        finding->count += call->name == finding->call;
        if (call->name == finding->call && call->exposed > longest) {
            longest = call->exposed;
            finding->evidence = (Window){call->from, call->to, false};
        }
    }
    finding->time = times[finding->call];
    finding->focus = costs->evidence->ledgers.all.at[index].lane;
    free(times);
}

static void add_transfers(const Costs *costs)
{
    Finding finding = finding_new(FINDING_EXPOSED_TRANSFERS);
    size_t most = 0;
    for (size_t i = 0; i < costs->evidence->ledgers.all.count; i++) {
        finding.loss += costs->transfers[i] / costs->evidence->available;
        most = costs->transfers[i] > costs->transfers[most] ? i : most;
    }
    if (finding.loss >= SMALL_LOSS)
        name_transfers(costs, most, &finding);
    evidence_add(costs->evidence, finding);
}

Detector detect_stragglers;

void detect_stragglers(Evidence *evidence)
{
    size_t count = evidence->ledgers.all.count;
    Costs costs = {evidence, offloading_of(&evidence->ledgers, evidence->all_waits, evidence->work),
                   NEW(Lateness, count), NEW(double, count)};
    for (size_t i = 0; i < count; i++)
        if (evidence->ledgers.all.at[i].selected)
            charge(&costs, i);
    add_stragglers(&costs);
    add_transfers(&costs);
    offloading_free(&costs.offloading, &evidence->ledgers);
    free(costs.late);
    free(costs.transfers);
}
