/* Ranks that compute for longer than others: always the same ones, or in turn. */
#include "analysis/diagnosis/culprit.h"
#include "analysis/diagnosis/effort.h"
#include "analysis/diagnosis/latecomers.h"
#include "analysis/diagnosis/lead.h"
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

/* Slow lanes with one cause, as in Loads.all. */
typedef ARRAY(Keyed) Group;

static Keyed middle_of(const Group *group)
{
    return group->at[group->count / 2];
}

static Ids lanes_of(const Evidence *evidence, const Group *group)
{
    uint8_t *is_slow = NEW(uint8_t, evidence->ledgers.all.count);
    EACH (load, *group)
        is_slow[load->item] = true;
    Ids lanes = {0};
    EACH (ledger, evidence->ledgers.all)
        if (is_slow[evidence_index(evidence, ledger)])
            *PUSH(lanes) = ledger->lane;
    free(is_slow);
    return lanes;
}

static size_t count_usual(const Loads *loads)
{
    return loads->all.count - (loads->gradient ? 1 : loads->slowest);
}

static Keyed usual_load(const Loads *loads)
{
    return loads->all.at[loads->gradient ? 0 : count_usual(loads) / 2];
}

static Finding lasting(const Evidence *evidence, const Loads *loads, const Group *group)
{
    const Trace *trace = evidence->trace;
    Window window = evidence->ledgers.window;
    Keyed load = middle_of(group), less = usual_load(loads);
    const Ledger *slow = &evidence->ledgers.all.at[load.item],
                 *usual = &evidence->ledgers.all.at[less.item];
    Side own = {slow->lane, window}, other = {usual->lane, window};
    Culprit culprit = culprit_function(trace, own, other, (double)(load.key - less.key));
    bool is_serial = culprit.exclusive && group->count == 1 && !loads->gradient;
    Finding finding = finding_new(is_serial         ? FINDING_SERIAL_SECTION
                                  : loads->gradient ? FINDING_GRADIENT
                                                    : FINDING_SLOW_RANKS);
    Lead lead = lead_of(evidence, slow, usual);
    bool is_late = finding.kind == FINDING_SLOW_RANKS && lead.window.from > window.from;
    finding.lanes = lanes_of(evidence, group);
    finding.code = culprit.code.name ? culprit.code : culprit_phase(trace, own, other).code;
    finding.focus = slow->lane;
    finding.count = count_usual(loads);
    finding.peer = usual->lane;
    finding.ratio = MAX((double)load.key / (double)MAX(less.key, 1), is_late ? lead.ratio : 0);
    finding.peak = lead.last;
    finding.time = load.key - less.key;
    finding.node = group->count < MAX(loads->slowest, 2) ? NO_NAME : node_of(evidence, loads);
    finding.evidence = lead.window;
    finding.effort = effort_of(trace, slow->lane, lead.window, evidence->work);
    finding.usual_effort = effort_of(trace, usual->lane, lead.window, evidence->work);
    return finding;
}

/* The slowest lane and those like it come first. A second group is slow in other code. */
static void split_by_phase(const Evidence *evidence, const Loads *loads, Group groups[2])
{
    const Ledger *ledgers = evidence->ledgers.all.at;
    size_t first = count_usual(loads), last = loads->all.count - 1;
    Keyed usual = usual_load(loads);
    /* Jitter is in any phase by chance. */
    bool stand_out =
        first < last && (double)loads->all.at[first].key >= UNUSUAL_RATIO * (double)usual.key;
    LeadPhase phase =
        stand_out ? lead_phase(evidence, ledger_at(evidence, loads, last), &ledgers[usual.item])
                  : (LeadPhase){0};
    for (size_t i = first; i <= last; i++) {
        Group *group = &groups[i < last && lead_is_elsewhere(phase, ledger_at(evidence, loads, i))];
        *PUSH(*group) = loads->all.at[i];
    }
}

/* Gives up to two findings, whose losses are shares that add up to 1. */
static void find_lasting(const Evidence *evidence, const Loads *loads, Finding slow[2])
{
    Group groups[2] = {0};
    split_by_phase(evidence, loads, groups);
    slow[0] = lasting(evidence, loads, &groups[0]);
    if (groups[1].count)
        slow[1] = lasting(evidence, loads, &groups[1]);
    slow[1].loss = (double)slow[1].time / (double)MAX(slow[0].time + slow[1].time, 1);
    slow[0].loss = 1 - slow[1].loss;
    free(groups[0].at);
    free(groups[1].at);
}

/* The phase that costs most after the costliest, if it has a good share. */
static Code second_phase(const Evidence *evidence, const DelayList *delays)
{
    double *costs = evidence_phase_costs(evidence, delays), all = 0;
    size_t count = evidence->ledgers.phases.count, first = 0, second = count;
    for (size_t i = 0; i < count; i++) {
        all += costs[i];
        first = costs[i] > costs[first] ? i : first;
    }
    for (size_t i = 0; i < count; i++)
        if (i != first && costs[i] > (second < count ? costs[second] : SECOND_SHARE * all))
            second = i;
    free(costs);
    return second < count ? evidence->ledgers.phases.at[second].code : (Code){0};
}

static Finding moving_of(Evidence *evidence, DelayList *delays, const Finding slow[2])
{
    Ids explained = {0};
    for (size_t i = 0; i < 2; i++)
        EACH (lane, slow[i].lanes)
            *PUSH(explained) = *lane;
    Ids lanes = latecomers_of(evidence, delays, &explained);
    double part = latecomers_part(delays);
    Code second = second_phase(evidence, delays);
    Finding moving = evidence_explain(evidence, FINDING_MOVING_IMBALANCE, delays);
    moving.lanes = lanes;
    moving.ratio = 1 + part;
    if (moving.code.name && (second.name != moving.code.name || second.site != moving.code.site))
        moving.other_code = second;
    free(explained.at);
    return moving;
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
    Finding slow[] = {finding_new(FINDING_SLOW_RANKS), finding_new(FINDING_SLOW_RANKS)};
    if (lasts)
        find_lasting(evidence, &loads, slow);
    Finding moving = moving_of(evidence, &delays, slow);
    moving.loss = lasts ? total - steady : total;
    if (lasts && (moving.loss < SECOND_SHARE * total || !moving.lanes.count))
        moving.loss = 0;
    for (size_t i = 0; i < COUNT(slow); i++) {
        slow[i].loss *= total - moving.loss;
        evidence_add(evidence, slow[i]);
    }
    evidence_add(evidence, moving);
    free(loads.all.at);
}
