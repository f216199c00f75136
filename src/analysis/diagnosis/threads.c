/* Losses among the threads of a rank. */
#include "analysis/diagnosis/evidence.h"

/* The ranks are alike if more than this share of those with threads are among the causes. */
#define ALIKE_SHARE 0.75

/* One lane for each rank whose threads cost a good part of what the costliest rank's do; none if
 * that is nearly all ranks. */
static Ids ranks_to_name(const Evidence *evidence, const DelayList *delays)
{
    enum { MUCH_LESS = 3 };
    const Lane *lanes = evidence->trace->lanes.at;
    Dict costs = {0};
    uint64_t most = 0;
    EACH (delay, *delays) {
        uint64_t *cost = dict_put(&costs, 0, KEY(lanes[(*delay)->ledger->lane].rank));
        *cost += (uint64_t)MIN((*delay)->direct, (double)TIME_LIMIT / (double)delays->count);
        most = MAX(most, *cost);
    }
    Ids named = {0};
    size_t ranks = 0;
    EACH (ledger, evidence->ledgers.all) {
        const uint64_t *cost =
            ledger->leads ? dict_find(&costs, 0, KEY(lanes[ledger->lane].rank)) : NULL;
        ranks += ledger->leads && ledger->selected;
        if (cost && *cost > most / MUCH_LESS)
            *PUSH(named) = ledger->lane;
    }
    dict_free(&costs);
    if ((double)named.count > ALIKE_SHARE * (double)ranks)
        named.count = 0;
    return named;
}

Detector detect_threads;

void detect_threads(Evidence *evidence)
{
    static const struct {
        DelayKind delay;
        FindingKind finding;
    } KINDS[] = {{DELAY_THREADS, FINDING_THREAD_IMBALANCE},
                 {DELAY_ALONE, FINDING_THREAD_SERIAL},
                 {DELAY_LOCK, FINDING_LOCK_CONTENTION}};
    for (size_t i = 0; i < COUNT(KINDS); i++) {
        DelayList delays = evidence_delays(evidence, KINDS[i].delay);
        Ids lanes = ranks_to_name(evidence, &delays);
        Finding finding = evidence_explain(evidence, KINDS[i].finding, &delays);
        finding.lanes = lanes;
        evidence_add(evidence, finding);
    }
}
