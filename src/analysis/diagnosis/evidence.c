#include "analysis/diagnosis/evidence.h"

#include "analysis/diagnosis/bookkeeping.h"
#include "analysis/diagnosis/culprit.h"

/* A lane is among the causes if it costs this share of what the costliest does. */
#define CAUSE_SHARE 0.2

void evidence_gather(Evidence *evidence)
{
    Work *work = evidence->work;
    evidence->ledgers =
        ledgers_of(&evidence->efficiency->useful, evidence->waits, evidence->selection, work);
    /* A rank that only waits has time to lose too. */
    double lanes = 0;
    EACH (ledger, evidence->ledgers.all)
        lanes += ledger->selected;
    evidence->available = MAX(evidence->available, lanes * evidence->efficiency->length);
    evidence->traffic = traffic_of(&evidence->ledgers, work);
    evidence->delays = delays_of(&evidence->ledgers, &evidence->traffic, work);
    evidence->rests = rests_of(&evidence->ledgers, &evidence->delays, evidence->efficiency,
                               evidence->waits, work);
    evidence->unique = NEW(double, evidence->ledgers.all.count);
}

void evidence_free(Evidence *evidence)
{
    traffic_free(&evidence->traffic, &evidence->ledgers);
    delays_free(&evidence->delays);
    ledgers_free(&evidence->ledgers);
    free(evidence->rests);
    free(evidence->unique);
}

void evidence_add(Evidence *evidence, Finding finding)
{
    finding.of_devices = !evidence->efficiency->useful.hosts;
    if (finding.focus == NO_LANE && finding.lanes.count)
        finding.focus = finding.lanes.at[0];
    if (finding.loss >= SMALL_LOSS)
        *PUSH(*evidence->findings) = finding;
    else
        free(finding.lanes.at);
}

DelayList evidence_delays(const Evidence *evidence, DelayKind kind)
{
    DelayList list = {0};
    EACH (delay, evidence->delays.all)
        if ((*delay)->kind == kind && !(*delay)->explained)
            *PUSH(list) = *delay;
    return list;
}

double *evidence_phase_costs(const Evidence *evidence, const DelayList *delays)
{
    double *costs = NEW(double, evidence->ledgers.phases.count);
    EACH (delay, *delays)
        costs[(*delay)->phase] += (*delay)->cost;
    return costs;
}

/* The costliest delay of the phase that costs most. */
static const Delay *leading(const Evidence *evidence, const DelayList *delays)
{
    double *costs = evidence_phase_costs(evidence, delays);
    const Delay *best = delays->at[0];
    EACH (delay, *delays) {
        double own = costs[(*delay)->phase], most = costs[best->phase];
        best = own > most || (own == most && (*delay)->cost > best->cost) ? *delay : best;
    }
    free(costs);
    return best;
}

Finding evidence_explain(Evidence *evidence, FindingKind kind, DelayList *delays)
{
    Finding finding = finding_new(kind);
    double cost = 0, excess = 0;
    EACH (delay, *delays) {
        (*delay)->explained = true;
        cost += (*delay)->cost;
        excess += (*delay)->cost * (*delay)->excess;
    }
    finding.loss = cost / evidence->available;
    if (finding.loss >= SMALL_LOSS) {
        const Delay *lead = leading(evidence, delays);
        Stretch wait = lead->wait->time;
        finding.time = (Time)(excess / cost);
        finding.focus = lead->ledger->lane;
        Stretch shown = lead->kind == DELAY_ALONE ? wait : lead->burst->time;
        finding.evidence = (Window){shown.from, shown.to, false};
        finding.code =
            culprit_function(evidence->trace, (Side){finding.focus, {lead->since, wait.to}},
                             (Side){lead->waiter->lane, {lead->since, wait.from}}, lead->excess)
                .code;
        /* A first thread's burst may go on into the next region, which then has most of it. */
        bool is_elsewhere = lead->kind == DELAY_ALONE && 2 * stretch_length(wait) < lead->length;
        if (!finding.code.name && !is_elsewhere)
            finding.code = evidence->ledgers.phases.at[lead->phase].code;
    }
    free((void *)delays->at);
    *delays = (DelayList){0};
    return finding;
}

Ids evidence_causes(const Evidence *evidence, const DelayList *delays)
{
    double *costs = NEW(double, evidence->ledgers.all.count), most = 0;
    EACH (delay, *delays) {
        double *cost = &costs[evidence_index(evidence, (*delay)->ledger)];
        *cost += (*delay)->cost;
        most = MAX(most, *cost);
    }
    Ids lanes = {0};
    EACH (ledger, evidence->ledgers.all)
        if (costs[evidence_index(evidence, ledger)] > CAUSE_SHARE * most)
            *PUSH(lanes) = ledger->lane;
    free(costs);
    return lanes;
}

double evidence_take_rest(Evidence *evidence, RestKind kind)
{
    double cost = 0;
    for (size_t i = 0; i < evidence->ledgers.all.count; i++) {
        cost += evidence->rests[i].cost[kind];
        evidence->rests[i].cost[kind] = 0;
    }
    return cost / evidence->available;
}

double evidence_take_untraced(Evidence *evidence, double wanted)
{
    ARRAY(double *) costs = {0};
    for (size_t reason = 0; reason < UNTRACED_REASONS; reason++)
        *PUSH(costs) = &evidence->delays.untraced[reason];
    for (size_t i = 0; i < evidence->ledgers.all.count; i++) {
        *PUSH(costs) = &evidence->rests[i].cost[REST_CALLS];
        if (!evidence->waits)
            *PUSH(costs) = &evidence->rests[i].cost[REST_OTHER];
    }
    double all = 0;
    EACH (cost, costs)
        all += **cost / evidence->available;
    double taken = CLAMP(wanted, 0, all);
    EACH (cost, costs)
        **cost *= all > 0 ? 1 - taken / all : 0;
    free((void *)costs.at);
    return taken;
}
