/* Ranks that compute for longer than others: always the same ones, or in turn. */
#include "analysis/diagnosis/culprit.h"
#include "analysis/diagnosis/effort.h"
#include "analysis/diagnosis/latecomers.h"
#include "analysis/diagnosis/loads.h"

/* The same ranks are slow if their totals explain this share of the waiting for uneven work. */
#define LASTING_SHARE 0.6
/* The smaller of the two kinds is told as well if it has this share. */
#define SECOND_SHARE 0.25

static const Ledger *ledger_at(const Evidence *evidence, const Loads *loads, size_t place)
{
    return &evidence->ledgers.all.at[loads->all.at[place].item];
}

/* The node that has just these lanes, or NO_NAME. */
static Name node_of(const Evidence *evidence, const Loads *loads)
{
    const Lane *lanes = evidence->trace->lanes.at;
    size_t cut = loads->all.count - loads->slowest;
    Name node = lanes[ledger_at(evidence, loads, cut)->lane].node;
    for (size_t i = 0; i < loads->all.count; i++)
        if ((lanes[ledger_at(evidence, loads, i)->lane].node == node) != (i >= cut))
            return NO_NAME;
    return node;
}

/* From when the slow lane begins to draw ahead of the usual one. */
static Time onset(const Ledger *slow, const Ledger *usual, Window window)
{
    enum { FIRST_PART = 50 };
    Time lead = (slow->computing - usual->computing) / FIRST_PART, since = window.from;
    size_t near = 0;
    EACH (burst, slow->bursts) {
        Position other = ledger_find_burst(usual, burst->time.to, near);
        near = other.next;
        if (burst->time.before + stretch_length(burst->time) - other.before <= lead)
            since = burst->time.to;
    }
    return since;
}

static Ids slowest_lanes(const Evidence *evidence, const Loads *loads, size_t count)
{
    uint8_t *is_slow = NEW(uint8_t, evidence->ledgers.all.count);
    for (size_t i = loads->all.count - count; i < loads->all.count; i++)
        is_slow[loads->all.at[i].item] = true;
    Ids lanes = {0};
    EACH (ledger, evidence->ledgers.all)
        if (is_slow[evidence_index(evidence, ledger)])
            *PUSH(lanes) = ledger->lane;
    free(is_slow);
    return lanes;
}

static Finding lasting(const Evidence *evidence, const Loads *loads, double loss)
{
    const Trace *trace = evidence->trace;
    Window window = evidence->ledgers.window;
    size_t count = loads->gradient ? 1 : loads->slowest, cut = loads->all.count - count,
           slow_place = cut + count / 2, usual_place = loads->gradient ? 0 : cut / 2;
    const Ledger *slow = ledger_at(evidence, loads, slow_place),
                 *usual = ledger_at(evidence, loads, usual_place);
    Time load = loads->all.at[slow_place].key, usual_load = loads->all.at[usual_place].key;
    Side own = {slow->lane, window}, other = {usual->lane, window};
    Culprit culprit = culprit_function(trace, own, other, (double)(load - usual_load));
    bool is_serial = culprit.exclusive && count == 1 && !loads->gradient;
    Finding finding = finding_new(is_serial         ? FINDING_SERIAL_SECTION
                                  : loads->gradient ? FINDING_GRADIENT
                                                    : FINDING_SLOW_RANKS);
    finding.loss = loss;
    finding.lanes = slowest_lanes(evidence, loads, count);
    finding.code = culprit.code.name ? culprit.code : culprit_phase(trace, own, other).code;
    finding.focus = slow->lane;
    finding.count = cut;
    finding.peer = usual->lane;
    finding.ratio = (double)load / (double)MAX(usual_load, 1);
    finding.time = load - usual_load;
    finding.node = count < 2 ? NO_NAME : node_of(evidence, loads);
    finding.evidence = (Window){onset(slow, usual, window), window.to, false};
    finding.effort = effort_of(trace, slow->lane, window, evidence->work);
    finding.usual_effort = effort_of(trace, usual->lane, window, evidence->work);
    return finding;
}

Detector detect_imbalance;

void detect_imbalance(Evidence *evidence)
{
    const UsefulTracks *useful = &evidence->efficiency->useful;
    /* A runtime deals out tasks as workers become free, so none of those is slow. */
    if (useful_are_workers(useful) && useful->hosts && !evidence->waits)
        return;
    Loads loads = loads_of(evidence);
    DelayList delays = evidence_delays(evidence, DELAY_UNEVEN);
    double total = 0;
    EACH (delay, delays)
        total += (*delay)->cost / evidence->available;
    total += evidence_take_untraced(evidence, loads.loss - total);
    double steady = MIN(loads.loss, total);
    bool lasts = steady >= SMALL_LOSS && steady >= LASTING_SHARE * total;
    Finding slow = lasts ? lasting(evidence, &loads, steady) : finding_new(FINDING_SLOW_RANKS);
    Ids lanes = latecomers_of(evidence, &delays, &slow.lanes);
    double part = latecomers_part(&delays);
    Finding moving = evidence_explain(evidence, FINDING_MOVING_IMBALANCE, &delays);
    moving.lanes = lanes;
    moving.ratio = 1 + part;
    moving.loss = total - slow.loss;
    if (lasts && (moving.loss < SECOND_SHARE * total || !lanes.count)) {
        slow.loss = total;
        moving.loss = 0;
    }
    evidence_add(evidence, slow);
    evidence_add(evidence, moving);
    free(loads.all.at);
}
