/* One rank that the others wait for because of its part in the program: it runs code that they do
 * not, or it is their master. */
#include "analysis/diagnosis/evidence.h"

/* A phase is a lane's own if the other lanes spend this share of its time in it, on average. */
#define OTHERS_SHARE 0.05
/* A burst is all extra if others wait for this share of its length. */
#define EXTRA_SHARE 0.75
/* The same where only the calls around it tell its code, so that others may run it by another name.
 */
#define UNNAMED_EXTRA_SHARE 0.9
/* The last tasks are the cause if this share of the waiting for uneven work comes after all else.
 */
#define LAST_SHARE 0.75

Detector detect_master, detect_last_tasks, detect_serial_section;

void detect_master(Evidence *evidence)
{
    const Ledger *master = ledger_of(&evidence->ledgers, evidence->traffic.master);
    if (!master)
        return;
    size_t index = evidence_index(evidence, master);
    Rest *rest = &evidence->rests[index];
    DelayList delays = evidence_delays(evidence, DELAY_MASTER);
    Finding finding = evidence_explain(evidence, FINDING_MASTER, &delays);
    /* Its time in MPI keeps the others waiting as its computing does, and is no loss itself. */
    finding.loss += evidence->delays.rest[index] / evidence->available;
    memset(rest->cost, 0, sizeof rest->cost);
    Window window = evidence->ledgers.window;
    finding.ratio = 1 - (double)master->pausing / (double)(window.to - window.from);
    finding.count = evidence->traffic.of_ledger[index].sources.count;
    *PUSH(finding.lanes) = master->lane;
    evidence_add(evidence, finding);
}

/* A master deals tasks out to whoever is free, so its workers are uneven only at the end. */
void detect_last_tasks(Evidence *evidence)
{
    enum { SMALL_PART = 10 };
    if (evidence->traffic.master == NO_LANE)
        return;
    DelayList delays = evidence_delays(evidence, DELAY_UNEVEN);
    double all = 0, last = 0;
    EACH (delay, delays) {
        const Ledger *waiter = (*delay)->waiter;
        Stretch wait = (*delay)->wait->time;
        Time left = waiter->computing - ledger_find_burst(waiter, wait.to, 0).before;
        all += (*delay)->cost;
        last += left * SMALL_PART < stretch_length(wait) ? (*delay)->cost : 0;
    }
    if (last > LAST_SHARE * all) {
        Ids lanes = evidence_causes(evidence, &delays);
        Finding finding = evidence_explain(evidence, FINDING_LAST_TASKS, &delays);
        finding.lanes = lanes;
        evidence_add(evidence, finding);
    }
    free((void *)delays.at);
}

static bool is_own_extra(const Evidence *evidence, const Delay *delay)
{
    const Phase *phase = &evidence->ledgers.phases.at[delay->phase];
    if (2 * (Wide)phase->most_time <= phase->total || phase->busiest != delay->ledger->lane ||
        delay->explained || delay->kind > DELAY_ORDER)
        return false;
    double extra = trace_name_info(evidence->trace, phase->code.name)->is_unknown
                       ? UNNAMED_EXTRA_SHARE
                       : EXTRA_SHARE;
    double others =
        (double)(phase->total - phase->most_time) / (double)MAX(evidence->ledgers.all.count - 1, 1);
    return others <= OTHERS_SHARE * (double)phase->most_time &&
           delay->excess >= extra * (double)delay->length;
}

/* Marks the phases of the delays, and gives the lane's time in those. */
static Time time_in_phases(const Evidence *evidence, const DelayList *delays, uint8_t *marked)
{
    Time time = 0;
    EACH (delay, *delays) {
        uint32_t phase = (*delay)->phase;
        time += marked[phase] ? 0 : evidence->ledgers.phases.at[phase].most_time;
        marked[phase] = true;
    }
    return time;
}

/* The first stage of a pipeline also has calls around it that no other has, but no more work. */
static bool has_lead(const Evidence *evidence, const Ledger *own, Time time)
{
    double others = 0, count = 0;
    EACH (ledger, evidence->ledgers.all) {
        others += ledger->leads && ledger != own ? (double)ledger->computing : 0;
        count += ledger->leads && ledger != own;
    }
    return (double)own->computing - others / MAX(count, 1) >= (double)time / 2;
}

static const Ledger *costliest_lane(const Evidence *evidence)
{
    double *costs = NEW(double, evidence->ledgers.all.count);
    const Ledger *best = NULL;
    EACH (delay, evidence->delays.all) {
        if (!is_own_extra(evidence, *delay))
            continue;
        double cost = costs[evidence_index(evidence, (*delay)->ledger)] += (*delay)->cost;
        best = !best || cost > costs[evidence_index(evidence, best)] ? (*delay)->ledger : best;
    }
    free(costs);
    return best;
}

void detect_serial_section(Evidence *evidence)
{
    const Ledger *alone = costliest_lane(evidence);
    if (!alone)
        return;
    DelayList delays = {0};
    double ordered = 0, cost = 0;
    EACH (delay, evidence->delays.all) {
        if ((*delay)->ledger != alone || !is_own_extra(evidence, *delay))
            continue;
        *PUSH(delays) = *delay;
        cost += (*delay)->cost;
        ordered += (*delay)->kind == DELAY_ORDER ? (*delay)->cost : 0;
    }
    uint8_t *marked = NEW(uint8_t, evidence->ledgers.phases.count);
    Time time = time_in_phases(evidence, &delays, marked);
    if (ordered < cost / 2 || has_lead(evidence, alone, time)) {
        Finding finding = evidence_explain(evidence, FINDING_SERIAL_SECTION, &delays);
        finding.time = time;
        evidence->unique[evidence_index(evidence, alone)] += (double)time;
        *PUSH(finding.lanes) = alone->lane;
        evidence_add(evidence, finding);
    }
    free(marked);
    free((void *)delays.at);
}
