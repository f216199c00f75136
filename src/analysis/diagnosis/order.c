/* Waiting that comes from the order of calls, between ranks that have as much work. */
#include "analysis/diagnosis/evidence.h"
#include "trace/work_tracks.h"

/* The waits are a pipeline if this share is caused by ranks that wait for a third one themselves.
 */
#define CHAINED_SHARE (1.0 / 3)
/* The load balance of a phase of which each lane has as much. The ends of a pipeline do less. */
#define EVEN_PHASE 0.8

/* Whom a lane waits for most in that way. */
typedef struct {
    double waiting, most;
    const Ledger *cause;
} Link;

static Link *find_links(const Evidence *evidence, const DelayList *delays)
{
    Link *links = NEW(Link, evidence->ledgers.all.count);
    EACH (delay, *delays) {
        Link *link = &links[evidence_index(evidence, (*delay)->waiter)];
        link->waiting += (*delay)->direct;
        link->cause = (*delay)->direct > link->most ? (*delay)->ledger : link->cause;
        link->most = MAX(link->most, (*delay)->direct);
    }
    return links;
}

/* Gives the number of lanes in the chain, or 0 if there is none. */
static size_t chain_length(const Evidence *evidence, const DelayList *delays)
{
    enum { MUCH_LESS = 5 };
    Link *links = find_links(evidence, delays);
    double all = 0, chained = 0;
    EACH (delay, *delays) {
        const Link *waiter = &links[evidence_index(evidence, (*delay)->waiter)],
                   *cause = &links[evidence_index(evidence, (*delay)->ledger)];
        all += (*delay)->direct;
        if (cause->waiting * MUCH_LESS > waiter->waiting && cause->cause != (*delay)->waiter)
            chained += (*delay)->direct;
    }
    size_t count = 0;
    EACH (delay, *delays)
        links[evidence_index(evidence, (*delay)->ledger)].cause = (*delay)->ledger;
    for (size_t i = 0; i < evidence->ledgers.all.count; i++)
        count += links[i].cause != NULL;
    free(links);
    return chained >= CHAINED_SHARE * all ? count : 0;
}

/* Noise, or messages that go both ways, make some of a pipeline's waits look like uneven work. They
 * are those for a phase that is much of the pipeline, and of which each lane has as much. */
static void add_rest_of_pipeline(const Evidence *evidence, DelayList *delays)
{
    enum { FAIR_PART = 4 };
    DelayList uneven = evidence_delays(evidence, DELAY_UNEVEN);
    double *in_order = evidence_phase_costs(evidence, delays),
           *other = evidence_phase_costs(evidence, &uneven);
    EACH (delay, uneven) {
        uint32_t id = (*delay)->phase;
        const Phase *phase = &evidence->ledgers.phases.at[id];
        if (in_order[id] * FAIR_PART > in_order[id] + other[id] &&
            (double)phase->total >= EVEN_PHASE * (double)phase->most_time * (double)phase->lanes)
            *PUSH(*delays) = *delay;
    }
    free(in_order);
    free(other);
    free((void *)uneven.at);
}

static Name call_of(const Trace *trace, const Delay *delay)
{
    const Track *calls = mpi_track(trace, delay->waiter->lane);
    size_t row = calls ? track_at(calls, delay->wait->time.to - 1) : NO_ROW;
    return row == NO_ROW ? NO_NAME : state_name(calls, row);
}

Detector detect_order;

void detect_order(Evidence *evidence)
{
    DelayList delays = evidence_delays(evidence, DELAY_ORDER);
    if (!delays.count)
        return;
    double for_receivers = 0, cost = 0;
    const Delay *costliest = delays.at[0];
    EACH (delay, delays) {
        cost += (*delay)->cost;
        for_receivers += (*delay)->wait->kind == WAIT_LATE_RECEIVER ? (*delay)->cost : 0;
        costliest = (*delay)->cost > costliest->cost ? *delay : costliest;
    }
    size_t chain = chain_length(evidence, &delays);
    Ids lanes = chain ? (Ids){0} : evidence_causes(evidence, &delays);
    FindingKind kind = chain                      ? FINDING_PIPELINE
                       : for_receivers > cost / 2 ? FINDING_LATE_RECEIVER
                                                  : FINDING_LATE_SENDER;
    if (chain)
        add_rest_of_pipeline(evidence, &delays);
    Finding finding = evidence_explain(evidence, kind, &delays);
    finding.lanes = lanes;
    finding.count = chain;
    finding.call = call_of(evidence->trace, costliest);
    evidence_add(evidence, finding);
}
